// A tank that faces a wall may have dozens of enemies behind it. It remembers the straight run of wall that last hid
// one, and rules out all those in its shade at once, with no rays. A shade is only ever a shortcut: it rules out
// nothing that a ray would not.
import { Ground } from "../generated/layout";
import { add, all, atMost, both, cross, dot, lane0, lane1, lane2, lane3, magnitude, mul, sub } from "../math/lanes";
import { packedColumn, packedRow } from "./cells";
import { isSet, SLACK } from "./strips";

/** How far a run is followed each way from the cell that was hit. */
const REACH = 15;

/** A run is its first cell (13 bits each of column and row, from -1), 5 bits of length and a bit for "upright". */
function packRun(column: i32, row: i32, length: i32, upright: bool): u32 {
  return <u32>((column + 1) | ((row + 1) << 13) | (length << 26) | ((<i32>upright) << 31));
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
export function shadeOf(ground: Ground, cell: i32, dx: f32, dy: f32): u32 {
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

/** A run's middle as seen from (x, y), and its half width and height less a safe margin. The run 0 is off the map. */
export function shadeBox(ground: Ground, shade: u32, x: f32, y: f32): v128 {
  const length = <i32>((shade >> 26) & 31);
  const width = select<i32>(1, length, <i32>shade < 0);
  const height = select<i32>(length, 1, <i32>shade < 0);
  const column = <i32>(shade & 8191) - 1;
  const row = <i32>((shade >> 13) & 8191) - 1;
  const halfCells = f32x4.convert_i32x4_s(i32x4(column * 2 + width, row * 2 + height, width, height));
  const size = <f32>ground.cellSize;
  return sub(mul(halfCells, all(size * 0.5)), f32x4(x, y, SLACK * size, SLACK * size));
}

/** The lanes whose segments from the origin by (dx, dy) surely cross a `shadeBox`. */
export function inShade(box: v128, dx: v128, dy: v128): v128 {
  const middleX = lane0(box);
  const middleY = lane1(box);
  const halfX = lane2(box);
  const halfY = lane3(box);

  // No axis separates them: not x, not y, and not the segment's normal.
  const midwayX = mul(dx, all(0.5));
  const midwayY = mul(dy, all(0.5));
  const alongX = atMost(magnitude(sub(middleX, midwayX)), add(halfX, magnitude(midwayX)));
  const alongY = atMost(magnitude(sub(middleY, midwayY)), add(halfY, magnitude(midwayY)));
  const across = atMost(magnitude(cross(middleX, middleY, dx, dy)), dot(halfX, halfY, magnitude(dy), magnitude(dx)));
  return both(both(alongX, alongY), across);
}
