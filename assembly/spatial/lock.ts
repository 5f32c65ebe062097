// What a seeker locks on.
import { Battle } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { binColumn, binRow, MARGIN, runEnd, runStart, slotOf, teamOf } from "./grid";
import { nearestEnemy } from "./nearest";
import { CLEAR, findBlocker } from "./rays";

/** The slot of the nearest enemy tank within `range` that no wall hides, the lower id on a tie; or -1. */
export function nearestEnemyInSight(battle: Battle, x: f32, y: f32, team: i32, range: f32): i32 {
  const grid = battle.tankGrid;
  const tanks = battle.tanks;
  const nearest = nearestEnemy(grid, x, y, team, range);
  if (nearest < 0 || findBlocker(battle.ground, x, y, tanks.x[nearest], tanks.y[nearest], false) === CLEAR)
    return nearest;
  const reach = range + MARGIN;
  let best = -1;
  let bound = range * range;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry++) {
      const other = slotOf(grid.tag[entry]);
      const distance = lengthSquared(grid.x[entry] - x, grid.y[entry] - y);
      if (teamOf(grid.tag[entry]) === team || distance > bound) continue;
      if (distance === bound && best >= 0 && tanks.id[other] > tanks.id[best]) continue;
      if (findBlocker(battle.ground, x, y, grid.x[entry], grid.y[entry], false) !== CLEAR) continue;
      best = other;
      bound = distance;
    }
  }
  return best;
}
