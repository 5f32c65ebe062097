// A quick sieve for searches with a small reach, most of which find nothing. It looks at two runs of four entries.
// Without it the melee takes 6% longer.
import { Grid, NearRuns } from "../generated/layout";
import { add, and, andNot, atMost, joinedInEach, mul, or, splat, splatInts, squared, sub } from "../math/lanes";
import { binColumns, binRows, MARGIN } from "./grid";

/** In place of the bits, where a box holds more than the two runs. */
export const OVERFULL: i32 = -1;

/** For four points from that lane on: finds the two runs within `reach`, and leaves in `bits` OVERFULL or 0. */
export function findRuns(grid: Grid, x: v128, y: v128, reach: v128, lane: i32, runs: NearRuns): void {
  const starts = grid.starts.at;
  const far = add(reach, splat(MARGIN));
  const left = binColumns(grid, sub(x, far));
  const right = i32x4.add(binColumns(grid, add(x, far)), splatInts(1));
  const top = binRows(grid, sub(y, far));
  const bottom = binRows(grid, add(y, far));
  const upperRow = i32x4.mul(top, splatInts(grid.columns));
  const lowerRow = i32x4.mul(bottom, splatInts(grid.columns));
  const upper = starts.gather(i32x4.add(upperRow, left));
  const lower = starts.gather(i32x4.add(lowerRow, left));
  const upperSize = i32x4.sub(starts.gather(i32x4.add(upperRow, right)), upper);
  const lowerSize = i32x4.sub(starts.gather(i32x4.add(lowerRow, right)), lower);
  const isLong = i32x4.gt_s(i32x4.max_s(upperSize, lowerSize), splatInts(4));
  runs.bits.setLanes(lane, or(isLong, i32x4.gt_s(i32x4.sub(bottom, top), splatInts(1))));
  runs.upperRun.setLanes(lane, upper);
  runs.lowerRun.setLanes(lane, lower);
  runs.x.setLanes(lane, x);
  runs.y.setLanes(lane, y);
  runs.bound.setLanes(lane, mul(reach, reach));
}

/** Adds to those `bits` one for each entry that is within reach. It is a pass of its own, so that more cache misses overlap. */
export function readRuns(grid: Grid, lane: i32, runs: NearRuns): void {
  const isOverfull = runs.bits.lanes(lane);
  if (i32x4.all_true(isOverfull)) return;
  const bits0 = inline.always(bitsIn(grid, lane, runs));
  const bits1 = inline.always(bitsIn(grid, lane + 1, runs));
  const bits2 = inline.always(bitsIn(grid, lane + 2, runs));
  const bits3 = inline.always(bitsIn(grid, lane + 3, runs));
  const repeats = and(i32x4.eq(runs.upperRun.lanes(lane), runs.lowerRun.lanes(lane)), splatInts(0xf0));
  runs.bits.setLanes(lane, or(andNot(inline.always(joinedInEach(bits0, bits1, bits2, bits3)), repeats), isOverfull));
}

/** The entry that one of a lane's `bits` stands for. */
export function nearEntry(lane: i32, bit: i32, runs: NearRuns): i32 {
  return select<i32>(runs.upperRun[lane], runs.lowerRun[lane], bit < 4) + (bit & 3);
}

function bitsIn(grid: Grid, lane: i32, runs: NearRuns): v128 {
  const upper = runs.upperRun[lane];
  const lower = runs.lowerRun[lane];
  const x = runs.x.splat(lane);
  const y = runs.y.splat(lane);
  const bound = runs.bound.splat(lane);
  const above = atMost(squared(sub(grid.x.lanes(upper), x), sub(grid.y.lanes(upper), y)), bound);
  const below = atMost(squared(sub(grid.x.lanes(lower), x), sub(grid.y.lanes(lower), y)), bound);
  return or(and(above, i32x4(1, 2, 4, 8)), and(below, i32x4(16, 32, 64, 128)));
}
