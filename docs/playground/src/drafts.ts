// What the user has typed, kept in the browser's storage. Each script has a key of its own, so tabs do not clash.

export interface Draft {
  /** Its path among the files, which is where its own paths start. */
  name: string;
  text: string;
  /** When it was last changed. */
  time: number;
}

const PREFIX = "ngame-script-";

const LONGEST_TITLE = 40;

let lastNewKey: string | undefined;

export function newKey(): string {
  lastNewKey = `${PREFIX}${Date.now()}-${Math.random().toString(36).slice(2)}`;
  return lastNewKey;
}

/** Even naming a storage throws where the browser forbids it, so that happens inside. */
export function load(key: string, storage: () => Storage = () => localStorage): Draft | undefined {
  try {
    const draft = JSON.parse(storage().getItem(key) ?? "{}") as Partial<Draft>;
    return typeof draft.text === "string" && typeof draft.name === "string" ? (draft as Draft) : undefined;
  } catch {
    return undefined;
  }
}

/** The newest first. */
export function all(): (Draft & { key: string })[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const drafts = keys.flatMap((key) => [load(key) ?? []].flat().map((draft) => ({ ...draft, key })));
    return drafts.sort((one, other) => other.time - one.time);
  } catch {
    return [];
  }
}

/** Says whether the browser allowed it. */
export function save(key: string, name: string, text: string): boolean {
  noteInTab(key, { name, text });
  try {
    localStorage.setItem(key, JSON.stringify({ name, text, time: Date.now() }));
    return true;
  } catch {
    return false;
  }
}

export function remove(key: string): void {
  localStorage.removeItem(key);
  sessionStorage.removeItem(key);
}

/** Each tab also keeps its text to itself, so that a reload gives it back whatever other tabs have done. */
export function noteInTab(key: string, draft: Omit<Draft, "time">): void {
  try {
    sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // The shared copy then serves for a reload.
  }
}

export const loadFromTab = (key: string) => load(key, () => sessionStorage);

/** The script that this tab has open, and whether no other tab had it first. */
let held: { key: string; isOwn: boolean; release?: () => void } | undefined;

/** Tells the other tabs that this one has a script open, in place of the one before. */
export function hold(key: string | undefined): void {
  if (key === held?.key) return;
  held?.release?.();
  held = key === undefined ? undefined : { key, isOwn: key === lastNewKey };
  const claim = held;
  // Only a secure page has locks. Without them, a tab changes only the scripts that it has made.
  if (!claim || !("locks" in navigator)) return;
  void navigator.locks.request(claim.key, { ifAvailable: true }, (lock) => {
    if (!lock || claim !== held) return;
    claim.isOwn = true;
    return new Promise<void>((release) => (claim.release = release));
  });
}

/** Whether this tab may write over a script, in which it last saw `text`. */
export function mayChange(key: string, text: string): boolean {
  return held?.key === key && held.isOwn && (load(key)?.text ?? text) === text;
}

/** A different title for each script: its first line that is not in the text that it started from. */
export function titles(drafts: Draft[], origin: (draft: Draft) => string): string[] {
  const firstLines = drafts.map((draft) => {
    const lines = draft.text.trim().split("\n");
    const given = new Set(origin(draft).split("\n"));
    const own = lines.find((line) => line.trim() !== "" && !given.has(line));
    return (own ?? lines[0] ?? "").trim().slice(0, LONGEST_TITLE);
  });
  return firstLines.map((title, index) => {
    const older = firstLines.slice(index + 1).filter((other) => other === title).length;
    return older === 0 ? title : `${title} (${older + 1})`;
  });
}
