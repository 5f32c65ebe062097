// Searches among cruise missiles and nukes, as they stood before this tick's flight.
import { Battle } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { binColumn, binRow, MARGIN, runEnd, runStart, slotOf, teamOf } from "./grid";
import { mayHaveEnemy } from "./tiles";

/** The row of the nearest enemy missile that an interceptor of this weapon may be sent after, or -1. */
export function nearestThreat(battle: Battle, x: f32, y: f32, team: i32, weapon: i32): i32 {
  const grid = battle.threatGrid;
  const missiles = battle.missiles;
  const range = battle.weapons.lockRange[weapon];
  if (!mayHaveEnemy(grid, x, y, range, team)) return -1;
  const reach = range + MARGIN;
  let best = -1;
  let bound = range * range;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry++) {
      const threat = slotOf(grid.tag[entry]);
      const distance = lengthSquared(grid.x[entry] - x, grid.y[entry] - y);
      if (teamOf(grid.tag[entry]) === team || distance > bound) continue;
      if (missiles.z[threat] >= battle.weapons.altitude[weapon]) continue;
      if (distance === bound && best >= 0 && missiles.id[threat] > missiles.id[best]) continue;
      best = threat;
      bound = distance;
    }
  }
  return best;
}

/** The row of the missile with that id, which is within `reach` of the point if it still flies; or -1. */
export function findThreat(battle: Battle, id: i32, x: f32, y: f32, reach: f32): i32 {
  const grid = battle.threatGrid;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry++) {
      const threat = slotOf(grid.tag[entry]);
      if (battle.missiles.id[threat] === id) return threat;
    }
  }
  return -1;
}
