/** Finds the first place where two snapshots differ. */

import type { Path } from "../../input/path.js";
import { pathText } from "../../input/wording.js";
import { type ByteSource, sourceOf } from "./container.js";
import { decodeImage } from "./file.js";
import { type Column, type Columns, type Image, rowsOf, savedTables } from "./image.js";
import { saveSetup } from "./saved-setup.js";

export interface Difference {
  /** Of the first of the two. */
  tick: number;
  /** A table of the snapshot, such as `tanks` or `missiles`; or `scenario`, `queue` or `recording`. */
  table: string;
  /** The id of the tank, missile or building; the row in any other table; null where there are no rows. */
  unit: number | null;
  /** It is `exists` when only one of the two has the unit. */
  column: string;
  /** The two values, as stored. */
  a: unknown;
  b: unknown;
}

type Found = Omit<Difference, "tick"> | undefined;

function firstUnequal(a: Column, b: Column, end: number): number {
  for (let row = 0; row < end; row++) if (!Object.is(a[row], b[row])) return row;
  return end;
}

function diffTable(table: string, a: Columns, b: Columns): Found {
  let row = Math.min(rowsOf(a), rowsOf(b));
  let column: string | undefined;
  for (const name of Object.keys(a)) {
    const unequal = firstUnequal(a[name] as Column, b[name] as Column, row);
    if (unequal < row) [row, column] = [unequal, name];
  }
  if (column === undefined && rowsOf(a) === rowsOf(b)) return undefined;

  const idIn = (side: Columns) => (row < rowsOf(side) ? (side.id?.[row] ?? row) : Number.POSITIVE_INFINITY);
  const unit = Math.min(idIn(a), idIn(b));
  if (column === undefined || idIn(a) !== idIn(b)) {
    return { table, unit, column: "exists", a: idIn(a) === unit, b: idIn(b) === unit };
  }
  const [first, second] = [a, b].map((side) => side[column]?.[row] as number);
  const shown = (value = 0) => savedTables[table]?.state[column]?.names?.[value] ?? value;
  return { table, unit: table === "battle" ? null : unit, column, a: shown(first), b: shown(second) };
}

function diffData(table: string, a: unknown, b: unknown, path: Path = []): Found {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) {
    return a === b ? undefined : { table, unit: null, column: pathText(path), a: a ?? null, b: b ?? null };
  }
  for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
    const found = diffData(table, a[key as never], b[key as never], [...path, Array.isArray(a) ? Number(key) : key]);
    if (found) return found;
  }
  return undefined;
}

function findDifference(a: Image, b: Image): Found {
  const inTable = (table: string) => diffTable(table, a.tables[table] as Columns, b.tables[table] as Columns);
  if (a.tables.battle.tick[0] !== b.tables.battle.tick[0]) return inTable("battle");
  for (const table of Object.keys(savedTables)) {
    const found = inTable(table);
    if (found) return found;
  }
  const [first, second] = [a, b].map(({ setup, groups }) => ({ ...saveSetup(setup), groups }));
  return diffData("scenario", first, second) ?? diffData("queue", a.queue, b.queue);
}

export function diffImages(a: Image, b: Image): Difference | null {
  const found = findDifference(a, b);
  return found ? { tick: a.tables.battle.tick[0] as number, ...found } : null;
}

/** The lowest unit that differs and its first column that does, tanks first; or null if the two are the same. */
export function diffSnapshots(a: Uint8Array | ByteSource, b: Uint8Array | ByteSource): Difference | null {
  return diffImages(decodeImage(sourceOf(a)), decodeImage(sourceOf(b)));
}
