// Points, cells and their neighbours.
import { Ground } from "../generated/layout";
import { clamp } from "../math/geometry";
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

export function columnAt(ground: Ground, x: f32): i32 {
  return clamp<i32>(<i32>(x * ground.perCell), 0, ground.columns - 1);
}

export function rowAt(ground: Ground, y: f32): i32 {
  return clamp<i32>(<i32>(y * ground.perCell), 0, ground.rows - 1);
}

export function cellAt(ground: Ground, x: f32, y: f32): i32 {
  return rowAt(ground, y) * ground.columns + columnAt(ground, x);
}

/** The middle of a column or row, in world units. */
export function middleOf(ground: Ground, index: i32): f32 {
  return <f32>((<f64>index + 0.5) * ground.cellSize);
}

export function stopsTanks(ground: Ground, column: i32, row: i32): bool {
  return isSet(ground, ground.solid.at, column, row);
}

export function heightAt(ground: Ground, x: f32, y: f32): f32 {
  return ground.heights.count > 0 ? ground.heights.at[cellAt(ground, x, y)] : 0;
}

/** Which way is away from the blocked neighbours in `around`; 0 where they balance. */
export function awayX(around: u32): f32 {
  const left = popcnt(around & (Side.upLeft | Side.left | Side.downLeft));
  return <f32>(<i32>left - <i32>popcnt(around & (Side.upRight | Side.right | Side.downRight)));
}

export function awayY(around: u32): f32 {
  const up = popcnt(around & (Side.upLeft | Side.up | Side.upRight));
  return <f32>(<i32>up - <i32>popcnt(around & (Side.downLeft | Side.down | Side.downRight)));
}
