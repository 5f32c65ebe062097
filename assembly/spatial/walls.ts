// Keeps hulls out of blocked cells. A hull is no wider than a cell, so only the eight cells round its centre matter.
import { Ground } from "../generated/layout";
import { cellAt, columnAt, rowAt, Side } from "./cells";

function keepBetween(value: f32, index: i32, size: f32, radius: f32, isLowBlocked: u32, isHighBlocked: u32): f32 {
  const low = <f32>index * size + radius;
  const high = <f32>(index + 1) * size - radius;
  if (isLowBlocked && value < low) return low;
  return isHighBlocked && value > high ? high : value;
}

/** Where a hull ends, in the first two lanes, when it moves by at most a cell from (x, y) toward (toX, toY). */
export function slide(ground: Ground, x: f32, y: f32, toX: f32, toY: f32, radius: f32): v128 {
  const size = <f32>ground.cellSize;
  const arounds = ground.around.at;

  // One axis at a time, so that the centre passes only from an open cell into the open one beside it.
  let around = <u32>arounds[cellAt(ground, x, y)];
  let column = columnAt(ground, x);
  let row = rowAt(ground, y);
  x = keepBetween(toX, column, size, radius, around & Side.left, around & Side.right);
  column += max(min(columnAt(ground, x) - column, 1), -1);
  around = arounds[row * ground.columns + column];
  y = keepBetween(toY, row, size, radius, around & Side.up, around & Side.down);
  row += max(min(rowAt(ground, y) - row, 1), -1);
  around = arounds[row * ground.columns + column];
  x = keepBetween(x, column, size, radius, around & Side.left, around & Side.right);
  y = keepBetween(y, row, size, radius, around & Side.up, around & Side.down);

  // Only the nearest corner of its cell can be inside the hull.
  const isRight = x > (<f32>column + 0.5) * size;
  const isDown = y > (<f32>row + 0.5) * size;
  const corner = Side.upLeft << (5 * <u32>isRight + 2 * <u32>isDown);
  if (around & corner) {
    const cornerX = <f32>(column + <i32>isRight) * size;
    const cornerY = <f32>(row + <i32>isDown) * size;
    const gapX = abs<f32>(x - cornerX) + <f32>1e-6;
    const gapY = abs<f32>(y - cornerY) + <f32>1e-6;
    const gapSquared = gapX * gapX + gapY * gapY;
    if (gapSquared < radius * radius) {
      const scale = radius / sqrt<f32>(gapSquared);
      x = cornerX + (isRight ? -gapX : gapX) * scale;
      y = cornerY + (isDown ? -gapY : gapY) * scale;
    }
  }
  return f32x4(x, y, 0, 0);
}
