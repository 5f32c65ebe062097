// The nearest enemy in any direction, walls or not.
import { Grid } from "../generated/layout";
import {
  and,
  andNot,
  any,
  choose,
  equalInts,
  or,
  reduceMinUnsigned,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { binsOfBox, MARGIN, onTeam, slotOf, slotsOf, unitsOf } from "./grid";
import { enemyRun, hasEnemyInTile, lastRowOfTile, mayHaveEnemy, NO_ENEMY } from "./tiles";

/** The slot of the nearest enemy within `range`, the lower id on a tie, or -1. */
export function nearestEnemy(grid: Grid, x: f32, y: f32, team: i32, range: f32): i32 {
  const isMixed = inline.always(hasEnemyInTile(grid, x, y, team));
  if (!isMixed && !mayHaveEnemy(grid, x, y, range, team)) return -1;
  // A last thin ring would cost nearly as much as the whole.
  for (let reach: f32 = <f32>(isMixed ? 1 : 3) / grid.perHeight; <f32>1.4 * reach < range; reach *= 2) {
    const found = nearestWithin(grid, x, y, team, reach);
    if (found >= 0) return found;
  }
  return nearestWithin(grid, x, y, team, range);
}

/** Each lane keeps the nearest that it has met. Squared distances compare as unsigned integers, and all ones is beyond any. */
function nearestWithin(grid: Grid, x: f32, y: f32, team: i32, reach: f32): i32 {
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const columns = grid.columns;
  const box = inline.always(binsOfBox(grid, x, y, splat(reach + MARGIN)));
  const left = i32x4.extract_lane(box, 0);
  const right = i32x4.extract_lane(box, 1);
  const beyond = reinterpret<u32>(reach * reach) + 1;
  let nearest = splatInts(beyond);
  let nearestTags = splatInts(-1);
  for (let row = i32x4.extract_lane(box, 2), bottom = i32x4.extract_lane(box, 3); row <= bottom; row++) {
    const run = inline.always(enemyRun(grid, starts, columns, row, left, right, team));
    if (run === NO_ENEMY) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = <i32>(run >> 32);
    let entry = <i32>run;
    do {
      const tags = entryTags.lanes(entry);
      const gaps = squared(sub(entryX.lanes(entry), splat(x)), sub(entryY.lanes(entry), splat(y)));
      const distances = or(gaps, onTeam(tags, splatInts(team)));
      let isNearer = i32x4.lt_u(distances, nearest);
      const isTied = andNot(i32x4.eq(distances, nearest), equalInts(nearestTags, -1));
      if (any(isTied))
        isNearer = or(
          isNearer,
          and(
            isTied,
            i32x4.lt_s(inline.always(idsOf(grid, tags, isTied)), inline.always(idsOf(grid, nearestTags, isTied))),
          ),
        );
      nearest = i32x4.min_u(nearest, distances);
      nearestTags = choose(isNearer, tags, nearestTags);
      entry += 4;
    } while (entry < end);
  }
  const least = reduceMinUnsigned(nearest);
  return least === beyond ? -1 : inline.always(slotOfLowestId(grid, nearestTags, equalInts(nearest, least)));
}

/** Among the lanes of the mask. Mostly there is one, and no id need be read. */
function slotOfLowestId(grid: Grid, tags: v128, mask: v128): i32 {
  const lowestTag = leastWhere(tags, mask);
  if (!any(andNot(mask, equalInts(tags, lowestTag)))) return slotOf(lowestTag);
  const ids = idsOf(grid, tags, mask);
  return slotOf(leastWhere(tags, and(mask, equalInts(ids, leastWhere(ids, mask)))));
}

function leastWhere(values: v128, mask: v128): u32 {
  return reduceMinUnsigned(or(values, v128.not(mask)));
}

/** Only the lanes of the mask mean anything. */
function idsOf(grid: Grid, tags: v128, mask: v128): v128 {
  return unitsOf(grid).id.gather(and(slotsOf(tags), mask));
}
