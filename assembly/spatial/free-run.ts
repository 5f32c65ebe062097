// How far it is from open ground to what stops a tank. Four rays walk from cell to cell in step, each
// across whichever side of its cell comes first (Amanatides and Woo), and the cell's `around` says if that side is closed.
import { Ground } from "../generated/layout";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  div,
  equalInts,
  first,
  magnitude,
  max,
  min,
  mul,
  or,
  splat,
  splatInts,
  sub,
} from "../math/lanes";
import { columnAt, rowAt, Side } from "./cells";

export function freeRun(ground: Ground, x: f32, y: f32, alongX: f32, alongY: f32, range: f32): f32 {
  return first(freeRuns(ground, x, y, splat(alongX), splat(alongY), range));
}

export function freeRuns(ground: Ground, x: f32, y: f32, alongX: v128, alongY: v128, range: f32): v128 {
  const around = ground.around.at;
  const size = splat(<f32>ground.cellSize);
  const column = columnAt(ground, x);
  const row = rowAt(ground, y);
  const isLeftward = below(alongX, splat(0));
  const isUpward = below(alongY, splat(0));
  const perX = div(splat(1), max(magnitude(alongX), splat(1e-12)));
  const perY = div(splat(1), max(magnitude(alongY), splat(1e-12)));
  const acrossColumn = mul(size, perX);
  const acrossRow = mul(size, perY);
  const nextColumn = or(isLeftward, splatInts(1));
  const nextRow = i32x4.mul(or(isUpward, splatInts(1)), splatInts(ground.columns));
  const sideX = choose(isLeftward, splatInts(Side.left), splatInts(Side.right));
  const sideY = choose(isUpward, splatInts(Side.up), splatInts(Side.down));
  const lastCell = splatInts(ground.around.count - 1);
  let toColumn = mul(gapToSide(column, isLeftward, size, x), perX);
  let toRow = mul(gapToSide(row, isUpward, size, y), perY);
  let cell = splatInts(row * ground.columns + column);
  let runs = splat(range);
  let distance: v128;
  do {
    // A ray that has been stopped walks on, so that no step waits for the load before it. It meets only farther sides.
    const crossesColumn = below(toColumn, toRow);
    const isOpen = equalInts(and(around.gather(i32x4.min_u(cell, lastCell)), choose(crossesColumn, sideX, sideY)), 0);
    distance = min(toColumn, toRow);
    runs = i32x4.min_u(runs, or(distance, isOpen));
    cell = i32x4.add(cell, choose(crossesColumn, nextColumn, nextRow));
    toColumn = add(toColumn, and(acrossColumn, crossesColumn));
    toRow = add(toRow, andNot(acrossRow, crossesColumn));
  } while (any(below(distance, runs)));
  return runs;
}

/** From a coordinate to the side of its column or row that a ray leaves by. */
function gapToSide(index: i32, isBackward: v128, size: v128, coordinate: f32): v128 {
  const side = f32x4.convert_i32x4_s(i32x4.add(splatInts(index + 1), isBackward));
  return magnitude(sub(mul(side, size), splat(coordinate)));
}
