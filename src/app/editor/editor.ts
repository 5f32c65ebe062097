/** A CodeMirror editor, with its problems marked in place and listed under it. */
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension, type Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { InputError } from "enfilade/browser";
import { element } from "../dom.js";
import { describeError } from "../format.js";

const MOST_LISTED = 20;

/** Lines and columns count from 1. A problem inside another file has neither. */
export interface Mark {
  message: string;
  line?: number;
  column?: number;
}

interface EditorOptions {
  label: string;
  /** Its language, completion and undo. */
  extensions: Extension;
  /** Called for what the user types, and not for `setText`. */
  onType(text: string): void;
  /** Ctrl+Enter. */
  onRun(): void;
}

const colors = HighlightStyle.define([
  { tag: tags.comment, color: "#8b969f", fontStyle: "italic" },
  { tag: tags.keyword, color: "#e3b3ff" },
  { tag: tags.string, color: "#9fdcb8" },
  { tag: [tags.number, tags.bool, tags.null], color: "#ffc857" },
  { tag: tags.propertyName, color: "#9ccdff" },
]);

const theme = EditorView.theme(
  {
    "&": { height: "100%", background: "var(--back)" },
    ".cm-scroller": { font: "var(--code-size) / 1.5 var(--mono)" },
    ".cm-gutters": { background: "var(--back)", color: "#6b767f", border: "none" },
    ".cm-activeLine": { background: "#ffffff0a" },
    ".cm-completionInfo": { maxWidth: "260px" },
  },
  { dark: true },
);

const fromOutside = Annotation.define<boolean>();

/** The problems of an error, where those in the text called `file` have their places. */
export function marksOf(error: unknown, file: string): Mark[] {
  if (!(error instanceof InputError)) return [{ message: describeError(error) }];
  return error.problems.map((problem) => {
    const [line, column] = problem.place?.startsWith(`${file}:`)
      ? problem.place
          .slice(file.length + 1)
          .split(":")
          .map(Number)
      : [];
    return { message: describeError(new InputError([problem])), line, column };
  });
}

/** The word at a column or, with no column, the whole line. */
function diagnosticOf(text: Text, { message, line = 1, column }: Mark): Diagnostic {
  const { from, to, text: words } = text.line(Math.min(line, text.lines));
  const start = Math.min(from + (column ? column - 1 : Math.max(words.search(/\S/), 0)), to);
  const length = column ? (/^("[^"]*"|\w+|.)/.exec(words.slice(start - from))?.[0].length ?? 0) : to - start;
  return { from: start, to: start + length, severity: "error", message };
}

export class Editor {
  readonly element = element("div", { className: "editor" });
  readonly problems = element("div", { className: "problems", role: "log" });
  readonly #view: EditorView;
  readonly #extensions: Extension;

  constructor({ label, extensions, onType, onRun }: EditorOptions) {
    const run = () => {
      onRun();
      return true;
    };
    this.#extensions = [
      keymap.of([{ key: "Ctrl-Enter", run }, { key: "Meta-Enter", run }, ...closeBracketsKeymap]),
      extensions,
      keymap.of([...defaultKeymap, ...searchKeymap]),
      [lineNumbers(), drawSelection(), highlightActiveLine(), theme, syntaxHighlighting(colors)],
      [bracketMatching(), closeBrackets(), indentOnInput(), autocompletion()],
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((change) => change.annotation(fromOutside))) onType(state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ parent: this.element, extensions: this.#extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Shows another document, with nothing to undo. */
  open(doc: string): void {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** Replaces only what differs, and goes there. */
  setText(text: string): void {
    const before = this.text;
    if (text === before) return;
    const shorter = Math.min(before.length, text.length);
    let [from, tail] = [0, 0];
    while (from < shorter && before[from] === text[from]) from++;
    while (tail < shorter - from && before.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: before.length - tail, insert: text.slice(from, text.length - tail) };
    this.#view.dispatch({
      changes,
      selection: { anchor: from },
      scrollIntoView: true,
      annotations: fromOutside.of(true),
    });
  }

  mark(marks: Mark[]): void {
    const view = this.#view;
    const goTo = (mark: Mark) => {
      const { from, to } = diagnosticOf(view.state.doc, mark);
      view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      view.focus();
    };
    const placed = marks.filter(({ line }) => line).map((mark) => diagnosticOf(view.state.doc, mark));
    view.dispatch(setDiagnostics(view.state, placed));
    const rowFor = (mark: Mark) =>
      element("button", { className: "problem", onclick: () => mark.line && goTo(mark) }, mark.message);
    this.problems.replaceChildren(...marks.slice(0, MOST_LISTED).map(rowFor));
  }
}
