/** Small schemas that say in words what they allow. */

import * as z from "zod";
import { MOST_PROBLEMS } from "../../input/errors.js";
import { limits } from "../../input/limits.js";
import { grouped } from "../../input/wording.js";
import type { Area, Point } from "../setup.js";

/** A long list that is wrong throughout is told by its first few items. */
export const MOST_PROBLEMS_A_LIST = 5;

interface Bounds {
  least?: number;
  most?: number;
  /** Finishes the phrase "expected …". */
  error?: string;
}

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

/** How many of the items it takes to hold more faults than are ever told. */
function lengthToFlood(items: unknown[], item: z.ZodType): number {
  let length = 0;
  for (let faults = 0; length < items.length && faults <= MOST_PROBLEMS; length++) {
    if (!item.safeParse(items[length]).success) faults++;
  }
  return length;
}

/** Zod keeps an issue for every bad item, so a long list that is bound to fail is cut short before it sees it. */
export function list<Item extends z.ZodType>(
  item: Item,
  { least = 0, most = Number.MAX_SAFE_INTEGER, error }: Bounds = {},
) {
  const cutShort = (value: unknown) => {
    if (!Array.isArray(value) || value.length <= MOST_PROBLEMS) return value;
    return value.slice(0, lengthToFlood(value.slice(0, most + 1), item));
  };
  let schema = z.array(item);
  if (least > 0) schema = schema.min(least, { error });
  if (most < Number.MAX_SAFE_INTEGER) schema = schema.max(most, { error });
  return z.preprocess(cutShort, schema) as z.ZodType<z.output<Item>[], z.input<Item>[]>;
}

/** An object of such items, cut short like a `list`. */
export function byName<Item extends z.ZodType>(item: Item) {
  const cutShort = (value: unknown) => {
    const entries = typeof value === "object" && value !== null && !Array.isArray(value) ? Object.entries(value) : [];
    if (entries.length <= MOST_PROBLEMS) return value;
    return Object.fromEntries(entries.slice(0, lengthToFlood(Object.values(value as object), item)));
  };
  const schema = z.preprocess(cutShort, z.record(z.string(), item));
  return schema as z.ZodType<Record<string, z.output<Item>>, Record<string, z.input<Item>>>;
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
