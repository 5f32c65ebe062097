// A quick sieve for searches with a small reach, most of which find nothing. It looks at two runs of four entries.
import { Grid, NearRuns } from "../generated/layout";
import {
  add,
  and,
  andNot,
  atMost,
  joinedInEach,
  lane0,
  lane1,
  lane2,
  lane3,
  mul,
  or,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { binColumns, binRows, MARGIN } from "./grid";

/** In place of the bits, where a box holds more than the two runs. */
export const OVERFULL: i32 = -1;

/**
 * For four points, a bit for each entry that is within `reach`, or OVERFULL. The runs' starts go to `runs`, from that
 * lane on, for `nearEntry`.
 */
export function nearBits(grid: Grid, x: v128, y: v128, reach: v128, lane: i32, runs: NearRuns): v128 {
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
  const isOverfull = or(isLong, i32x4.gt_s(i32x4.sub(bottom, top), splatInts(1)));
  if (i32x4.all_true(isOverfull)) return isOverfull;

  runs.upperRun.setLanes(lane, upper);
  runs.lowerRun.setLanes(lane, lower);
  const bound = mul(reach, reach);
  const bits0 = inline.always(
    bitsIn(grid, i32x4.extract_lane(upper, 0), i32x4.extract_lane(lower, 0), lane0(x), lane0(y), lane0(bound)),
  );
  const bits1 = inline.always(
    bitsIn(grid, i32x4.extract_lane(upper, 1), i32x4.extract_lane(lower, 1), lane1(x), lane1(y), lane1(bound)),
  );
  const bits2 = inline.always(
    bitsIn(grid, i32x4.extract_lane(upper, 2), i32x4.extract_lane(lower, 2), lane2(x), lane2(y), lane2(bound)),
  );
  const bits3 = inline.always(
    bitsIn(grid, i32x4.extract_lane(upper, 3), i32x4.extract_lane(lower, 3), lane3(x), lane3(y), lane3(bound)),
  );
  const repeats = and(i32x4.eq(upper, lower), splatInts(0xf0));
  return or(andNot(inline.always(joinedInEach(bits0, bits1, bits2, bits3)), repeats), isOverfull);
}

/** The entry that one of a lane's `nearBits` stands for. */
export function nearEntry(lane: i32, bit: i32, runs: NearRuns): i32 {
  return select<i32>(runs.upperRun[lane], runs.lowerRun[lane], bit < 4) + (bit & 3);
}

function bitsIn(grid: Grid, upper: i32, lower: i32, x: v128, y: v128, bound: v128): v128 {
  const above = atMost(squared(sub(grid.x.lanes(upper), x), sub(grid.y.lanes(upper), y)), bound);
  const below = atMost(squared(sub(grid.x.lanes(lower), x), sub(grid.y.lanes(lower), y)), bound);
  return or(and(above, i32x4(1, 2, 4, 8)), and(below, i32x4(16, 32, 64, 128)));
}
