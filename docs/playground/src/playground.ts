// The playground page: an editor, a menu of examples, and the results of a run.

import { Board, defineBoard } from "./board";
import { element, picture } from "./dom";
import { Editor } from "./editor";
import { beside, Engine, Failure } from "./engine";
import type { Result, Script } from "./protocol";

const WELCOME = `# Heaps stand in brackets. A vertex without any has one stick.
let board = graph {
  a[0] -- b[2] -- c -- a
  c -- d[3]
  start a
}
solve neighboring_nim(board)
play neighboring_nim(board)
`;
const UNNAMED = "script.ngame";

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const [results, status] = [byId("results"), byId("status")];
const [menu, limit] = [byId<HTMLSelectElement>("examples"), byId<HTMLSelectElement>("limit")];
const stopButton = byId<HTMLButtonElement>("stop");

// Checks have a worker of their own, so that they go on during a search.
const checker = new Engine();
let runner = new Engine();
let files: Script["files"] = {};
let name = UNNAMED;

const editor = new Editor(byId("editor"), {
  run: () => void run(),
  check: (text) =>
    checker.ask("check", { script: { name, text, files } }).then(
      () => undefined,
      (cause: unknown) => Failure.from(cause).problem,
    ),
});

function show(result: Result, script: Script): void {
  if (result.type === "text") {
    const last = results.lastElementChild;
    if (last?.className === "text") last.append(result.text);
    else results.append(element("pre", { className: "text" }, result.text));
  } else if (result.type === "picture") {
    results.append(element("figure", {}, picture(result.svg)));
  } else if (result.type === "file") {
    // A script chooses every byte of a file, so it is shown only as an image, in which nothing can run.
    const address = (type: string) => `data:${type},${encodeURIComponent(result.text)}`;
    const link = element("a", { href: address("application/octet-stream"), download: result.name }, result.name);
    const images = result.name.endsWith(".svg") ? [element("img", { src: address("image/svg+xml"), alt: "" })] : [];
    results.append(element("figure", {}, ...images, element("figcaption", {}, "Save ", link)));
  } else {
    results.append(Object.assign(new Board(), { engine: runner, source: { script, game: result.game } }));
  }
}

async function run(): Promise<void> {
  runner.stop();
  const engine = (runner = new Engine());
  const [script, started] = [{ name, text: editor.text, files }, performance.now()];
  results.replaceChildren();
  status.textContent = "Running…";
  stopButton.disabled = false;
  const problem = await engine
    .ask("run", { script }, { seconds: Number(limit.value), onResult: (result) => show(result, script) })
    .catch((cause: unknown) => Failure.from(cause).problem);
  if (engine !== runner) return;
  stopButton.disabled = true;
  status.textContent = `${problem ? "Ended" : "Done"} in ${((performance.now() - started) / 1000).toFixed(2)} s`;
  if (!problem) return;
  const text = problem.text ?? problem.message + (problem.hint ? `\nhelp: ${problem.hint}` : "");
  results.append(element("pre", { className: "error", role: "alert" }, text));
  editor.underline(script.text, problem);
}

function open(path: string, text: string): void {
  [name, editor.text] = [path, text];
  menu.value = Object.hasOwn(files, path) ? path : "";
  void run();
}

/** The script travels after the `#`, which a browser never sends to a server. */
function openLink(): void {
  const link = new URLSearchParams(location.hash.slice(1));
  const path = link.get("example") ?? UNNAMED;
  // Whoever made the link does not choose how long it may run.
  limit.selectedIndex = 0;
  open(path, link.get("script") ?? (Object.hasOwn(files, path) ? files[path]! : WELCOME));
}

async function share(): Promise<void> {
  const link = new URLSearchParams(name === UNNAMED ? {} : { example: name });
  if (editor.text !== files[name]) link.set("script", editor.text);
  history.replaceState(null, "", `#${link.toString()}`);
  try {
    await navigator.clipboard.writeText(location.href);
    status.textContent = "The link is copied";
  } catch {
    status.textContent = "The link is in the address bar";
  }
}

async function start(): Promise<void> {
  const response = await fetch(beside("examples.json")).catch(() => undefined);
  if (response?.ok) files = (await response.json()) as Script["files"];
  const scripts = Object.keys(files).filter((path) => path.endsWith(".ngame"));
  menu.append(...scripts.map((path) => new Option(path.replace(/\.ngame$/, ""), path)));
  menu.onchange = () => open(menu.value, files[menu.value] ?? "");
  byId("run").onclick = run;
  byId("share").onclick = share;
  stopButton.onclick = () => runner.stop();
  onhashchange = openLink;
  openLink();
}

defineBoard();
void start();
