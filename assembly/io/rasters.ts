// The far view: tanks, missiles and wrecks as texels; src/engine/frame-types.ts describes the result. A tank is shared
// between the four texels round it (cloud in cell), so ranks make no moiré and an army glides from texel to texel.
import { enter } from "../core/enter";
import { parallel } from "../core/parallel";
import { Battle, MOST_TEAMS, Raster, TankState, ThreadScratch } from "../generated/layout";
import {
  add,
  and,
  atMost,
  below,
  bitsOf,
  div,
  firstLanes,
  lane0,
  lane1,
  lane2,
  lane3,
  max,
  min,
  mul,
  root,
  splat,
  splatInts,
  sub,
  toInts,
} from "../math/lanes";
import { binColumn, binRow, runEnd, runStart } from "../spatial/grid";

/** Rows of texels in one job. Its sums have one more row and column on each side, for what spills over. */
const BAND_ROWS = 12;
const JOB_MISSILES = 4096;
/** Bytes of sums for a texel, and of the palette for a team. */
const SUM = 16;

function bandsOf(raster: Raster): i32 {
  return (raster.rows + BAND_ROWS - 1) / BAND_ROWS;
}

/** Texels from one row of sums to the next. */
function strideOf(raster: Raster): i32 {
  return raster.columns + 2;
}

/** The living tanks and the missiles in `forces`, whose columns are a multiple of four. */
export function mapForces(battle: Battle): void {
  enter(battle);
  const forces = battle.pictures.forces;
  forces.resize(forces.columns * forces.rows);
  forces.sums.resize(4 * bandsOf(forces) * (BAND_ROWS + 2) * strideOf(forces));
  battle.pictures.fire.resize(forces.count);
  parallel(battle, (battle.missiles.count + JOB_MISSILES - 1) / JOB_MISSILES, countMissiles);
  parallel(battle, bandsOf(forces), mapBand);
}

function countMissiles(battle: Battle, job: i32, _scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const forces = battle.pictures.forces;
  const counts = battle.pictures.fire.missiles;
  for (let row = job * JOB_MISSILES, end = min(row + JOB_MISSILES, missiles.count); row < end; row += 4) {
    const column = f32x4.floor(inTexels(forces, missiles.x.lanes(row), forces.left));
    const line = f32x4.floor(inTexels(forces, missiles.y.lanes(row), forces.top));
    const isInside = and(isBetween(column, 0, forces.columns), isBetween(line, 0, forces.rows));
    const bits = bitsOf(and(isInside, firstLanes(end - row)));
    const texels = toInts(add(mul(line, splat(<f32>forces.columns)), column));
    if (bits & 1) atomic.add<i32>(counts.address(i32x4.extract_lane(texels, 0)), 1);
    if (bits & 2) atomic.add<i32>(counts.address(i32x4.extract_lane(texels, 1)), 1);
    if (bits & 4) atomic.add<i32>(counts.address(i32x4.extract_lane(texels, 2)), 1);
    if (bits & 8) atomic.add<i32>(counts.address(i32x4.extract_lane(texels, 3)), 1);
  }
}

/** The neighbour grid has the living tanks row by row, so a band reads only those that are in it. */
function mapBand(battle: Battle, band: i32, _scratch: ThreadScratch): void {
  const forces = battle.pictures.forces;
  const grid = battle.tankGrid;
  const top = band * BAND_ROWS;
  const bottom = min(top + BAND_ROWS, forces.rows);
  const sums = forces.sums.at.address(4 * band * (BAND_ROWS + 2) * strideOf(forces));
  const bytes = <usize>(SUM * (BAND_ROWS + 2) * strideOf(forces));
  for (let at: usize = 0; at < bytes; at += SUM) v128.store(sums + at, splat(0));

  if (battle.tanks.living > 0) {
    const texel: f32 = 1 / forces.perTexel;
    const left = binColumn(grid, forces.left - texel);
    const right = binColumn(grid, forces.left + <f32>(forces.columns + 1) * texel);
    const lastRow = binRow(grid, forces.top + (<f32>bottom + 0.51) * texel);
    for (let row = binRow(grid, forces.top + (<f32>top - 0.51) * texel); row <= lastRow; row++) {
      for (let entry = runStart(grid, row, left), end = runEnd(grid, row, right); entry < end; entry += 4) {
        const teams = and(grid.tag.lanes(entry), splatInts(MOST_TEAMS - 1));
        const isListed = firstLanes(end - entry);
        inline.always(spread(forces, sums, top, bottom, grid.x.lanes(entry), grid.y.lanes(entry), teams, isListed));
      }
    }
  }
  paintRows(forces, sums, top, bottom);

  const fire = battle.pictures.fire;
  const perFull = splat(1 / forces.full);
  for (let texel = top * forces.columns; texel < bottom * forces.columns; texel += 4) {
    fire.level.setLanes(texel, toInts(levelOf(f32x4.convert_i32x4_s(fire.missiles.lanes(texel)), perFull)));
    fire.missiles.setLanes(texel, splatInts(0));
  }
}

function inTexels(raster: Raster, place: v128, origin: f32): v128 {
  return mul(sub(place, splat(origin)), splat(raster.perTexel));
}

function isBetween(value: v128, first: i32, end: i32): v128 {
  return and(atMost(splat(<f32>first), value), below(value, splat(<f32>end)));
}

/** Adds four tanks to the sums of the rows from `top` to `bottom`. */
function spread(
  raster: Raster,
  sums: usize,
  top: i32,
  bottom: i32,
  x: v128,
  y: v128,
  teams: v128,
  isListed: v128,
): void {
  // From the middle of the sums' first texel.
  const across = add(inTexels(raster, x, raster.left), splat(0.5));
  const down = add(inTexels(raster, y, raster.top), splat(<f32>0.5 - <f32>top));
  const isInside = and(isBetween(across, 0, raster.columns + 1), isBetween(down, 0, bottom - top + 1));
  const bits = bitsOf(and(isListed, isInside));
  if (bits === 0) return;
  const column = f32x4.floor(across);
  const row = f32x4.floor(down);
  const right = sub(across, column);
  const lower = sub(down, row);
  const stride = <usize>(SUM * strideOf(raster));
  const texels = toInts(add(mul(row, splat(<f32>strideOf(raster))), column));
  const at = i32x4.add(i32x4.shl(texels, 4), splatInts(<i32>sums));
  const colors = i32x4.add(i32x4.shl(teams, 4), splatInts(<i32>raster.palette.at.address(0)));
  if (bits & 1) share(i32x4.extract_lane(at, 0), stride, i32x4.extract_lane(colors, 0), lane0(right), lane0(lower));
  if (bits & 2) share(i32x4.extract_lane(at, 1), stride, i32x4.extract_lane(colors, 1), lane1(right), lane1(lower));
  if (bits & 4) share(i32x4.extract_lane(at, 2), stride, i32x4.extract_lane(colors, 2), lane2(right), lane2(lower));
  if (bits & 8) share(i32x4.extract_lane(at, 3), stride, i32x4.extract_lane(colors, 3), lane3(right), lane3(lower));
}

/** Shares the colour at one address between the sums at another and those to the right and below. */
function share(at: usize, stride: usize, color: usize, right: v128, lower: v128): void {
  const whole = v128.load(color);
  const under = mul(whole, lower);
  shareInRow(at, sub(whole, under), right);
  shareInRow(at + stride, under, right);
}

function shareInRow(at: usize, color: v128, right: v128): void {
  const next = mul(color, right);
  v128.store(at, add(v128.load(at), sub(color, next)));
  v128.store(at, add(v128.load(at, SUM), next), SUM);
}

/** From 0 to 255, as the root of how full a texel is, so that one tank among hundreds of empty cells still shows. */
function levelOf(count: v128, perFull: v128): v128 {
  return mul(root(min(mul(count, perFull), splat(1))), splat(255));
}

function paintRows(raster: Raster, sums: usize, top: i32, bottom: i32): void {
  const perFull = splat(1 / raster.full);
  const colors = raster.color;
  for (let row = top; row < bottom; row++) {
    let at = sums + <usize>(SUM * ((row - top + 1) * strideOf(raster) + 1));
    for (let texel = row * raster.columns, end = texel + raster.columns; texel < end; texel += 4, at += 4 * SUM) {
      const a = v128.load(at);
      const b = v128.load(at, SUM);
      const c = v128.load(at, 2 * SUM);
      const d = v128.load(at, 3 * SUM);
      const tanks = v128.shuffle<f32>(
        v128.shuffle<f32>(a, b, 3, 7, 3, 7),
        v128.shuffle<f32>(c, d, 3, 7, 3, 7),
        0,
        1,
        4,
        5,
      );
      const scale = div(levelOf(tanks, perFull), max(tanks, splat(1e-9)));
      const first = i16x8.narrow_i32x4_s(toInts(mul(a, lane0(scale))), toInts(mul(b, lane1(scale))));
      const second = i16x8.narrow_i32x4_s(toInts(mul(c, lane2(scale))), toInts(mul(d, lane3(scale))));
      colors.setVector(texel, i8x16.narrow_i16x8_u(first, second));
    }
  }
}

/** Starts `losses` afresh, in the shape that the host has given it. */
export function clearLosses(battle: Battle): void {
  enter(battle);
  const pictures = battle.pictures;
  const losses = pictures.losses;
  losses.resize(losses.columns * losses.rows);
  losses.color.fillBytes(0, 0, losses.count);
  losses.sums.resize(4 * (losses.rows + 2) * strideOf(losses));
  losses.sums.at.fillBytes(0, 0, losses.sums.count);
  pictures.isLost.at.fillBytes(0, 0, pictures.isLost.count);
  pictures.counted = 0;
}

/** Wrecks never move, so only the new ones are added. */
export function addLosses(battle: Battle): void {
  enter(battle);
  const pictures = battle.pictures;
  const tanks = battle.tanks;
  const losses = pictures.losses;
  pictures.isLost.resize(tanks.count);
  // New tanks change places with the dead.
  const end = pictures.counted === tanks.count ? pictures.settled : tanks.count;
  let hasNew = false;
  for (let first = 0; first < end; first += 16) {
    let bits = i8x16.bitmask(i8x16.eq(tanks.state.vector(first), i8x16.splat(TankState.dead)));
    for (bits &= (1 << min(end - first, 16)) - 1; bits !== 0; bits &= bits - 1) {
      const slot = first + ctz(bits);
      if (pictures.isLost.at[tanks.id[slot]]) continue;
      pictures.isLost.at[tanks.id[slot]] = 1;
      hasNew = true;
      const sums = losses.sums.at.address(0);
      spread(
        losses,
        sums,
        0,
        losses.rows,
        tanks.x.splat(slot),
        tanks.y.splat(slot),
        tanks.team.splat(slot),
        firstLanes(1),
      );
    }
  }
  pictures.settled = tanks.active;
  pictures.counted = tanks.count;
  if (hasNew) parallel(battle, bandsOf(losses), paintLosses);
}

function paintLosses(battle: Battle, band: i32, _scratch: ThreadScratch): void {
  const losses = battle.pictures.losses;
  const top = band * BAND_ROWS;
  paintRows(losses, losses.sums.at.address(4 * top * strideOf(losses)), top, min(top + BAND_ROWS, losses.rows));
}
