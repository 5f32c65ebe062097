// A block's searches read a few cache lines from each of many rows of the grid, which no processor foresees, and each
// search waits for its own in turn. Loading them all first, in one short loop, lets those waits overlap. With the
// kernel's other prefetches of the grid, that gains about 7% at a million tanks. Those of walls and rows gain the melee 4%.

import { blockEnd } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, BLOCK, Grid, LINE_WORDS } from "../generated/layout";
import { columnAt, rowAt } from "./cells";
import { binColumn, binRow, PATCH_ROWS } from "./grid";
import { wordIndex } from "./strips";

/** Bins beyond the block's own that most of its searches stay within. */
const SPARE_COLUMNS = 4;
const SPARE_ROWS = 2;

/** A smaller grid stays in the cache, and a block that covers more bins is too thinly spread to read most of them. */
const LEAST_UNITS = 16384;
const MOST_BINS = 4096;

export function staysInCache(grid: Grid): bool {
  return grid.count < LEAST_UNITS;
}

/** The block a row of patches on. That is the farthest with neighbours of this one, and the only one that none before has read. */
export function blockAhead(grid: Grid, block: i32): i32 {
  return min(block + (grid.bounds.count * PATCH_ROWS) / grid.rows + 2, grid.bounds.count - 1);
}

/** For a block of the grid's own units. The result means nothing, but unless it is stored the loads are left out. */
export function prefetchRound(grid: Grid, block: i32): i32 {
  const bounds = grid.bounds;
  if (staysInCache(grid) || bounds.units[block] === 0) return 0;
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

/** Cells beyond the block's own that most of its rays stay within, and the most words that are worth loading. */
const SPARE_CELLS = 8;
const MOST_WORDS = 8192;

/** The same for the walls that its rays pass. */
export function prefetchWalls(battle: Battle, block: i32): i32 {
  const ground = battle.ground;
  const bounds = battle.tankGrid.bounds;
  if (staysInCache(battle.tankGrid) || bounds.units[block] === 0 || !ground.hasObstacles) return 0;
  const left = max(columnAt(ground, bounds.left[block]) - SPARE_CELLS, 0) >> 3;
  const right = columnAt(ground, bounds.right[block]) >> 3;
  const top = max(rowAt(ground, bounds.top[block]) - SPARE_CELLS, 0);
  const rows = min(rowAt(ground, bounds.bottom[block]) + SPARE_CELLS, ground.rows) - top;
  if ((right - left + 1) * rows > MOST_WORDS) return 0;
  let bits = 0;
  for (let strip = left; strip <= right; strip++) {
    const word = wordIndex(ground, strip, top);
    bits |= inline.always(prefetchRows(ground.opaque.at, word, word + rows));
  }
  return bits;
}

/** The same for its own rows of a column of the tanks, if it reads them out of order. */
export function prefetchBlock<T>(battle: Battle, column: Column<T>, block: i32): i32 {
  if (staysInCache(battle.tankGrid)) return 0;
  return inline.always(prefetchRows(column, block * BLOCK, blockEnd(block, battle.tanks.active)));
}

export function prefetchRows<T>(column: Column<T>, first: i32, end: i32): i32 {
  let bits = 0;
  for (let at = column.address(first), last = column.address(end - 1); at < last; at += 4 * LINE_WORDS)
    bits |= load<u8>(at);
  return bits | load<u8>(column.address(end - 1));
}
