// The living tanks and the missiles as texels. A cell here is the square between the middles of four texels. Each team has
// a vector in each cell, with its tanks' weights in the four corners, so a tank is one addition. Against adding its colour
// to four texels, that takes 40% off a far frame of a million.
import { enter, scratchOf } from "../core/enter";
import { parallel } from "../core/parallel";
import { Battle, Grid, Raster, ThreadScratch } from "../generated/layout";
import {
  add,
  and,
  bitsOf,
  dot,
  firstLanes,
  highHalves,
  highPairs,
  lane0,
  lane1,
  lane2,
  lane3,
  lowHalves,
  lowPairs,
  mul,
  splat,
  splatInts,
  sub,
  toInts,
} from "../math/lanes";
import { binColumn, binRow, runEnd, runStart, teamsOf } from "../spatial/grid";
import { teamsIn } from "../spatial/tiles";
import { BAND_ROWS, bandsOf, colorOf, inTexels, isBetween, levelOf, paintTexels } from "./rasters";

const JOB_MISSILES = 4096;
const CELL_BYTES = 16;

function rowBytes(forces: Raster): i32 {
  return CELL_BYTES * (forces.columns + 1);
}

/** Of one team's cells in a band. */
function teamBytes(forces: Raster): i32 {
  return (BAND_ROWS + 1) * rowBytes(forces);
}

/** Fills `forces`, whose columns are a multiple of four, and `fire`. */
export function mapForces(battle: Battle): void {
  enter(battle);
  const forces = battle.pictures.forces;
  forces.resize(forces.columns * forces.rows);
  battle.pictures.fire.resize(forces.count);
  for (let thread = 0; thread < battle.threads.count; thread++)
    scratchOf(battle, thread).corners.resize((battle.teams.count * teamBytes(forces)) / 4);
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

/** It leaves the thread's cells empty again. */
function mapBand(battle: Battle, band: i32, scratch: ThreadScratch): void {
  const forces = battle.pictures.forces;
  const top = band * BAND_ROWS;
  const bottom = min<i32>(top + BAND_ROWS, forces.rows);
  const cells = scratch.corners.at.address(0);
  const teams = battle.tanks.living > 0 ? spreadBand(battle, cells, top, bottom) : 0;
  for (let row = top; row < bottom; row++)
    paintRow(forces, row, cells + <usize>((row - top) * rowBytes(forces)), teams);
  for (let left = teams; left !== 0; left &= left - 1) {
    const own = cells + <usize>(ctz(left) * teamBytes(forces));
    for (let at = own, end = own + <usize>teamBytes(forces); at < end; at += CELL_BYTES) v128.store(at, splat(0));
  }

  const fire = battle.pictures.fire;
  const perFull = splat(1 / forces.full);
  for (let texel = top * forces.columns; texel < bottom * forces.columns; texel += 4) {
    fire.level.setLanes(texel, toInts(levelOf(f32x4.convert_i32x4_s(fire.missiles.lanes(texel)), perFull)));
    fire.missiles.setLanes(texel, splatInts(0));
  }
}

/** The neighbour grid has the living tanks row by row, so a band reads only its own. It gives a bit for each team there. */
function spreadBand(battle: Battle, cells: usize, top: i32, bottom: i32): i32 {
  const forces = battle.pictures.forces;
  const grid = battle.tankGrid;
  const texel: f32 = 1 / forces.perTexel;
  const left = binColumn(grid, forces.left - texel);
  const right = binColumn(grid, forces.left + <f32>(forces.columns + 1) * texel);
  const firstRow = binRow(grid, forces.top + (<f32>top - 0.51) * texel);
  const lastRow = binRow(grid, forces.top + (<f32>bottom + 0.51) * texel);
  for (let row = firstRow; row <= lastRow; row++)
    spreadRun(forces, grid, runStart(grid, row, left), runEnd(grid, row, right), cells, top, bottom);
  return <i32>teamsIn(grid, left, right, firstRow, lastRow);
}

function spreadRun(forces: Raster, grid: Grid, first: i32, end: i32, cells: usize, top: i32, bottom: i32): void {
  const perTexel = splat(forces.perTexel);
  const originX = splat(forces.left);
  const originY = splat(forces.top);
  const columns = forces.columns + 1;
  const perTeam = splat(<f32>((BAND_ROWS + 1) * columns));
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  for (let entry = first; entry < end; entry += 4) {
    const across = add(mul(sub(entryX.lanes(entry), originX), perTexel), splat(0.5));
    const down = add(mul(sub(entryY.lanes(entry), originY), perTexel), splat(<f32>0.5 - <f32>top));
    const isInside = and(
      and(isBetween(across, 0, columns), isBetween(down, 0, bottom - top + 1)),
      firstLanes(end - entry),
    );
    const column = f32x4.floor(across);
    const row = f32x4.floor(down);
    const team = f32x4.convert_i32x4_s(teamsOf(tags.lanes(entry)));
    const cell = toInts(add(dot(row, team, splat(<f32>columns), perTeam), column));
    // The lanes that are outside add nothing to the first cell.
    const at = i32x4.add(i32x4.shl(and(cell, isInside), 4), splatInts(<i32>cells));
    const right = sub(across, column);
    const lower = and(sub(down, row), isInside);
    const upper = and(sub(splat(1), lower), isInside);
    const upperRight = mul(upper, right);
    const lowerRight = mul(lower, right);
    inline.always(addToCells(at, sub(upper, upperRight), upperRight, sub(lower, lowerRight), lowerRight));
  }
}

function addToCells(at: v128, a: v128, b: v128, c: v128, d: v128): void {
  addToCell(i32x4.extract_lane(at, 0), lowHalves(lowPairs(a, b), lowPairs(c, d)));
  addToCell(i32x4.extract_lane(at, 1), highHalves(lowPairs(a, b), lowPairs(c, d)));
  addToCell(i32x4.extract_lane(at, 2), lowHalves(highPairs(a, b), highPairs(c, d)));
  addToCell(i32x4.extract_lane(at, 3), highHalves(highPairs(a, b), highPairs(c, d)));
}

function addToCell(at: usize, corners: v128): void {
  v128.store(at, add(v128.load(at), corners));
}

/** `cells` are the first team's, just above the row. */
function paintRow(forces: Raster, row: i32, cells: usize, teams: i32): void {
  const perFull = splat(1 / forces.full);
  const perRow = <usize>rowBytes(forces);
  const perTeam = teamBytes(forces);
  const colors = forces.color;
  for (
    let texel = row * forces.columns, end = texel + forces.columns;
    texel < end;
    texel += 4, cells += 4 * CELL_BYTES
  ) {
    let a = splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let left = teams; left !== 0; left &= left - 1) {
      const above = cells + <usize>(ctz(left) * perTeam);
      const tanks = inline.always(tanksIn(above, above + perRow));
      const color = colorOf(forces, ctz(left));
      a = add(a, mul(color, lane0(tanks)));
      b = add(b, mul(color, lane1(tanks)));
      c = add(c, mul(color, lane2(tanks)));
      d = add(d, mul(color, lane3(tanks)));
    }
    colors.setVector(texel, inline.always(paintTexels(a, b, c, d, perFull)));
  }
}

/** Of four texels, from the five cells above them and the five under. */
function tanksIn(above: usize, under: usize): v128 {
  const first = sidesOf(above, under);
  const second = sidesOf(above + 2 * CELL_BYTES, under + 2 * CELL_BYTES);
  const last = add(v128.load64_zero(above, 4 * CELL_BYTES + 8), v128.load64_zero(under, 4 * CELL_BYTES));
  const lefts = v128.shuffle<f32>(v128.shuffle<f32>(first, second, 0, 2, 4, 6), last, 1, 2, 3, 4);
  return add(v128.shuffle<f32>(first, second, 1, 3, 5, 7), lefts);
}

/** What two columns of cells give to the texels on their left and right. */
function sidesOf(above: usize, under: usize): v128 {
  const lower = highHalves(v128.load(above), v128.load(above, CELL_BYTES));
  return add(lower, lowHalves(v128.load(under), v128.load(under, CELL_BYTES)));
}
