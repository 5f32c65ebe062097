/** Small schemas that say in words what they allow. */
import * as z from "zod";
import { grouped } from "../input/wording.js";
import { limits } from "../limits.js";
import type { Area, Point } from "../setup.js";

/** A long list that is wrong throughout is told by its first few items. */
export const MOST_PROBLEMS_A_LIST = 5;

const A_POINT = "a point [x, y]";

export function number(least: number, most: number) {
  const error = `a number from ${grouped(least)} to ${grouped(most)}`;
  return z.number({ error }).min(least, { error }).max(most, { error });
}

export function integer(least: number, most: number) {
  const error = `a whole number from ${grouped(least)} to ${grouped(most)}`;
  return z.int({ error }).min(least, { error }).max(most, { error });
}

/** An optional field, with the description that editors show. */
export function field<Schema extends z.ZodType>(schema: Schema, description: string) {
  return schema.optional().describe(description);
}

export const name = z.string().min(1, { error: "a name of at least one character" });
export const range = number(0, limits.range);
export const health = number(0.001, 1e12);
export const seed = integer(0, Number.MAX_SAFE_INTEGER);

function isNumbers(value: unknown, length: number): value is number[] {
  if (!Array.isArray(value) || value.length !== length) return false;
  for (let index = 0; index < length; index++) if (!Number.isFinite(value[index])) return false;
  return true;
}

const numbersJson = (length: number) => ({
  type: "array",
  items: { type: "number" },
  minItems: length,
  maxItems: length,
});

export const point = z.custom<Point>((value) => isNumbers(value, 2), { error: A_POINT }).meta(numbersJson(2));

export const size = z
  .custom<Point>((value) => isNumbers(value, 2) && value.every((side) => side > 0), {
    error: "[width, height], both above 0",
  })
  .meta(numbersJson(2));

export const area = z
  .custom<Area>((value) => isNumbers(value, 4) && value.slice(2).every((side) => side > 0), {
    error: "an area [x, y, width, height], its width and height above 0",
  })
  .meta(numbersJson(4));

/** Checked by a plain loop, as there may be millions and zod would build a result for each. */
export const points = z
  .custom<readonly Point[]>()
  .check(({ value, issues }) => {
    if (!Array.isArray(value) || typeof value[0] === "number") {
      issues.push({ code: "custom", input: value, message: "a list of points [[x, y], …]" });
      return;
    }
    for (let index = 0; index < value.length && issues.length < MOST_PROBLEMS_A_LIST; index++) {
      if (!isNumbers(value[index], 2)) issues.push({ code: "custom", input: value, path: [index], message: A_POINT });
    }
  })
  .meta({ type: "array", items: numbersJson(2) });
