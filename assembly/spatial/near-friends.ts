// How far the nearest friend is, for every unit of a grid. Four units that follow each other in a row share one pass over
// the bins round them, which makes the measures of a swarm over three times as fast as with a query each.
import { Grid } from "../generated/layout";
import {
  and,
  atMost,
  below,
  choose,
  counting,
  equalInts,
  firstLanes,
  or,
  reduceMax,
  reduceMin,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { binColumn, MARGIN, NOWHERE, runEnd, runStart, teamsOf } from "./grid";

/** Of four entries from `first`, those before `end` that have not been removed. */
export function presentEntries(grid: Grid, first: i32, end: i32): v128 {
  return and(firstLanes(end - first), below(grid.x.lanes(first), splat(NOWHERE)));
}

/** Squared, for those of four entries of a row that are present. It is -1 where no friend is within that many `rows`' height. */
export function nearFriendGaps(grid: Grid, row: i32, first: i32, isPresent: v128, rows: i32): v128 {
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const x = entryX.lanes(first);
  const y = entryY.lanes(first);
  const teams = teamsOf(tags.lanes(first));
  const height: f32 = <f32>rows / grid.perHeight;
  const left = binColumn(grid, reduceMin(choose(isPresent, x, splat(NOWHERE))) - height);
  const right = binColumn(grid, reduceMax(and(isPresent, x)) + height);
  // Squared distances compare as unsigned integers, and all ones is beyond any.
  let least = splatInts(-1);
  for (let other = max(row - rows, 0), bottom = min(row + rows, grid.rows - 1); other <= bottom; other++) {
    for (let entry = runStart(grid, other, left), end = runEnd(grid, other, right); entry < end; entry++) {
      const gaps = squared(sub(entryX.splat(entry), x), sub(entryY.splat(entry), y));
      const isNoFriend = or(i32x4.ne(teamsOf(tags.splat(entry)), teams), equalInts(counting(first), entry));
      least = i32x4.min_u(least, or(gaps, isNoFriend));
    }
  }
  return choose(atMost(least, splat((height - MARGIN) * (height - MARGIN))), least, splat(-1));
}
