/** Holds each value of a snapshot to the range that the layout declares for it. */
import { refuseAt } from "../../input/index.js";
import type { Ground } from "../../scenario/setup.js";
import type { Bounds, Range } from "../layout/record.js";
import { type Column, type Columns, type Image, rowsOf, savedTables } from "./image.js";

export function refuseValue(table: string, row: number, column: string, message: string): never {
  refuseAt(["snapshot", ...table.split("."), row, column], message);
}

/** The map's extent along each axis, with room for the rounding of a point on its edge. */
export function extentOf({ columns, rows, cellSize }: Ground): { x: Range; y: Range } {
  const tolerance = cellSize / 100;
  return { x: [-tolerance, columns * cellSize + tolerance], y: [-tolerance, rows * cellSize + tolerance] };
}

function boundsOf({ setup, tables }: Image): Bounds {
  const step = 2 * setup.ground.cellSize;
  const speed = 2 * step * setup.tickRate;
  const { teams, types, weapons } = setup;
  return {
    tick: tables.battle.tick[0] ?? 0,
    ...extentOf(setup.ground),
    step: [-step, step],
    speed: [-speed, speed],
    rows: {
      teams: teams.length,
      types: types.length,
      weapons: weapons.length,
      tanks: rowsOf(tables.tanks),
      orders: rowsOf(tables.orders),
      stops: rowsOf(tables.stops),
    },
  };
}

/** Every column is read through this, as a loop that meets many kinds of array is several times slower. */
const stretch = new Float64Array(4096);

/** NaN is outside every range. */
function firstOutside(values: Column, [least, most]: Range): number {
  for (let first = 0; first < values.length; first += stretch.length) {
    const count = Math.min(stretch.length, values.length - first);
    stretch.set(values.subarray(first, first + count));
    for (let row = 0; row < count; row++) {
      const value = stretch[row] as number;
      if (!(value >= least && value <= most)) return first + row;
    }
  }
  return -1;
}

export function checkRanges(image: Image, tables: readonly string[]): void {
  const bounds = boundsOf(image);
  for (const [table, { state }] of Object.entries(savedTables)) {
    if (!tables.includes(table)) continue;
    for (const [name, stated] of Object.entries(state)) {
      const values = (image.tables[table] as Columns)[name] as Column;
      const range = stated.range(bounds);
      const row = firstOutside(values, range);
      if (row >= 0) refuseValue(table, row, name, `expected a number from ${range.join(" to ")}, found ${values[row]}`);
    }
  }
}
