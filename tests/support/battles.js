// Short ways to write small battles.
import { createBattle } from "enfilade";
import { onTestFinished } from "vitest";

export const DEGREE = Math.PI / 180;

/** A battle that is disposed when the test ends. */
export async function start(scenario, options = { threads: 1 }) {
  const battle = await createBattle(scenario, options);
  onTestFinished(() => battle.dispose());
  return battle;
}

/** One tank, which holds unless told otherwise. */
export const tank = (at, rest = {}) => ({ at: [at], heading: 0, behavior: "hold", ...rest });

/** An unarmed tank. */
export const dummy = (at, rest = {}) => tank(at, { type: "dummy", ...rest });

/** Red against blue, on open ground unless `rest` has a map. A side is a list of groups, or a whole team. */
export function versus(red, blue, { types, ...rest } = {}) {
  const team = (name, side) => ({ name, ...(Array.isArray(side) ? { groups: side } : side) });
  return {
    map: { size: [400, 400] },
    types: { dummy: { weapons: [] }, ...types },
    teams: [team("red", red), team("blue", blue)],
    ...rest,
  };
}

/** Map rows, with the cells of each rectangle `[column, row, width, height, glyph = "#"]` filled in. */
export function rows(columns, height, ...rectangles) {
  const cells = Array.from({ length: height }, () => Array(columns).fill("."));
  for (const [left, top, width, depth, glyph = "#"] of rectangles) {
    for (let row = top; row < top + depth; row++) cells[row].fill(glyph, left, left + width);
  }
  return cells.map((row) => row.join(""));
}

/** Steps until `isDone`, and gives the tick; fails after `limit` ticks. */
export function stepUntil(battle, isDone, limit = 5000) {
  for (let ticks = 0; !isDone(); ticks++) {
    if (ticks === limit) throw new Error(`Still not done after ${limit} ticks`);
    battle.step();
  }
  return battle.tick;
}

export const positionOf = ({ tanks }, id) => [tanks.x[id], tanks.y[id]];
export const distance = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay);
export const speedOf = ({ tanks }, id) => Math.hypot(tanks.vx[id], tanks.vy[id]);
export const wrap = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export { seededRandom } from "./random.js";
