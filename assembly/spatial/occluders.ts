// Occlusion culling. A tank that faces a wall may have dozens of enemies behind it. It remembers the straight run of wall
// that last hid one, its occluder, and rules out all those in that run's shadow at once, with no rays. A shadow is only
// ever a shortcut: it rules out nothing that a ray would not. Without it the melee takes 68% longer.
import { Ground, Shadows } from "../generated/layout";
import {
  add,
  and,
  andNot,
  below,
  choose,
  clamp,
  cross,
  max,
  min,
  mul,
  splat,
  splatInts,
  squared,
  sub,
  swapNeighbours,
} from "../math/lanes";
import { packedColumn, packedRow } from "./cells";
import { CELL_EPSILON, isSet } from "./strips";

/** How far a run is followed each way from the cell that was hit. */
const REACH = 15;

/** More than rounding can take from the product of two offsets, as a share of their squares. */
const AREA_EPSILON: f32 = 1e-6;

export const RUN_ROW: u32 = 13;
export const RUN_LENGTH: u32 = 2 * RUN_ROW;
export const RUN_PLACE: u32 = (1 << RUN_ROW) - 1;

/**
 * A run is its first cell (13 bits each of column and row, from -1), 5 bits of length less one, and a bit for "upright".
 * So the run 0 is the cell beyond the map's corner, which hides nothing.
 */
function packRun(column: i32, row: i32, length: i32, upright: bool): u32 {
  return <u32>((column + 1) | ((row + 1) << RUN_ROW) | ((length - 1) << RUN_LENGTH) | ((<i32>upright) << 31));
}

function wallsFrom(ground: Ground, column: i32, row: i32, stepX: i32, stepY: i32): i32 {
  let count = 0;
  while (count < REACH) {
    column += stepX;
    row += stepY;
    if (<u32>column >= <u32>ground.columns || <u32>row >= <u32>ground.rows) break;
    if (!isSet(ground, ground.opaque.at, column, row)) break;
    count++;
  }
  return count;
}

/** The run through a blocking cell that lies most across the direction (dx, dy). */
export function occluderOf(ground: Ground, cell: i32, dx: f32, dy: f32): u32 {
  const column = packedColumn(cell);
  const row = packedRow(cell);
  const left = wallsFrom(ground, column, row, -1, 0);
  const width = left + 1 + wallsFrom(ground, column, row, 1, 0);
  const up = wallsFrom(ground, column, row, 0, -1);
  const height = up + 1 + wallsFrom(ground, column, row, 0, 1);
  return <f32>(height - 1) * abs<f32>(dx) > <f32>(width - 1) * abs<f32>(dy)
    ? packRun(column, row - up, height, true)
    : packRun(column - left, row, width, false);
}

/**
 * Writes to `shadows` the shadows of two runs as seen from a point, which `x` and `y` hold in all lanes. A shadow is the
 * wedge between a run's outermost corners, beyond the line that joins them. Each run has two lanes, a corner in each.
 */
export function projectOccluders(ground: Ground, run: u32, otherRun: u32, x: v128, y: v128, shadows: Shadows): void {
  const runs = i32x4(run, run, otherRun, otherRun);
  const isUpright = i32x4.shr_s(runs, 31);
  const extra = f32x4.convert_i32x4_s(and(i32x4.shr_u(runs, RUN_LENGTH), splatInts(31)));
  const size = splat(<f32>ground.cellSize);
  const column = f32x4.convert_i32x4_s(and(runs, splatInts(RUN_PLACE)));
  const row = f32x4.convert_i32x4_s(and(i32x4.shr_u(runs, RUN_ROW), splatInts(RUN_PLACE)));
  const left = sub(mul(sub(column, splat(1 - CELL_EPSILON)), size), x);
  const top = sub(mul(sub(row, splat(1 - CELL_EPSILON)), size), y);
  const right = sub(mul(sub(add(column, andNot(extra, isUpright)), splat(CELL_EPSILON)), size), x);
  const bottom = sub(mul(sub(add(row, and(extra, isUpright)), splat(CELL_EPSILON)), size), y);

  // The second corner is the one at the greater angle.
  const isSecond = i32x4(0, -1, 0, -1);
  const nearX = clamp(splat(0), left, right);
  const nearY = clamp(splat(0), top, bottom);
  const endX = choose(v128.xor(below(splat(0), nearY), isSecond), right, left);
  const endY = choose(v128.xor(below(splat(0), nearX), isSecond), top, bottom);
  const cornerX = choose(f32x4.eq(nearY, splat(0)), nearX, endX);
  const cornerY = choose(f32x4.eq(nearX, splat(0)), nearY, endY);
  const area = cross(cornerX, cornerY, swapNeighbours(cornerX), swapNeighbours(cornerY));
  const lengths = squared(cornerX, cornerY);
  shadows.cornerX.setLanes(0, cornerX);
  shadows.cornerY.setLanes(0, cornerY);
  shadows.area.setLanes(0, add(area, mul(add(lengths, swapNeighbours(lengths)), splat(AREA_EPSILON))));
}

/**
 * How deep points at (dx, dy) from the observer lie in the shadows that `projectOccluders` wrote; outside them, 0 or less. The
 * line to a point misses the run's corners by at least that depth over its length.
 */
export function depthInShadows(shadows: Shadows, dx: v128, dy: v128): v128 {
  const xs = shadows.cornerX;
  const ys = shadows.cornerY;
  const first = inline.always(
    depthIn(xs.splat(0), ys.splat(0), xs.splat(1), ys.splat(1), shadows.area.splat(0), dx, dy),
  );
  const second = inline.always(
    depthIn(xs.splat(2), ys.splat(2), xs.splat(3), ys.splat(3), shadows.area.splat(2), dx, dy),
  );
  return max(first, second);
}

/** The least of how far a point is past the corner `a`, short of the corner `b`, and beyond the line between them. */
function depthIn(ax: v128, ay: v128, bx: v128, by: v128, area: v128, dx: v128, dy: v128): v128 {
  const pastA = cross(ax, ay, dx, dy);
  const shortOfB = cross(dx, dy, bx, by);
  return min(min(pastA, shortOfB), sub(add(pastA, shortOfB), area));
}
