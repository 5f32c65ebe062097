// A block's searches read a few cache lines from each of many rows of the grid, which no processor foresees, and each
// search waits for its own in turn. Loading them all first, in one short loop, lets those waits overlap. With the
// kernel's other prefetches, that gains about 7% at a million tanks, and nothing at 100,000.
import { Grid, LINE_WORDS } from "../generated/layout";
import { binColumn, binRow } from "./grid";

/** Bins beyond the block's own that most of its searches stay within. */
const SPARE_COLUMNS = 4;
const SPARE_ROWS = 2;

/** A smaller grid stays in the cache, and a block that covers more bins is too thinly spread to read most of them. */
const LEAST_UNITS = 16384;
const MOST_BINS = 4096;

/** For a block of the grid's own units. The result means nothing, but unless it is stored the loads are left out. */
export function prefetchRound(grid: Grid, block: i32): i32 {
  const bounds = grid.bounds;
  if (grid.count < LEAST_UNITS || bounds.units[block] === 0) return 0;
  const left = max(binColumn(grid, bounds.left[block]) - SPARE_COLUMNS, 0);
  const width = min(binColumn(grid, bounds.right[block]) + SPARE_COLUMNS + 1, grid.columns) - left;
  const top = max(binRow(grid, bounds.top[block]) - SPARE_ROWS, 0);
  const rows = min(binRow(grid, bounds.bottom[block]) + SPARE_ROWS + 1, grid.rows) - top;
  if (rows * width > MOST_BINS) return 0;
  const starts = grid.starts.at;
  const first = top * grid.columns + left;
  const end = first + rows * grid.columns;
  let bits = 0;
  for (let bin = first; bin < end; bin += grid.columns) {
    for (let column = 0; column < width; column += LINE_WORDS) bits |= starts[bin + column];
    bits |= starts[bin + width];
  }
  // As many in every row as in the middle one, so that no branch waits for a load.
  const middle = first + (rows >> 1) * grid.columns;
  const entries = starts[middle + width] - starts[middle] + LINE_WORDS;
  for (let bin = first; bin < end; bin += grid.columns) {
    for (let passed = 0; passed < entries; passed += LINE_WORDS) {
      const entry = min(starts[bin] + passed, grid.count);
      bits |= reinterpret<i32>(grid.x[entry]) | reinterpret<i32>(grid.y[entry]) | grid.tag[entry];
    }
  }
  return bits;
}
