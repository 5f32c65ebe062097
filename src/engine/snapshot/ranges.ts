/** The values that each column of a snapshot may hold, whatever the other columns say. */
import { limits, refuseAt } from "../../scenario/index.js";
import type { Ground } from "../../scenario/setup.js";
import { constants } from "../layout/enums.js";
import type { Scalar } from "../layout/record.js";
import { type Column, type Columns, columnNames, type Image, rowsOf, savedTables } from "./image.js";

export type Range = readonly [least: number, most: number];

/** The tick counter, with a weapon's reload time added, must fit 31 bits. */
export const LAST_TICK = 2 ** 30;

/** Any float without a range of its own: sums of its squares stay finite. */
const MODERATE: Range = [-1e18, 1e18];
const COUNT: Range = [0, 2 ** 31 - 1];
const ANGLE: Range = [-7, 7];
const SIDE: Range = [-1, 1];
const FLAG: Range = [0, 1];
const TOTAL: Range = [0, Number.MAX_SAFE_INTEGER];

export function refuseValue(table: string, row: number, column: string, message: string): never {
  refuseAt(["snapshot", ...table.split("."), row, column], message);
}

/** The map's extent along each axis, with room for the rounding of a point on its edge. */
export function extentOf({ columns, rows, cellSize }: Ground): { x: Range; y: Range } {
  const slack = cellSize / 100;
  return { x: [-slack, columns * cellSize + slack], y: [-slack, rows * cellSize + slack] };
}

function rangesOf({ setup, tables }: Image): Record<string, Record<string, Range>> {
  const { x, y } = extentOf(setup.ground);
  const team: Range = [0, setup.teams.length - 1];
  const stops = rowsOf(tables.stops);
  const mounts: Range = [0, 2 ** limits.weaponsPerTank - 1];
  const step: Range = [-2 * setup.ground.cellSize, 2 * setup.ground.cellSize];
  const speed: Range = [2 * step[0] * setup.tickRate, 2 * step[1] * setup.tickRate];
  return {
    battle: {
      tick: [0, LAST_TICK],
      winner: [-1, team[1]],
      endedAt: [0, tables.battle.tick[0] ?? 0],
      nextMissile: COUNT,
      refreshAt: COUNT,
    },
    tanks: {
      x,
      y,
      team,
      type: [0, setup.types.length - 1],
      order: [0, rowsOf(tables.orders) - 1],
      leg: COUNT,
      carryX: SIDE,
      carryY: SIDE,
      vx: speed,
      vy: speed,
      drive: step,
      heading: ANGLE,
      barrel: ANGLE,
      spin: ANGLE,
      lean: SIDE,
      readyAt0: COUNT,
      readyAt1: COUNT,
      readyAt2: COUNT,
      rails: mounts,
      trigger: mounts,
    },
    missiles: { id: COUNT, team, weapon: [0, setup.weapons.length - 1], quarry: [-1, COUNT[1]], rail: SIDE },
    buildings: { state: FLAG, cleared: FLAG, readyAt: COUNT },
    teams: { shots: TOTAL, hits: TOTAL, friendlyHits: TOTAL, kills: TOTAL },
    orders: { firstStop: [0, stops], stops: [0, stops] },
    stops: { x: [0, x[1]], y: [0, y[1]] },
    "policies.pilots": {
      throttle: SIDE,
      turn: SIDE,
      aimX: [-2, 2],
      aimY: [-2, 2],
      fire: mounts,
      said: [0, constants.RADIO_WIDTH],
    },
    "policies.squads": { units: COUNT },
    "routes.beacons": { team },
    "ground.heights": { at: [-2 * limits.height, 2 * limits.height] },
    "ground.layers": { at: [0, 2] },
  };
}

/** NaN is outside every range. */
function firstOutside(values: Column, [least, most]: Range): number {
  for (let row = 0; row < values.length; row++) {
    const value = values[row] as number;
    if (!(value >= least && value <= most)) return row;
  }
  return -1;
}

function rangeByType(type: Scalar, names: readonly string[] | undefined, tanks: number): Range | undefined {
  if (names) return [0, names.length - 1];
  if (type === "slot") return [-1, tanks - 1];
  return type === "f32" || type === "f64" ? MODERATE : undefined;
}

export function checkRanges(image: Image, tables: readonly string[]): void {
  const ranges = rangesOf(image);
  const tanks = rowsOf(image.tables.tanks);
  for (const [table, { state }] of Object.entries(savedTables)) {
    if (!tables.includes(table)) continue;
    for (const [name, type] of Object.entries(state)) {
      const values = (image.tables[table] as Columns)[name] as Column;
      const range = ranges[table]?.[name] ?? rangeByType(type, columnNames[`${table}.${name}`], tanks);
      const row = range ? firstOutside(values, range) : -1;
      if (row >= 0)
        refuseValue(table, row, name, `expected a number from ${range?.join(" to ")}, found ${values[row]}`);
    }
  }
}
