import { Grid } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { all, allInts, any, atMost, bitsOf, squared, sub } from "../math/lanes";
import { binColumn, binRow, MARGIN, onTeam, runStart, slotOf, unitsOf } from "./grid";
import { enemyColumns, lastRowOfTile, mayHaveEnemy } from "./tiles";

/** The slot of the nearest enemy within `range`, the lower id on a tie, or -1. Walls make no difference. */
export function nearestEnemy(grid: Grid, x: f32, y: f32, team: i32, range: f32): i32 {
  if (!mayHaveEnemy(grid, x, y, range, team)) return -1;
  let reach = min<f32>(2 / grid.perHeight, range);
  while (true) {
    const found = nearestEnemyWithin(grid, x, y, team, reach);
    if (found >= 0 || reach >= range) return found;
    reach = reach * 3 < range ? 2 * reach : range;
  }
}

function nearestEnemyWithin(grid: Grid, x: f32, y: f32, team: i32, reach: f32): i32 {
  const ids = unitsOf(grid).id;
  const left = binColumn(grid, x - reach - MARGIN);
  const right = binColumn(grid, x + reach + MARGIN);
  let best = -1;
  let bound = reach * reach;
  for (let row = binRow(grid, y - reach - MARGIN), last = binRow(grid, y + reach + MARGIN); row <= last; row++) {
    const columns = inline.always(enemyColumns(grid, row, left, right, team));
    if (columns === 0) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = runStart(grid, row, columns >> 16);
    for (let entry = runStart(grid, row, columns & 0xffff); entry < end; entry += 4) {
      const distances = squared(sub(grid.x.lanes(entry), all(x)), sub(grid.y.lanes(entry), all(y)));
      const nearer = v128.andnot(atMost(distances, all(bound)), onTeam(grid.tag.lanes(entry), allInts(team)));
      if (!any(nearer)) continue;
      for (let lanes = bitsOf(nearer); lanes !== 0; lanes &= lanes - 1) {
        const other = entry + ctz(lanes);
        const slot = slotOf(grid.tag[other]);
        const distance = lengthSquared(grid.x[other] - x, grid.y[other] - y);
        if (distance > bound || (distance === bound && best >= 0 && ids[slot] >= ids[best])) continue;
        bound = distance;
        best = slot;
      }
    }
  }
  return best;
}
