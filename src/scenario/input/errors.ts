import type { Path } from "../setup.js";
import { grouped, pathText, printable } from "./wording.js";

export interface Problem {
  path: Path;
  message: string;
  /** `file:line:column`, or just the file, where that is known. */
  place?: string;
}

const MOST_LISTED = 100;

function describe({ place, path, message }: Problem): string {
  return printable([place, pathText(path), message].filter(Boolean).join(": "));
}

/** A fault in what the user gave, as opposed to one of ours. Its message has one line a problem. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    const distinct = new Map(problems.map((problem) => [describe(problem), problem]));
    const lines = [...distinct.keys()].slice(0, MOST_LISTED);
    if (distinct.size > MOST_LISTED) lines.push(`and ${grouped(distinct.size - MOST_LISTED)} more problems`);
    super(lines.join("\n"));
    this.problems = [...distinct.values()];
  }
}

/** Takes note of a problem and carries on, so that all are found in one go. */
export type Report = (path: Path, message: string) => void;

/** Returns what `work` returns, unless it reported problems. */
export function checked<Result>(work: (report: Report) => Result): Result {
  const problems: Problem[] = [];
  const result = work((path, message) => problems.push({ path, message }));
  if (problems.length > 0) throw new InputError(problems);
  return result;
}
