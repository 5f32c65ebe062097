import { InputError, type Problem, parseScenario, type Scenario } from "enfilade/browser";
import stringify from "json-stringify-pretty-compact";
import { element } from "../dom.js";
import { describeError } from "../format.js";
import { addSheet } from "../sheet.js";
import type { Viewer } from "../viewer.js";

const MOST_LISTED = 20;
/** The text area's padding and line height, as in the style sheet. */
const PADDING = 8;
const LINE = 18;

/** Counting from 0. A problem inside a map file has a place too, but not in this text. */
function lineOf({ place }: Problem): number | null {
  const line = place?.match(/^line:(\d+):/)?.[1];
  return line ? Number(line) - 1 : null;
}

function goToLine(text: HTMLTextAreaElement, line: number): void {
  const lines = text.value.split("\n");
  const start = lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0);
  text.focus();
  text.setSelectionRange(start, start + (lines[line]?.length ?? 0));
  text.scrollTop = line * LINE - text.clientHeight / 2;
}

/** A band of colour behind each of those lines, which scrolls with the text. */
function markLines(text: HTMLTextAreaElement, lines: number[]): void {
  const band = (line: number) =>
    `linear-gradient(#ff623844 0 0) 0 ${PADDING + line * LINE}px / 100% ${LINE}px no-repeat local`;
  text.style.background = [...lines.map(band), "var(--back)"].join();
}

/** The scenario as text. Its shape is checked while typing, and the rest when it is run. */
export function editor(viewer: Viewer): void {
  const text = element("textarea", { spellcheck: false, ariaLabel: "Scenario text" });
  const list = element("div", { className: "problems", role: "status" });
  /** The scenario that the text stands for, whose comments and layout are worth keeping. */
  let written: Scenario | null = null;

  function showProblems(error?: unknown): void {
    const others = error ? [{ path: [], message: describeError(error) }] : [];
    const problems = (error instanceof InputError ? error.problems : others).slice(0, MOST_LISTED);
    const rows = problems.map((problem) => {
      const line = lineOf(problem);
      const message = new InputError([problem]).message.replace(/^line:/, "line ");
      return element("button", { className: "problem", onclick: () => line === null || goToLine(text, line) }, message);
    });
    list.replaceChildren(...rows);
    markLines(
      text,
      problems.flatMap((problem) => lineOf(problem) ?? []),
    );
  }

  function check(): Scenario | null {
    try {
      const scenario = parseScenario(text.value, "line");
      showProblems();
      return scenario;
    } catch (error) {
      showProblems(error);
      return null;
    }
  }

  function run(): void {
    const own = check();
    if (!own) return;
    written = own;
    viewer.open({ source: "edited", own, threads: viewer.session?.choice.threads }).catch(showProblems);
  }

  const title = "Edit the scenario as text";
  const sheet = addSheet({ name: "Edit", title, text, messages: list, action: { label: "Run", run } });
  text.addEventListener("input", check);
  viewer.opened.listen(({ scenario }) => {
    sheet.opener.disabled = !scenario;
    if (!scenario) return sheet.close();
    // A restart must not throw away what is being typed.
    if (JSON.stringify(scenario) === JSON.stringify(written)) return;
    written = scenario;
    text.value = stringify(scenario, { maxLength: 72 });
    showProblems();
  });
}
