// Builds the map's bitmaps from its cells, and keeps them up as the ground changes.
import { parallel } from "../core/parallel";
import { Battle, Cell, Ground, PATCH, ThreadScratch } from "../generated/layout";
import { and, or } from "../math/lanes";
import { Side } from "./cells";
import { noteWallsOpened } from "./invalidation";
import { MAX_SPAN, stripCount, unset, wordIndex } from "./strips";

/** Rows a job: a cache line's worth of each strip. */
const BAND = 16;

export function prepareGround(battle: Battle): void {
  const ground = battle.ground;
  ground.perCell = <f32>(1 / ground.cellSize);
  ground.stripRows = ground.rows + 2;
  // Four rays read as many rows as the tallest of them needs, so the last strip has a margin.
  const words = stripCount(ground) * ground.stripRows + <i32>MAX_SPAN;
  ground.opaque.resize(words);
  ground.solid.resize(words);
  ground.opaque.at.fillBytes(0xff, 0, words);
  ground.solid.at.fillBytes(0xff, 0, words);
  ground.around.resize(ground.columns * ground.rows);
  ground.changedAt.resize(patchesOver(ground.columns) * patchesOver(ground.rows));

  const bands = (ground.rows + BAND - 1) / BAND;
  parallel(battle, bands, fillStrips);
  parallel(battle, bands, fillAround);
}

function fillStrips(battle: Battle, band: i32, _scratch: ThreadScratch): void {
  const ground = battle.ground;
  const columns = ground.columns;
  for (let row = band * BAND; row < min((band + 1) * BAND, ground.rows); row++) {
    // A window of bits slides along the row from its right end, eight cells at a time.
    let opaque: u64 = u64.MAX_VALUE;
    let solid: u64 = u64.MAX_VALUE;
    for (let strip = stripCount(ground) - 1; strip >= 0; strip--) {
      const inside = min(max(columns - 8 * strip, 0), 8);
      const outside = <u64>((0xff << inside) & 0xff);
      const cells = v128.load64_zero(ground.cells.at.address(row * columns + min(8 * strip, columns)));
      const isOpaque = v128.or(isCell(cells, Cell.wall), isCell(cells, Cell.building));
      const solidBits = <u64>i8x16.bitmask(v128.or(isOpaque, isCell(cells, Cell.water)));
      if (solidBits & ~outside) ground.hasObstacles = 1;
      opaque = (opaque << 8) | <u64>i8x16.bitmask(isOpaque) | outside;
      solid = (solid << 8) | solidBits | outside;

      // A strip's first bit is the cell before these eight.
      const before = strip > 0 && 8 * strip <= columns ? ground.cells.at[row * columns + 8 * strip - 1] : Cell.wall;
      const opaqueBefore = before === Cell.wall || before === Cell.building;
      const word = wordIndex(ground, strip, row);
      ground.opaque.at[word] = ((<u32>opaque) << 1) | <u32>opaqueBefore;
      ground.solid.at[word] = ((<u32>solid) << 1) | <u32>(opaqueBefore || before === Cell.water);
    }
  }
}

function isCell(cells: v128, kind: u8): v128 {
  return i8x16.eq(cells, i8x16.splat(kind));
}

function fillAround(battle: Battle, band: i32, _scratch: ThreadScratch): void {
  const ground = battle.ground;
  for (let row = band * BAND; row < min((band + 1) * BAND, ground.rows); row++) {
    for (let column = 0; column < ground.columns; column += 8) inline.always(noteAround(ground, column >> 3, row));
  }
}

/** For the eight cells of a row that a strip begins with, one in each lane. */
function noteAround(ground: Ground, strip: i32, row: i32): void {
  const solid = ground.solid.at;
  const word = wordIndex(ground, strip, row);
  const up = windowsOf(solid[word - 1]);
  const level = windowsOf(solid[word]);
  const down = windowsOf(solid[word + 1]);
  const lefts = or(sideOf(up, 0, Side.upLeft), or(sideOf(level, 0, Side.left), sideOf(down, 0, Side.downLeft)));
  const middles = or(sideOf(up, 1, Side.up), sideOf(down, 1, Side.down));
  const rights = or(sideOf(up, 2, Side.upRight), or(sideOf(level, 2, Side.right), sideOf(down, 2, Side.downRight)));
  const sides = or(lefts, or(middles, rights));
  const bytes = i64x2.extract_lane(i8x16.narrow_i16x8_u(sides, sides), 0);
  const to = ground.around.at.address(row * ground.columns + 8 * strip);
  const cells = ground.columns - 8 * strip;
  if (cells >= 8) store<i64>(to, bytes);
  else for (let cell = 0; cell < cells; cell++) store<u8>(to + <usize>cell, <u8>(bytes >> <i64>(8 * cell)));
}

/** The word shifted by each lane's number, which leaves that cell's left neighbour in the lowest bit. */
function windowsOf(word: u32): v128 {
  return i16x8.shr_u(i16x8.mul(i16x8.splat(<i16>word), i16x8(128, 64, 32, 16, 8, 4, 2, 1)), 7);
}

function sideOf(windows: v128, across: i32, side: u32): v128 {
  return i16x8.shl(and(i16x8.shr_u(windows, across), i16x8.splat(1)), ctz(side));
}

/** Opens a rectangle of cells, given by its first and last columns and rows, to sight and to hulls. */
export function openCells(ground: Ground, left: i32, right: i32, top: i32, bottom: i32): void {
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      unset(ground, ground.opaque.at, column, row);
      unset(ground, ground.solid.at, column, row);
    }
  }
  for (let row = max(top - 1, 0); row <= min(bottom + 1, ground.rows - 1); row++) {
    for (let strip = max(left - 1, 0) >> 3; strip <= min(right + 1, ground.columns - 1) >> 3; strip++)
      noteAround(ground, strip, row);
  }
  noteWallsOpened(ground);
}

function patchesOver(cells: i32): i32 {
  return (cells + PATCH - 1) / PATCH;
}

/** Notes for renderers that a cell looks different after this tick. */
export function noteChange(battle: Battle, column: i32, row: i32): void {
  const ground = battle.ground;
  ground.changedAt.at[(row / PATCH) * patchesOver(ground.columns) + column / PATCH] = battle.tick + 1;
}
