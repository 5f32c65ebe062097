import type { Report } from "../../input/errors.js";
import type { Path } from "../../input/path.js";
import { indexOfName, unknownName } from "../../input/wording.js";

/** Like a spread, but a field set to `undefined` keeps the base's value. */
export function overlay<Fields extends object>(base: Fields, changes: Partial<Fields> = {}): Fields {
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

/** Health and damage come in steps of 0.001, so that they add up exactly. */
export function thousandths(value: number): number {
  return Math.round(value * 1000) / 1000;
}

type Named = readonly { name: string }[];

const indexes = new WeakMap<Named, Map<string, number>>();

/** The position of the item with that name, or -1 once the problem is reported. */
export function findNamed(items: Named, noun: string, name: string, path: Path, report: Report): number {
  const index = indexes.get(items) ?? new Map(items.map((item, position) => [item.name, position]));
  indexes.set(items, index);
  const names = () => items.map((item) => item.name);
  const position = index.get(name) ?? indexOfName(names(), name);
  if (position < 0) report(path, unknownName(noun, name, names()));
  return position;
}
