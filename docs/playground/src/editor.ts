// CodeMirror, taught the language's words and the library's diagnostics.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import grammar from "../../../grammar/ngame.tmLanguage.json";
import type { Point, Problem } from "./protocol";

const { comment, number, keyword, constant, call } = grammar.repository;

/** The patterns are the editors' grammar's, which keeps one list of keywords. */
const TOKENS = Object.entries({
  comment: comment.match,
  string: String.raw`"(?:[^"\\]|\\.)*"?`,
  number: number.match,
  keyword: keyword.match,
  atom: constant.match,
  labelName: call.match,
  variableName: String.raw`[\p{L}\p{N}_]+`,
}).map(([style, pattern]) => ({ style, pattern: new RegExp(`^(?:${pattern})`, "u") }));

const language = StreamLanguage.define({
  token(stream) {
    const found = TOKENS.find(({ pattern }) => stream.match(pattern));
    if (!found) stream.next();
    return found?.style ?? null;
  },
  languageData: { commentTokens: { line: "#" } },
});

function offset(text: Text, [line, column]: Point): number {
  const { from, text: letters } = text.line(Math.min(line, text.lines));
  return from + [...letters].slice(0, column - 1).join("").length;
}

function diagnostics(text: Text, problem: Problem | undefined): Diagnostic[] {
  if (!problem?.ends) return [];
  const [from, to] = [offset(text, problem.ends[0]), offset(text, problem.ends[1])];
  const message = problem.message + (problem.hint ? `\nhelp: ${problem.hint}` : "");
  return [{ from, to: Math.max(from, to), severity: "error", message }];
}

interface Actions {
  run: () => void;
  check: (text: string) => Promise<Problem | undefined>;
  /** The user has changed the text, or replaced all of it. */
  edit: (text: string, isReplaced: boolean) => void;
}

export class Editor {
  readonly #view: EditorView;
  /** An error of the last run, which a check of the same text would not find. */
  #failed?: { text: string; problem: Problem };
  readonly #extensions: Extension;

  constructor(parent: Element, { run, check, edit }: Actions) {
    const lint = async ({ state: { doc } }: EditorView) => {
      const problem = await check(doc.toString());
      return diagnostics(doc, this.#failed?.text === doc.toString() ? this.#failed.problem : problem);
    };
    const onUpdate = ({ docChanged, changes, startState, state }: ViewUpdate) => {
      if (!docChanged) return;
      let removed = 0;
      changes.iterChangedRanges((from, to) => (removed += to - from));
      // A browser may report a paste over everything without the ends that the two texts share.
      const { from, to } = startState.selection.main;
      edit(state.doc.toString(), Math.max(removed, to - from) >= startState.doc.toString().trim().length);
    };
    const runKey = { key: "Mod-Enter", run: () => (run(), true) };
    this.#extensions = [
      [lineNumbers(), history(), bracketMatching(), EditorView.lineWrapping],
      [language, syntaxHighlighting(classHighlighter), linter(lint, { delay: 400 }), lintGutter()],
      keymap.of([runKey, ...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of(onUpdate),
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
    ];
    this.#view = new EditorView({ parent, extensions: this.#extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts on another script, with no history, so that undoing stops at this text. */
  open(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  focus(): void {
    this.#view.focus();
  }

  /** Underlines what went wrong in a run of `text`, unless the script has changed since. */
  underline(text: string, problem: Problem): void {
    if (text !== this.text) return;
    this.#failed = { text, problem };
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics(this.#view.state.doc, problem)));
  }
}
