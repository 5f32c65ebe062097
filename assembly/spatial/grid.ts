// Reading a neighbour grid. Bins run row by row, so the units of a box are one unbroken run in each of its rows.
// Their order within a bin means nothing: every search breaks ties by id, and every sum is in integers.
import { Grid, Units } from "../generated/layout";
import { clamp, lengthSquared } from "../math/geometry";
import {
  add,
  all,
  allInts,
  any,
  atMost,
  bitsOf,
  both,
  choose,
  either,
  firstLanes,
  indexOf,
  lane0,
  lane1,
  lane2,
  lane3,
  leastLane,
  mostLane,
  mul,
  squared,
  sub,
} from "../math/lanes";

/** A tile is 2 ** TILE_COLUMNS by 2 ** TILE_ROWS bins. */
export const TILE_COLUMNS = 3;
export const TILE_ROWS = 2;

/** Where no search reaches. Entries past the last, and those of the newly dead, stand here. */
export const NOWHERE: f32 = 1e15;

/** More than f32 rounding can add to a reach. */
export const MARGIN: f32 = 0.01;

export function tagOf(slot: i32, team: i32): i32 {
  return (slot << 4) | team;
}

export function slotOf(tag: i32): i32 {
  return tag >>> 4;
}

export function teamOf(tag: i32): i32 {
  return tag & 15;
}

export function slotsOf(tags: v128): v128 {
  return i32x4.shr_u(tags, 4);
}

export function onTeam(tags: v128, team: v128): v128 {
  return i32x4.eq(both(tags, allInts(15)), team);
}

export function unitsOf(grid: Grid): Units {
  return changetype<Units>(<usize>grid.units);
}

export function binColumn(grid: Grid, x: f32): i32 {
  return clamp<i32>(<i32>((x - grid.originX) * grid.perWidth), 0, grid.columns - 1);
}

export function binRow(grid: Grid, y: f32): i32 {
  return clamp<i32>(<i32>((y - grid.originY) * grid.perHeight), 0, grid.rows - 1);
}

/** As `binColumn` and `binRow`, for four coordinates. */
export function binColumns(grid: Grid, x: v128): v128 {
  return indexOf(mul(sub(x, lane0(frameOf(grid))), lane2(frameOf(grid))), allInts(grid.columns - 1));
}

export function binRows(grid: Grid, y: v128): v128 {
  return indexOf(mul(sub(y, lane1(frameOf(grid))), lane3(frameOf(grid))), allInts(grid.rows - 1));
}

/** `originX`, `originY`, `perWidth` and `perHeight`, in one load. */
function frameOf(grid: Grid): v128 {
  return v128.load(grid.originXAddress);
}

export function tilesOf(grid: Grid, column: v128, row: v128): v128 {
  return i32x4.add(
    i32x4.mul(i32x4.shr_u(row, TILE_ROWS), allInts(grid.tilesPerRow)),
    i32x4.shr_u(column, TILE_COLUMNS),
  );
}

/** The bins that reach as far from a point as the lanes say: left, right, up and down. It gives them in that order. */
export function binsOfBox(grid: Grid, x: f32, y: f32, reaches: v128): v128 {
  const frame = frameOf(grid);
  const sides = add(f32x4(x, x, y, y), mul(reaches, f32x4(-1, 1, -1, 1)));
  const bins = mul(
    sub(sides, v128.shuffle<i32>(frame, frame, 0, 0, 1, 1)),
    v128.shuffle<i32>(frame, frame, 2, 2, 3, 3),
  );
  const counts = v128.load64_zero(grid.columnsAddress);
  return indexOf(bins, i32x4.sub(v128.shuffle<i32>(counts, counts, 0, 0, 1, 1), allInts(1)));
}

/** The first entry in a row at or after a column. */
export function runStart(grid: Grid, row: i32, left: i32): i32 {
  return grid.starts.at[row * grid.columns + left];
}

/** The entry after the last in a row up to a column. */
export function runEnd(grid: Grid, row: i32, right: i32): i32 {
  return grid.starts.at[row * grid.columns + right + 1];
}

/** A bit for each team that may have a unit in the box of bins. */
export function teamsIn(grid: Grid, left: i32, right: i32, top: i32, bottom: i32): u32 {
  const tiles = grid.tiles.at;
  const stride = grid.tilesPerRow;
  const count = (right >> TILE_COLUMNS) - (left >> TILE_COLUMNS) + 1;
  const first = (top >> TILE_ROWS) * stride + (left >> TILE_COLUMNS);
  const last = (bottom >> TILE_ROWS) * stride + (left >> TILE_COLUMNS);
  let teams = allInts(0);
  for (let done = 0; done < count; done += 8) {
    let inColumn = allInts(0);
    for (let tile = first; tile <= last; tile += stride) inColumn = either(inColumn, tiles.vector(tile + done));
    const wanted = i16x8.lt_s(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(<i16>(count - done)));
    teams = either(teams, both(inColumn, wanted));
  }
  let folded = <u64>(i64x2.extract_lane(teams, 0) | i64x2.extract_lane(teams, 1));
  folded |= folded >> 32;
  return <u32>(folded | (folded >> 16)) & 0xffff;
}

/**
 * Narrows a range of columns to the tiles, round one row, that hold an enemy of the team. It gives the first column in
 * its low half and the one after the last in its high half; or 0 if there is no enemy.
 */
export function enemyColumns(grid: Grid, row: i32, left: i32, right: i32, team: i32): i32 {
  const tiles = grid.tiles.at;
  const firstTile = (row >> TILE_ROWS) * grid.tilesPerRow;
  const enemies = ~((<u16>1) << (<u16>team));
  let low = left >> TILE_COLUMNS;
  let high = right >> TILE_COLUMNS;
  while (low <= high && !(tiles[firstTile + low] & enemies)) low++;
  if (low > high) return 0;
  while (!(tiles[firstTile + high] & enemies)) high--;
  return max(left, low << TILE_COLUMNS) | (min(right + 1, (high + 1) << TILE_COLUMNS) << 16);
}

/** The last row of the tiles that a row runs through. */
export function lastRowOfTile(row: i32): i32 {
  return row | ((1 << TILE_ROWS) - 1);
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
  const firstColumn = binColumn(grid, leastLane(left) - far);
  const lastColumn = binColumn(grid, mostLane(right) + far);
  return teamsIn(
    grid,
    firstColumn,
    lastColumn,
    binRow(grid, leastLane(top) - far),
    binRow(grid, mostLane(bottom) + far),
  );
}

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

/** Takes a unit out of every search, until the grid is next built. */
export function strikeOut(grid: Grid, slot: i32): void {
  const units = unitsOf(grid);
  let entry = runStart(grid, binRow(grid, units.y[slot]), binColumn(grid, units.x[slot]));
  while (slotOf(grid.tag[entry]) !== slot) entry++;
  grid.x[entry] = NOWHERE;
}
