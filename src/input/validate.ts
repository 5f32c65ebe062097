/** Runs a zod schema, and words its complaints as: the place, what is allowed, and what was found. */
import * as z from "zod";
import { InputError, MOST_PROBLEMS, type Problem } from "./errors.js";
import type { Path } from "./path.js";
import { choices, grouped, nearest, pathText, quote, unknownName } from "./wording.js";

/** A problem of shape. For an unknown key, `meant` is the key that was most likely meant. */
export interface ShapeProblem extends Problem {
  meant?: string;
}

const typeNames: Record<string, string> = {
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
  string: "text in double quotes",
  boolean: "true or false",
  int: "a whole number",
};

/** What was allowed, for schemas that don't say so themselves. Sets of names go as JSON, for `wordIssue` to search. */
function allowed(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "unrecognized_keys":
      return JSON.stringify(issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : []);
    case "invalid_value":
      return JSON.stringify(issue.values);
    case "invalid_type":
      return typeNames[issue.expected] ?? `a ${issue.expected}`;
    case "too_small":
      return `${issue.inclusive ? "at least" : "more than"} ${grouped(Number(issue.minimum))}`;
    case "too_big":
      return `${issue.inclusive ? "at most" : "less than"} ${grouped(Number(issue.maximum))}`;
    default:
      return "another kind of value";
  }
}

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<string | number, unknown> | undefined)?.[key], root);
}

function namesAllowed(issue: z.core.$ZodIssue): readonly unknown[] | undefined {
  if (issue.code === "invalid_value") return issue.values;
  return issue.code === "invalid_union" && "options" in issue ? issue.options : undefined;
}

function wordIssue(issue: z.core.$ZodIssue, input: unknown, base: Path): ShapeProblem[] {
  const path = [...base, ...(issue.path as Path)];
  if (issue.code === "unrecognized_keys") {
    const keys: string[] = JSON.parse(issue.message);
    return issue.keys.slice(0, MOST_PROBLEMS + 1).map((key) => ({
      path: [...path, key],
      message: unknownName("key", key, keys),
      meant: nearest(key, keys),
    }));
  }
  const found = valueAt(input, issue.path as Path);
  const names = namesAllowed(issue);
  if (typeof found === "string" && names?.every((name) => typeof name === "string")) {
    return [{ path, message: unknownName("name", found, names) }];
  }
  return [{ path, message: `expected ${names ? `one of ${choices(names)}` : issue.message}, found ${quote(found)}` }];
}

export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  base: Path = [],
): { data: z.output<Schema>; problems?: undefined } | { problems: ShapeProblem[] } {
  const result = schema.safeParse(input, { error: allowed });
  if (result.success) return { data: result.data };
  const issues = result.error.issues.slice(0, MOST_PROBLEMS + 1);
  const problems = issues.flatMap((issue) => wordIssue(issue, input, base));
  // A required key that was misspelt is not also told as missing.
  const misspelt = new Set(
    problems.flatMap(({ path, meant }) => (meant ? pathText([...path.slice(0, -1), meant]) : [])),
  );
  const isEcho = ({ path }: Problem) =>
    misspelt.has(pathText(path)) && valueAt(input, path.slice(base.length)) === undefined;
  return { problems: problems.filter((problem) => !isEcho(problem)) };
}

/** Returns the data or throws an `InputError`. A schema's own `error` text should finish the phrase "expected …". */
export function parseWith<Schema extends z.ZodType>(schema: Schema, input: unknown, base: Path = []): z.output<Schema> {
  const result = validate(schema, input, base);
  if (result.problems) throw new InputError(result.problems);
  return result.data;
}
