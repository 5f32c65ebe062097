/** Lets the checks of meaning run on a scenario with faults of shape, so that one run reports both kinds. */
import type * as z from "zod";
import { MOST_PROBLEMS, type Problem } from "./errors.js";
import type { Path } from "./path.js";
import { type ShapeProblem, validate } from "./validate.js";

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

/** A valid copy, if there is one, with misspelt keys put right and bad values left out. */
export function salvage<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  problems: ShapeProblem[],
): z.output<Schema> | undefined {
  if (problems.length > MOST_PROBLEMS) return undefined;
  const mended = problems.reduce((value, { path, meant }) => repaired(value, owningKey(path), meant), input);
  const first = validate(schema, mended);
  if (!first.problems) return first.data;
  // What is left is a key that is required, such as a building's type, so all that holds it goes too.
  const holders = first.problems.map(({ path }) => owningKey(owningKey(path).slice(0, -1)));
  const second = validate(
    schema,
    holders.reduce((value, path) => repaired(value, path, undefined), mended),
  );
  return second.problems ? undefined : second.data;
}

/** Whether a problem may be no more than the result of leaving a bad value out. */
export function followsFrom(problem: Problem, causes: Problem[]): boolean {
  return causes.some((cause) => problem.path.every((key, index) => key === cause.path[index]));
}
