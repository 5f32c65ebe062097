// A quick sieve for searches with a small reach, most of which find nothing.
import { Grid } from "../generated/layout";
import {
  add,
  all,
  allInts,
  either,
  lane0,
  lane1,
  lane2,
  lane3,
  leastOfEach,
  squared,
  sub,
  unless,
} from "../math/lanes";
import { binColumns, binRows, MARGIN, slotsOf } from "./grid";

/**
 * For four points: the squared distance to the nearest unit, other than that in slot `except`, if it is within `reach`,
 * and otherwise some greater value. It looks at four units in each of two rows, and gives 0 where the box holds more.
 */
export function nearestSquared(grid: Grid, x: v128, y: v128, reach: v128, except: v128): v128 {
  const starts = grid.starts.at;
  const far = add(reach, all(MARGIN));
  const left = binColumns(grid, sub(x, far));
  const right = i32x4.add(binColumns(grid, add(x, far)), allInts(1));
  const top = binRows(grid, sub(y, far));
  const bottom = binRows(grid, add(y, far));
  const upperRow = i32x4.mul(top, allInts(grid.columns));
  const lowerRow = i32x4.mul(bottom, allInts(grid.columns));
  const upper = starts.gather(i32x4.add(upperRow, left));
  const lower = starts.gather(i32x4.add(lowerRow, left));
  const upperSize = i32x4.sub(starts.gather(i32x4.add(upperRow, right)), upper);
  const lowerSize = i32x4.sub(starts.gather(i32x4.add(lowerRow, right)), lower);
  const isLong = i32x4.gt_s(i32x4.max_s(upperSize, lowerSize), allInts(4));
  const isOverfull = either(isLong, i32x4.gt_s(i32x4.sub(bottom, top), allInts(1)));
  if (i32x4.all_true(isOverfull)) return all(0);

  const gaps0 = inline.always(
    gapsIn(grid, i32x4.extract_lane(upper, 0), i32x4.extract_lane(lower, 0), lane0(x), lane0(y), lane0(except)),
  );
  const gaps1 = inline.always(
    gapsIn(grid, i32x4.extract_lane(upper, 1), i32x4.extract_lane(lower, 1), lane1(x), lane1(y), lane1(except)),
  );
  const gaps2 = inline.always(
    gapsIn(grid, i32x4.extract_lane(upper, 2), i32x4.extract_lane(lower, 2), lane2(x), lane2(y), lane2(except)),
  );
  const gaps3 = inline.always(
    gapsIn(grid, i32x4.extract_lane(upper, 3), i32x4.extract_lane(lower, 3), lane3(x), lane3(y), lane3(except)),
  );
  return unless(inline.always(leastOfEach(gaps0, gaps1, gaps2, gaps3)), isOverfull);
}

/** Squared distances are not negative, so they compare as unsigned integers; a lane of all ones is beyond any. */
function gapsIn(grid: Grid, upper: i32, lower: i32, x: v128, y: v128, except: v128): v128 {
  const above = squared(sub(grid.x.lanes(upper), x), sub(grid.y.lanes(upper), y));
  const below = squared(sub(grid.x.lanes(lower), x), sub(grid.y.lanes(lower), y));
  const isOwnAbove = i32x4.eq(slotsOf(grid.tag.lanes(upper)), except);
  return i32x4.min_u(either(above, isOwnAbove), either(below, i32x4.eq(slotsOf(grid.tag.lanes(lower)), except)));
}
