// One route's distances in one sector. They have 32 bits, and a flood only 16; but a path within a sector is short, so
// the flood can take them a level at a time, lowest first. One level nearly always covers them all.
import { Column } from "../core/table";
import { ThreadScratch } from "../generated/layout";
import { equalInts, or, reduceMinUnsigned, splatInts } from "../math/lanes";
import { flood, NO_WAY } from "./flood";
import { CELLS, DIAGONAL } from "./sectors";

/** Two of these still add up without overflow. */
export const UNREACHED: u32 = 0x7000_0000;

/** From within a level of this height, the longest path in a sector still ends short of NO_WAY. */
const LEVEL: u32 = NO_WAY - <u32>CELLS * DIAGONAL;

export function clearLevels(distances: Column<u32>): void {
  for (let place = 0; place < CELLS; place += 4) distances.setLanes(place, splatInts(UNREACHED));
}

/** Lowers each open cell's distance to the least that any path from another cell gives. */
export function floodLevels(distances: Column<u32>, scratch: ThreadScratch): void {
  const field = scratch.routes.flood.first;
  for (let base = leastFrom(distances, 0); base < UNREACHED; base = leastFrom(distances, base + LEVEL)) {
    for (let place = 0; place < CELLS; place += 8) {
      field.setVector(
        place,
        i16x8.narrow_i32x4_u(above(distances.lanes(place), base), above(distances.lanes(place + 4), base)),
      );
    }
    flood(field, scratch);
    for (let place = 0; place < CELLS; place += 4) {
      const heights = field.lanes(place);
      const found = or(i32x4.add(heights, splatInts(base)), equalInts(heights, NO_WAY));
      distances.setLanes(place, i32x4.min_u(distances.lanes(place), found));
    }
  }
}

/** Distances below the base wrap round, and so count as out of reach. */
function above(distances: v128, base: u32): v128 {
  return i32x4.min_u(i32x4.sub(distances, splatInts(base)), splatInts(NO_WAY));
}

/** The least distance that is at least `floor`; UNREACHED or more if there is none. */
function leastFrom(distances: Column<u32>, floor: u32): u32 {
  let least = splatInts(UNREACHED);
  for (let place = 0; place < CELLS; place += 4)
    least = i32x4.min_u(least, i32x4.sub(distances.lanes(place), splatInts(floor)));
  return reduceMinUnsigned(least) + floor;
}
