// Points, cells and their neighbours.
import { Ground } from "../generated/layout";
import { add, and, clamp, fromDoubles, highDoubles, lowDoubles, mul, splat, splatInts, toInts } from "../math/lanes";
import { isSet } from "./strips";

/** The bits of `ground.around`: a column of three neighbours on the left, two in the middle, three on the right. */
export namespace Side {
  export const upLeft: u32 = 1;
  export const left: u32 = 2;
  export const downLeft: u32 = 4;
  export const up: u32 = 8;
  export const down: u32 = 16;
  export const upRight: u32 = 32;
  export const right: u32 = 64;
  export const downRight: u32 = 128;

  export const lefts: u32 = upLeft | left | downLeft;
  export const rights: u32 = upRight | right | downRight;
  export const ups: u32 = upLeft | up | upRight;
  export const downs: u32 = downLeft | down | downRight;
}

/** The offsets of the neighbour whose bit in `Side` is the `side`th. */
export function sideX(side: i32): i32 {
  return <i32>(side > 4) - <i32>(side < 3);
}

export function sideY(side: i32): i32 {
  return ((side + <i32>(side > 3)) % 3) - 1;
}

/** A column and row, either of which may be -1, in one positive number. */
export function packCell(column: i32, row: i32): i32 {
  return ((row + 1) << 16) | (column + 1);
}

export function packedColumn(cell: i32): i32 {
  return (cell & 0xffff) - 1;
}

export function packedRow(cell: i32): i32 {
  return (cell >> 16) - 1;
}

export function packedColumns(cells: v128): v128 {
  return i32x4.sub(and(cells, splatInts(0xffff)), splatInts(1));
}

export function packedRows(cells: v128): v128 {
  return i32x4.sub(i32x4.shr_s(cells, 16), splatInts(1));
}

export function columnAt(ground: Ground, x: f32): i32 {
  return clamp<i32>(<i32>(x * ground.perCell), 0, ground.columns - 1);
}

export function rowAt(ground: Ground, y: f32): i32 {
  return clamp<i32>(<i32>(y * ground.perCell), 0, ground.rows - 1);
}

/** As `columnAt` and `rowAt` for four coordinates, as floats. */
export function columnsAt(ground: Ground, x: v128): v128 {
  return clamp(f32x4.trunc(mul(x, splat(ground.perCell))), splat(0), splat(<f32>(ground.columns - 1)));
}

export function rowsAt(ground: Ground, y: v128): v128 {
  return clamp(f32x4.trunc(mul(y, splat(ground.perCell))), splat(0), splat(<f32>(ground.rows - 1)));
}

/** The blocked neighbours of the cells at those. */
export function aroundsOf(ground: Ground, columns: v128, rows: v128): v128 {
  return ground.around.at.gather(i32x4.add(i32x4.mul(toInts(rows), splatInts(ground.columns)), toInts(columns)));
}

export function cellAt(ground: Ground, x: f32, y: f32): i32 {
  return rowAt(ground, y) * ground.columns + columnAt(ground, x);
}

/** The middle of a column or row, in world units. */
export function middleOf(ground: Ground, index: i32): f32 {
  return <f32>((<f64>index + 0.5) * ground.cellSize);
}

export function middlesOf(ground: Ground, indices: v128): v128 {
  const middles = add(f32x4.convert_i32x4_s(indices), splat(0.5));
  const size = f64x2.splat(ground.cellSize);
  return fromDoubles(f64x2.mul(lowDoubles(middles), size), f64x2.mul(highDoubles(middles), size));
}

export function stopsTanks(ground: Ground, column: i32, row: i32): bool {
  return isSet(ground, ground.solid.at, column, row);
}

export function heightAt(ground: Ground, x: f32, y: f32): f32 {
  return ground.heights.count > 0 ? ground.heights.at[cellAt(ground, x, y)] : 0;
}

/** Which way is away from the blocked neighbours in `around`; 0 where they balance. */
export function awayX(around: u32): f32 {
  return <f32>(<i32>popcnt(around & Side.lefts) - <i32>popcnt(around & Side.rights));
}

export function awayY(around: u32): f32 {
  return <f32>(<i32>popcnt(around & Side.ups) - <i32>popcnt(around & Side.downs));
}

/** For four cells: their blocked neighbours on the left, on the right, above and below, counted in a byte each. */
export function countSides(around: v128): v128 {
  const sides = Side.lefts | (Side.rights << 8) | (Side.ups << 16) | (Side.downs << 24);
  return i8x16.popcnt(and(i32x4.mul(around, splatInts(0x01010101)), splatInts(sides)));
}

/** As `awayX` from those counts, and as `awayY` from their upper halves. */
export function awayBy(counts: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.sub(and(counts, splatInts(0xff)), and(i32x4.shr_u(counts, 8), splatInts(0xff))));
}

/** The blocked neighbours of the cell under a point. */
export function aroundAt(ground: Ground, x: f32, y: f32): u8 {
  return ground.around.at[cellAt(ground, x, y)];
}
