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

/** For each set of lanes, its size in four bits. */
const SIZES: u64 = 0x4332322132212110;

/** Appends `first + lane` for each true lane to a list of that length, and gives the new length. It writes four rows. */
export function listLanes(list: Column<i32>, length: i32, first: i32, mask: v128): i32 {
  const bits = bitsOf(mask);
  list.setLanes(length, i32x4.add(v128.load(<usize>(bits << 4), MEMBERS), i32x4.splat(first)));
  return length + <i32>((SIZES >> <u64>(bits << 2)) & 7);
}

/** As `listLanes`, for any values. */
export function listValues<T>(list: Column<T>, length: i32, values: v128, mask: v128): i32 {
  const bits = bitsOf(mask);
  const bytes = i32x4.add(
    i32x4.mul(v128.load(<usize>(bits << 4), MEMBERS), i32x4.splat(0x04040404)),
    i32x4.splat(0x03020100),
  );
  list.setLanes(length, i8x16.swizzle(values, bytes));
  return length + <i32>((SIZES >> <u64>(bits << 2)) & 7);
}
