// Reading a neighbour grid. Bins run row by row, so the units of a box are one unbroken run in each of its rows.
// Their order within a bin means nothing: every search breaks ties by id, and every sum is in integers.
import { Boxes, Grid, MOST_TEAMS, Units } from "../generated/layout";
import { add, and, indexOf, lane0, lane1, lane2, lane3, mul, splat, splatInts, sub } from "../math/lanes";

/** Where no search reaches. Entries past the last, and those of the newly dead, stand here. */
export const NOWHERE: f32 = 1e15;

/** More than f32 rounding can add to a reach. */
export const MARGIN: f32 = 0.01;

/** Tanks are stored patch by patch, each of so many bins. */
export const PATCH_ROWS = 8;
export const PATCH_COLUMNS = 16;

const TEAM_BITS = 4;
const TEAM_MASK = (1 << TEAM_BITS) - 1;
if (MOST_TEAMS > 1 << TEAM_BITS) ERROR("A tag has 4 bits for the team, and tiles and floods have 16 bits, one a team");

export function tagOf(slot: i32, team: i32): i32 {
  return (slot << TEAM_BITS) | team;
}

export function slotOf(tag: i32): i32 {
  return tag >>> TEAM_BITS;
}

export function teamOf(tag: i32): i32 {
  return tag & TEAM_MASK;
}

export function slotsOf(tags: v128): v128 {
  return i32x4.shr_u(tags, TEAM_BITS);
}

export function teamsOf(tags: v128): v128 {
  return and(tags, splatInts(TEAM_MASK));
}

export function onTeam(tags: v128, team: v128): v128 {
  return i32x4.eq(teamsOf(tags), team);
}

export function unitsOf(grid: Grid): Units {
  return changetype<Units>(<usize>grid.units);
}

export function binColumn(grid: Grid, x: f32): i32 {
  return i32x4.extract_lane(indexOf(splat((x - grid.originX) * grid.perWidth), splatInts(grid.columns - 1)), 0);
}

export function binRow(grid: Grid, y: f32): i32 {
  return i32x4.extract_lane(indexOf(splat((y - grid.originY) * grid.perHeight), splatInts(grid.rows - 1)), 0);
}

/** As `binColumn` and `binRow`, for four coordinates. */
export function binColumns(grid: Grid, x: v128): v128 {
  return indexOf(mul(sub(x, lane0(transformOf(grid))), lane2(transformOf(grid))), splatInts(grid.columns - 1));
}

export function binRows(grid: Grid, y: v128): v128 {
  return indexOf(mul(sub(y, lane1(transformOf(grid))), lane3(transformOf(grid))), splatInts(grid.rows - 1));
}

/** `originX`, `originY`, `perWidth` and `perHeight`, in one load. */
function transformOf(grid: Grid): v128 {
  return v128.load(grid.originXAddress);
}

/** The bins that reach as far from a point as the lanes say: left, right, up and down. It gives them in that order. */
export function binsOfBox(grid: Grid, x: f32, y: f32, reaches: v128): v128 {
  return inline.always(binsOfSides(grid, add(f32x4(x, x, y, y), mul(reaches, f32x4(-1, 1, -1, 1)))));
}

/** The same from the coordinates of the four sides. */
export function binsOfSides(grid: Grid, sides: v128): v128 {
  const transform = transformOf(grid);
  const bins = mul(
    sub(sides, v128.shuffle<i32>(transform, transform, 0, 0, 1, 1)),
    v128.shuffle<i32>(transform, transform, 2, 2, 3, 3),
  );
  const counts = v128.load64_zero(grid.columnsAddress);
  return indexOf(bins, i32x4.sub(v128.shuffle<i32>(counts, counts, 0, 0, 1, 1), splatInts(1)));
}

/** The bins within `reach` of four points, written from that row on. A batch of these costs far less than one at a time. */
export function findBoxes(grid: Grid, x: v128, y: v128, reach: v128, boxes: Boxes, row: i32): void {
  const columns = splatInts(grid.columns);
  const left = binColumns(grid, sub(x, reach));
  boxes.firstBin.setLanes(row, i32x4.add(i32x4.mul(binRows(grid, sub(y, reach)), columns), left));
  boxes.lastBin.setLanes(row, i32x4.add(i32x4.mul(binRows(grid, add(y, reach)), columns), left));
  boxes.width.setLanes(row, i32x4.add(i32x4.sub(binColumns(grid, add(x, reach)), left), splatInts(1)));
}

/** The first entry in a row at or after a column. */
export function runStart(grid: Grid, row: i32, left: i32): i32 {
  return grid.starts.at[row * grid.columns + left];
}

/** The entry after the last in a row up to a column. */
export function runEnd(grid: Grid, row: i32, right: i32): i32 {
  return grid.starts.at[row * grid.columns + right + 1];
}

/** Takes a unit out of every search, until the grid is next built. */
export function removeFromGrid(grid: Grid, slot: i32): void {
  const units = unitsOf(grid);
  let entry = runStart(grid, binRow(grid, units.y[slot]), binColumn(grid, units.x[slot]));
  while (slotOf(grid.tag[entry]) !== slot) entry++;
  grid.x[entry] = NOWHERE;
}
