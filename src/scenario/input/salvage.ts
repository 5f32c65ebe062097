/** Lets the checks of meaning run on a scenario with faults of shape, so that one run reports both kinds. */
import type { Path } from "../setup.js";
import type { Problem } from "./errors.js";
import type { ShapeProblem } from "./validate.js";

/** Each repair copies what lies above it, so a flood of them would be slow, and would help nobody. */
const MOST_REPAIRS = 100;

/** The path of the nearest key at or above a value: list items can't be left out without moving the others. */
function owningKey(path: Path): Path {
  return path.slice(0, path.findLastIndex((key) => typeof key === "string") + 1);
}

function repaired(value: unknown, [key, ...rest]: Path, meant: string | undefined): unknown {
  if (key === undefined || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.with(Number(key), repaired(value[Number(key)], rest, meant));
  const { [key]: child, ...others } = value as Record<string, unknown>;
  if (rest.length > 0) return { ...value, [key]: repaired(child, rest, meant) };
  return meant === undefined ? others : { [meant]: child, ...others };
}

/** A copy with misspelt keys put right and bad values left out. */
export function salvage(input: unknown, problems: ShapeProblem[]): unknown {
  if (problems.length > MOST_REPAIRS) return input;
  return problems.reduce((value, { path, meant }) => repaired(value, owningKey(path), meant), input);
}

/** Whether a problem may be no more than the result of leaving a bad value out. */
export function followsFrom(problem: Problem, causes: Problem[]): boolean {
  return causes.some((cause) => problem.path.every((key, index) => key === cause.path[index]));
}
