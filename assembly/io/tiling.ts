// Lists the units that a frame is to have, in tile order, by a counting sort. Each thread takes slices of the table, and
// a tile's units keep their order, so that wrecks that overlap do not change places from frame to frame.
import { blocksOf, parallel } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, BLOCK, Sprites, ThreadScratch, Units, WeaponTraits } from "../generated/layout";
import {
  and,
  any,
  below,
  bitsOf,
  clamp,
  div,
  equalInts,
  firstLanes,
  min,
  or,
  splat,
  splatInts,
  wholeParts,
} from "../math/lanes";

/** Each slice has a tally for every tile, so there are few. */
const MOST_SLICES = 32;
const SLICE_BLOCKS = 16;
const JOB_TILES = 256;

/** Fills `row` and `tileStart`. */
export function listByTile(battle: Battle): void {
  const sprites = battle.pictures.sprites;
  const tiles = tileCount(sprites);
  const mayHaveAny = sprites.left < sprites.right || (sprites.areMissiles !== 0 && battle.buildings.count > 0);
  const slices = mayHaveAny ? min((blocksOf(unitsOf(battle).count) + SLICE_BLOCKS - 1) / SLICE_BLOCKS, MOST_SLICES) : 0;
  sprites.slices = slices;
  // The tracked units are one more slice.
  sprites.tallies.resize((slices + 1) * strideOf(sprites));
  sprites.tileStart.resize(tiles + 1);
  findTracked(battle);

  parallel(battle, slices + 1, (battle: Battle, slice: i32, _scratch: ThreadScratch): void => {
    const sprites = battle.pictures.sprites;
    sprites.tallies.at.fillBytes(0, slice * strideOf(sprites), (slice + 1) * strideOf(sprites));
    visitSlice(battle, slice, false);
  });
  parallel(battle, (tiles + JOB_TILES - 1) / JOB_TILES, sumSlices);
  const starts = sprites.tileStart.at;
  let total = 0;
  for (let tile = 0; tile < tiles; tile++) {
    const size = starts[tile];
    starts[tile] = total;
    total += size;
  }
  starts[tiles] = total;
  sprites.resize(total);
  parallel(battle, slices + 1, (battle: Battle, slice: i32, _scratch: ThreadScratch): void => {
    visitSlice(battle, slice, true);
  });
  // The last vector's spare lanes are packed too, so they must name some row.
  sprites.row.setLanes(total, splatInts(0));
}

function unitsOf(battle: Battle): Units {
  return battle.pictures.sprites.areMissiles ? battle.missiles.base : battle.tanks.base;
}

function tileCount(sprites: Sprites): i32 {
  return sprites.tileColumns * sprites.tileRows;
}

/** From one slice's tallies to the next: whole cache lines. */
function strideOf(sprites: Sprites): i32 {
  return (tileCount(sprites) + 15) & ~15;
}

/** Turns the tracked ids into rows, or -1. */
function findTracked(battle: Battle): void {
  const sprites = battle.pictures.sprites;
  for (let index = 0; index < sprites.tracked.count; index++) {
    const id = sprites.tracked.at[index];
    if (sprites.areMissiles) sprites.tracked.at[index] = rowOfMissile(battle, id);
    else sprites.tracked.at[index] = <u32>id < <u32>battle.tanks.count ? battle.roster.slot[id] : -1;
  }
}

function rowOfMissile(battle: Battle, id: i32): i32 {
  const missiles = battle.missiles;
  for (let row = 0; row < missiles.count; row += 4) {
    const found = bitsOf(equalInts(missiles.id.lanes(row), id));
    if (found !== 0 && row + ctz(found) < missiles.count) return row + ctz(found);
  }
  return -1;
}

/** Tallies a slice's wanted units or, once the tallies are summed, puts them in their places. */
function visitSlice(battle: Battle, slice: i32, places: bool): void {
  const sprites = battle.pictures.sprites;
  if (slice < sprites.slices) {
    const count = unitsOf(battle).count;
    const rows = ((blocksOf(count) + sprites.slices - 1) / sprites.slices) * BLOCK;
    visitRows(battle, slice, slice * rows, min((slice + 1) * rows, count), splatInts(0), places);
    return;
  }
  for (let index = 0; index < sprites.tracked.count; index++) {
    const row = sprites.tracked.at[index];
    if (row >= 0) visitRows(battle, slice, row, row + 1, splatInts(-1), places);
  }
}

/** With the mask `inverts`, it visits those that are not wanted for their place or kind. */
function visitRows(battle: Battle, slice: i32, first: i32, end: i32, inverts: v128, places: bool): void {
  const sprites = battle.pictures.sprites;
  const units = unitsOf(battle);
  const xs = units.x;
  const ys = units.y;
  const size = splat(sprites.tileSize);
  const lastColumn = splat(<f32>(sprites.tileColumns - 1));
  const lastRow = splat(<f32>(sprites.tileRows - 1));
  const tallies = slice * strideOf(sprites);
  // Most tanks are far above or below a close view, and are passed over first.
  const mayPass = !sprites.areMissiles && !any(inverts);
  const above = splat(<f32>sprites.top * sprites.tileSize - 1);
  const under = splat(<f32>sprites.bottom * sprites.tileSize + 1);
  for (let row = first; row < end; row += 4) {
    if (mayPass && !any(and(below(above, ys.lanes(row)), below(ys.lanes(row), under)))) continue;
    const column = wholeParts(clamp(div(xs.lanes(row), size), splat(0), lastColumn));
    const line = wholeParts(clamp(div(ys.lanes(row), size), splat(0), lastRow));
    let isWanted = and(isWithin(column, sprites.left, sprites.right), isWithin(line, sprites.top, sprites.bottom));
    // What buildings fire is few, and worth seeing from any distance.
    if (sprites.areMissiles) {
      isWanted = or(isWanted, v128.not(WeaponTraits.isCarriedByTanksLanes(battle.missiles.kind.lanes(row))));
    }
    const bits = bitsOf(and(v128.xor(isWanted, inverts), firstLanes(end - row)));
    if (bits === 0) continue;
    const tiles = i32x4.add(i32x4.mul(line, splatInts(sprites.tileColumns)), column);
    const tile = i32x4.extract_lane(tiles, 0);
    // Storage is nearly in map order, so four neighbours mostly share a tile.
    if (bits === 15 && i32x4.all_true(equalInts(tiles, tile))) {
      const place = take(sprites.tallies.at, tallies + tile, 4);
      if (places)
        sprites.row.setLanes(sprites.tileStart.at[tile] + place, i32x4.add(splatInts(row), i32x4(0, 1, 2, 3)));
      continue;
    }
    if (bits & 1) visit(sprites, tallies, tile, row, places);
    if (bits & 2) visit(sprites, tallies, i32x4.extract_lane(tiles, 1), row + 1, places);
    if (bits & 4) visit(sprites, tallies, i32x4.extract_lane(tiles, 2), row + 2, places);
    if (bits & 8) visit(sprites, tallies, i32x4.extract_lane(tiles, 3), row + 3, places);
  }
}

function isWithin(values: v128, first: i32, end: i32): v128 {
  return and(i32x4.ge_s(values, splatInts(first)), i32x4.lt_s(values, splatInts(end)));
}

function take(tallies: Column<i32>, index: i32, count: i32): i32 {
  const before = tallies[index];
  tallies[index] = before + count;
  return before;
}

function visit(sprites: Sprites, tallies: i32, tile: i32, row: i32, places: bool): void {
  const place = take(sprites.tallies.at, tallies + tile, 1);
  if (places) sprites.row[sprites.tileStart.at[tile] + place] = row;
}

/** Leaves in each tally the sum of those of the slices before it, and each tile's size in `tileStart`. */
function sumSlices(battle: Battle, job: i32, _scratch: ThreadScratch): void {
  const sprites = battle.pictures.sprites;
  const tallies = sprites.tallies.at;
  const stride = strideOf(sprites);
  for (let tile = job * JOB_TILES, end = min(tile + JOB_TILES, tileCount(sprites)); tile < end; tile += 4) {
    let sums = splatInts(0);
    for (let slice = 0; slice <= sprites.slices; slice++) {
      const own = tallies.lanes(slice * stride + tile);
      tallies.setLanes(slice * stride + tile, sums);
      sums = i32x4.add(sums, own);
    }
    sprites.tileStart.at.setLanes(tile, sums);
  }
}
