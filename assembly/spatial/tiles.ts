// A grid notes which teams are in each tile of its bins, so that a search for enemies can pass over crowds of friends.
import { Column } from "../core/table";
import { Grid, Units } from "../generated/layout";
import { and, choose, firstLanes, or, reduceMax, reduceMin, splatInts } from "../math/lanes";
import { binColumn, binRow, MARGIN } from "./grid";

/** A tile is 2 ** TILE_COLUMNS by 2 ** TILE_ROWS bins. */
export const TILE_COLUMNS = 3;
export const TILE_ROWS = 1;

/** A run of more entries than this may be a crowd of friends, so a search asks the tiles before it reads them. */
const LONG_RUN = 8;

export function tilesOf(grid: Grid, column: v128, row: v128): v128 {
  return i32x4.add(
    i32x4.mul(i32x4.shr_u(row, TILE_ROWS), splatInts(grid.tilesPerRow)),
    i32x4.shr_u(column, TILE_COLUMNS),
  );
}

/** A bit for each team that may have a unit in the box of bins. */
export function teamsIn(grid: Grid, left: i32, right: i32, top: i32, bottom: i32): u32 {
  const tiles = grid.tiles.at;
  const stride = grid.tilesPerRow;
  const count = (right >> TILE_COLUMNS) - (left >> TILE_COLUMNS) + 1;
  const first = (top >> TILE_ROWS) * stride + (left >> TILE_COLUMNS);
  const last = (bottom >> TILE_ROWS) * stride + (left >> TILE_COLUMNS);
  let teams = splatInts(0);
  for (let done = 0; done < count; done += 8) {
    let inColumn = splatInts(0);
    for (let tile = first; tile <= last; tile += stride) inColumn = or(inColumn, tiles.vector(tile + done));
    const wanted = i16x8.lt_s(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(<i16>(count - done)));
    teams = or(teams, and(inColumn, wanted));
  }
  let folded = <u64>(i64x2.extract_lane(teams, 0) | i64x2.extract_lane(teams, 1));
  folded |= folded >> 32;
  return <u32>(folded | (folded >> 16)) & 0xffff;
}

/** In place of a run, where no enemy is in the tiles that it crosses; the rest of their rows can be passed over too. */
export const NO_ENEMY: i64 = -1;

/**
 * The entries of a row, between two columns, that may hold an enemy of the team: the first in the low half, and the one
 * after the last in the high half; or NO_ENEMY. The caller reads the grid's `starts` and `columns` once for all rows.
 */
export function enemyRun(
  grid: Grid,
  starts: Column<i32>,
  columns: i32,
  row: i32,
  left: i32,
  right: i32,
  team: i32,
): i64 {
  let first = starts[row * columns + left];
  let end = starts[row * columns + right + 1];
  if (end - first > LONG_RUN) {
    const tiles = grid.tiles.at;
    const firstTile = (row >> TILE_ROWS) * grid.tilesPerRow;
    const enemies = ~(1 << team);
    let low = left >> TILE_COLUMNS;
    let high = right >> TILE_COLUMNS;
    while (low <= high && !(<i32>tiles[firstTile + low] & enemies)) low++;
    if (low > high) return NO_ENEMY;
    while (!(<i32>tiles[firstTile + high] & enemies)) high--;
    first = starts[row * columns + max(left, low << TILE_COLUMNS)];
    end = starts[row * columns + min(right + 1, (high + 1) << TILE_COLUMNS)];
  }
  return <i64>first | ((<i64>end) << 32);
}

/** The last row of the tiles that a row runs through. */
export function lastRowOfTile(row: i32): i32 {
  return row | ((1 << TILE_ROWS) - 1);
}

export function hasEnemyInTile(grid: Grid, x: f32, y: f32, team: i32): bool {
  const tile = (binRow(grid, y) >> TILE_ROWS) * grid.tilesPerRow + (binColumn(grid, x) >> TILE_COLUMNS);
  return (<u32>grid.tiles.at[tile] & ~(1 << team)) !== 0;
}

/** False only when there is surely no enemy of the team within `reach` of the point. */
export function mayHaveEnemy(grid: Grid, x: f32, y: f32, reach: f32, team: i32): bool {
  const far = reach + MARGIN;
  const left = binColumn(grid, x - far);
  const teams = teamsIn(grid, left, binColumn(grid, x + far), binRow(grid, y - far), binRow(grid, y + far));
  return (teams & ~(1 << team)) !== 0;
}

/** A bit for each team that may have a unit within `reach` of those rows of another table. */
export function teamsRound(grid: Grid, units: Units, from: i32, to: i32, reach: f32): u32 {
  let left = units.x.splat(from);
  let top = units.y.splat(from);
  let right = left;
  let bottom = top;
  for (let row = from; row < to; row += 4) {
    const isListed = firstLanes(to - row);
    const x = choose(isListed, units.x.lanes(row), left);
    const y = choose(isListed, units.y.lanes(row), top);
    // Floats that are not negative compare as integers do.
    left = i32x4.min_s(left, x);
    right = i32x4.max_s(right, x);
    top = i32x4.min_s(top, y);
    bottom = i32x4.max_s(bottom, y);
  }
  const far = reach + MARGIN;
  const firstColumn = binColumn(grid, reduceMin(left) - far);
  const lastColumn = binColumn(grid, reduceMax(right) + far);
  return teamsIn(
    grid,
    firstColumn,
    lastColumn,
    binRow(grid, reduceMin(top) - far),
    binRow(grid, reduceMax(bottom) + far),
  );
}
