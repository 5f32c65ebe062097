// Work that only some units need is listed without branches, and done afterwards in a loop of its own.
import { bitsOf } from "../math/lanes";
import { Column } from "./table";

/** For each set of lanes, by its bits: its members, and then padding. */
// biome-ignore format: four sets a line
const MEMBERS = memory.data<i32>([
  0, 0, 0, 0,  0, 0, 0, 0,  1, 0, 0, 0,  0, 1, 0, 0,
  2, 0, 0, 0,  0, 2, 0, 0,  1, 2, 0, 0,  0, 1, 2, 0,
  3, 0, 0, 0,  0, 3, 0, 0,  1, 3, 0, 0,  0, 1, 3, 0,
  2, 3, 0, 0,  0, 2, 3, 0,  1, 2, 3, 0,  0, 1, 2, 3,
], 16);

/** The same as the four bytes of each lane. */
const A = 0x03020100;
const B = 0x07060504;
const C = 0x0b0a0908;
const D = 0x0f0e0d0c;
// biome-ignore format: four sets a line
const MEMBER_BYTES = memory.data<i32>([
  A, A, A, A,  A, A, A, A,  B, A, A, A,  A, B, A, A,
  C, A, A, A,  A, C, A, A,  B, C, A, A,  A, B, C, A,
  D, A, A, A,  A, D, A, A,  B, D, A, A,  A, B, D, A,
  C, D, A, A,  A, C, D, A,  B, C, D, A,  A, B, C, D,
], 16);

/** For each set of lanes, its size. On Arm, counting bits costs more than looking them up. */
const SIZES = memory.data<u8>([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);

/** Appends `first + lane` for each true lane to a list of that length, and gives the new length. It writes four rows. */
export function listLanes(list: Column<i32>, length: i32, first: i32, mask: v128): i32 {
  const bits = bitsOf(mask);
  list.setLanes(length, i32x4.add(v128.load(<usize>(bits << 4), MEMBERS), i32x4.splat(first)));
  return length + sizeOfLanes(bits);
}

/** The lanes that have a bit in `bits`, moved to the front. */
export function packLanes(values: v128, bits: i32): v128 {
  return i8x16.swizzle(values, v128.load(<usize>(bits << 4), MEMBER_BYTES));
}

export function sizeOfLanes(bits: i32): i32 {
  return load<u8>(<usize>bits, SIZES);
}

/** Fills the lanes past the end of a list with its last row. They then read and write just what that one does. */
export function padList(list: Column<i32>, length: i32): void {
  if (length > 0) list.setLanes(length, list.splat(length - 1));
}

/** As `listLanes`, for any values. */
export function listValues<T>(list: Column<T>, length: i32, values: v128, mask: v128): i32 {
  const bits = bitsOf(mask);
  list.setLanes(length, packLanes(values, bits));
  return length + sizeOfLanes(bits);
}
