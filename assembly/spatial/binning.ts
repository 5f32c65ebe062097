// Builds a neighbour grid by counting sort. Each thread owns bands of rows and, since units are stored nearly in map
// order, finds the units of a band in the few blocks whose boxes meet it.
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { VALIDATES } from "../core/validation";
import { Battle, BLOCK, Grid, ThreadScratch, Units } from "../generated/layout";
import {
  and,
  andNot,
  bitsOf,
  choose,
  equalInts,
  firstLanes,
  max,
  min,
  reduceMax,
  reduceMin,
  splat,
  splatInts,
} from "../math/lanes";
import { binColumns, binRow, binRows, NOWHERE, slotOf, tagOf, unitsOf } from "./grid";
import { buildTree } from "./quadtree";
import { TILE_COLUMNS, TILE_ROWS, tilesOf } from "./tiles";
import { validateGrid } from "./validate-searches";

/** Bins follow the density, so that a grid's cost follows its units and not the map. */
const BINS_PER_UNIT: f32 = 1.2;
/** A row costs a search far more than a column does, so bins are tall. At 3, with 1.75 bins a unit, the melee takes 4% longer. */
const ASPECT: f32 = 5;
/** Square bins are fewer by this share, as they are searched one by one and not row by row. */
const SQUARE_SHARE: f32 = 0.22;
const MIN_WIDTH: f32 = 0.5;
/** The most units to a square unit that finer bins are made for. */
const PACKED: f32 = 0.25;
/** Units may stand this many times as densely as they would if spread over their whole box, and get no finer bins. */
const LOOSE_CLUSTERING: f32 = 2;
/** Up to this many units share one bin, as reading them all is quicker than finding the right few. The small tasks gain 7%. */
const FEW = 16;
/** That bin is this much wider than their box, so that a search which goes by the size of bins takes them all at once. */
const SPARE_WIDTH: f32 = 16384;
const BANDS_PER_THREAD = 2;
const LEAST_BAND_BLOCKS = 8;

/** Indexes those of the first `count` units whose state is not 0. */
export function buildGrid(battle: Battle, grid: Grid, units: Units, count: i32): void {
  grid.units = <u32>changetype<usize>(units);
  grid.unitCount = count;
  grid.bounds.resize(blocksOf(count));
  parallelWith<Grid>(battle, grid.bounds.count, grid, measureBlock);
  shape(grid);
  if (grid.count <= FEW) fillOneBin(grid);
  else sortIntoBins(battle, grid);
  const total = grid.count;
  grid.x.setLanes(total, splat(NOWHERE));
  grid.y.setLanes(total, splat(0));
  grid.tag.setLanes(total, splatInts(0));
  buildTree(battle, grid);
  if (VALIDATES) validateGrid(grid, total);
}

function sortIntoBins(battle: Battle, grid: Grid): void {
  cutBands(grid, battle.threads.count);
  parallelWith<Grid>(battle, grid.bands.count, grid, countBand);
  for (let band = 0, total = 0; band < grid.bands.count; band++) {
    const size = grid.bands.entry[band];
    grid.bands.entry[band] = total;
    total += size;
  }
  parallelWith<Grid>(battle, grid.bands.count, grid, fillBand);
}

function fillOneBin(grid: Grid): void {
  const units = unitsOf(grid);
  let teams = 0;
  for (let slot = 0, entry = 0; entry < grid.count; slot++) {
    if (units.state[slot] === 0) continue;
    grid.x[entry] = units.x[slot];
    grid.y[entry] = units.y[slot];
    grid.tag[entry++] = tagOf(slot, units.team[slot]);
    teams |= 1 << (<i32>units.team[slot]);
  }
  grid.starts.at[0] = 0;
  grid.starts.at[1] = grid.count;
  grid.tiles.at[0] = <u16>teams;
}

function presentLanes(units: Units, slot: i32, end: i32): v128 {
  return andNot(firstLanes(end - slot), equalInts(units.state.lanes(slot), 0));
}

function measureBlock(_battle: Battle, block: i32, _scratch: ThreadScratch, grid: Grid): void {
  const units = unitsOf(grid);
  let left = splat(NOWHERE);
  let top = left;
  let right = splat(-NOWHERE);
  let bottom = right;
  let count = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, grid.unitCount); slot < end; slot += 4) {
    const present = presentLanes(units, slot, end);
    left = choose(present, min(left, units.x.lanes(slot)), left);
    right = choose(present, max(right, units.x.lanes(slot)), right);
    top = choose(present, min(top, units.y.lanes(slot)), top);
    bottom = choose(present, max(bottom, units.y.lanes(slot)), bottom);
    count += popcnt(bitsOf(present));
  }
  const bounds = grid.bounds;
  bounds.left[block] = reduceMin(left);
  bounds.right[block] = reduceMax(right);
  bounds.top[block] = reduceMin(top);
  bounds.bottom[block] = reduceMax(bottom);
  bounds.units[block] = count;
}

/** Fits the bins to the box round all units. */
function shape(grid: Grid): void {
  const bounds = grid.bounds;
  let left = NOWHERE;
  let top = NOWHERE;
  let right = -NOWHERE;
  let bottom = -NOWHERE;
  let count = 0;
  let densities: f32 = 0;
  for (let block = 0; block < bounds.count; block++) {
    left = min(left, bounds.left[block]);
    right = max(right, bounds.right[block]);
    top = min(top, bounds.top[block]);
    bottom = max(bottom, bounds.bottom[block]);
    const units = <f32>bounds.units[block];
    const area =
      max<f32>(bounds.right[block] - bounds.left[block], 1) * max<f32>(bounds.bottom[block] - bounds.top[block], 1);
    count += bounds.units[block];
    densities += units * min<f32>(units / area, PACKED);
  }
  const width = max<f32>(right - left, 1);
  const height = max<f32>(bottom - top, 1);
  // Where units stand in clusters, more bins speed up searches but take longer to clear. The root balances the two.
  const units = <f32>(count + 1);
  const clustering = ((densities / units) * (width * height)) / units;
  const bins = BINS_PER_UNIT * units * sqrt<f32>(max<f32>(clustering / LOOSE_CLUSTERING, 1));
  const isSquare = grid.leastSide > 0;
  const aspect: f32 = isSquare ? 1 : ASPECT;
  const fitting = sqrt<f32>((width * height) / (bins * (isSquare ? SQUARE_SHARE : ASPECT)));
  const binWidth = max<f32>(max<f32>(count <= FEW ? width + height + SPARE_WIDTH : fitting, MIN_WIDTH), grid.leastSide);
  grid.originX = count > 0 ? left : 0;
  grid.originY = count > 0 ? top : 0;
  grid.right = right;
  grid.bottom = bottom;
  grid.perWidth = 1 / binWidth;
  grid.perHeight = 1 / (binWidth * aspect);
  grid.columns = <i32>(width * grid.perWidth) + 1;
  grid.rows = <i32>(height * grid.perHeight) + 1;
  grid.tilesPerRow = (grid.columns >> TILE_COLUMNS) + 1;
  grid.resize(count);
  grid.starts.resize(grid.columns * grid.rows + 1);
  grid.tiles.resize(grid.tilesPerRow * tileRowsOver(grid.rows));
}

/**
 * Cuts where the blocks' even shares begin, so that the bands hold about as many units, and a thread bins those that it
 * has just moved. Bands have whole tiles, and some may be empty.
 */
function cutBands(grid: Grid, threads: i32): void {
  const bounds = grid.bounds;
  const bands = grid.bands;
  bands.resize(threads > 1 ? min(threads * BANDS_PER_THREAD, bounds.count / LEAST_BAND_BLOCKS + 1) : 1);
  for (let band = 0, row = 0; band < bands.count; band++) {
    bands.firstRow[band] = row;
    const next = ((band + 1) * bounds.count) / bands.count;
    if (next === bounds.count) row = grid.rows;
    else if (bounds.units[next] > 0)
      row = min(max(row, tileRowsOver(binRow(grid, bounds.top[next])) << TILE_ROWS), grid.rows);
    bands.endRow[band] = row;
  }
}

function tileRowsOver(rows: i32): i32 {
  return ((rows - 1) >> TILE_ROWS) + 1;
}

/**
 * Writes the `tile` and the `place` of each unit of a block; the place is 0 for a
 * unit outside the band. It gives the number of units to look at.
 */
function locate(grid: Grid, block: i32, firstRow: i32, endRow: i32, scratch: ThreadScratch): i32 {
  const bounds = grid.bounds;
  if (bounds.units[block] === 0) return 0;
  if (binRow(grid, bounds.bottom[block]) < firstRow || binRow(grid, bounds.top[block]) >= endRow) return 0;
  const units = unitsOf(grid);
  const xs = units.x;
  const ys = units.y;
  const places = scratch.binning.place;
  const tiles = scratch.binning.tile;
  const columns = splatInts(grid.columns);
  const first = block * BLOCK;
  const end = blockEnd(block, grid.unitCount);
  for (let slot = first; slot < end; slot += 4) {
    const column = binColumns(grid, xs.lanes(slot));
    const row = binRows(grid, ys.lanes(slot));
    const inBand = and(i32x4.ge_s(row, splatInts(firstRow)), i32x4.lt_s(row, splatInts(endRow)));
    const place = i32x4.add(i32x4.mul(row, columns), i32x4.add(column, splatInts(1)));
    places.setLanes(slot - first, and(place, and(inBand, presentLanes(units, slot, end))));
    tiles.setLanes(slot - first, tilesOf(grid, column, row));
  }
  return end - first;
}

/** Counts each bin's units one place on in `starts`, where filling will leave the start of the next bin. */
function countBand(_battle: Battle, band: i32, scratch: ThreadScratch, grid: Grid): void {
  const starts = grid.starts.at;
  const places = scratch.binning.place;
  const firstRow = grid.bands.firstRow[band];
  const endRow = grid.bands.endRow[band];
  starts.fillBytes(0, firstRow * grid.columns + 1, endRow * grid.columns + 1);
  let total = 0;
  for (let block = 0; block < grid.bounds.count; block++) {
    for (let unit = 0, size = locate(grid, block, firstRow, endRow, scratch); unit < size; unit++) {
      const place = places[unit];
      if (place === 0) continue;
      starts[place] += 1;
      total++;
    }
  }
  grid.bands.entry[band] = total;
}

function fillBand(_battle: Battle, band: i32, scratch: ThreadScratch, grid: Grid): void {
  const teams = unitsOf(grid).team;
  const starts = grid.starts.at;
  const tiles = grid.tiles.at;
  const firstRow = grid.bands.firstRow[band];
  const endRow = grid.bands.endRow[band];
  if (firstRow === endRow) return;
  tiles.fillBytes(0, (firstRow >> TILE_ROWS) * grid.tilesPerRow, tileRowsOver(endRow) * grid.tilesPerRow);
  countsToStarts(grid, firstRow * grid.columns + 1, endRow * grid.columns + 1, grid.bands.entry[band]);

  const places = scratch.binning.place;
  const unitTiles = scratch.binning.tile;
  const tags = grid.tag;
  for (let block = 0; block < grid.bounds.count; block++) {
    const size = inline.always(locate(grid, block, firstRow, endRow, scratch));
    for (let unit = 0, slot = block * BLOCK; unit < size; unit++, slot++) {
      const place = places[unit];
      if (place === 0) continue;
      const team = <i32>teams[slot];
      const entry = starts[place];
      starts[place] = entry + 1;
      tags[entry] = tagOf(slot, team);
      tiles[unitTiles[unit]] |= (<u16>1) << (<u16>team);
    }
  }
  copyPositions(grid, grid.bands.entry[band], starts[endRow * grid.columns]);
}

/** For a run of entries whose tags are in place. It writes none outside the run. */
function copyPositions(grid: Grid, from: i32, to: i32): void {
  const xs = unitsOf(grid).x;
  const ys = unitsOf(grid).y;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  for (let entry = from; entry < to; entry++) {
    const slot = slotOf(tags[entry]);
    entryX[entry] = xs[slot];
    entryY[entry] = ys[slot];
  }
}

/** An exclusive prefix sum, four bins at a time. */
function countsToStarts(grid: Grid, from: i32, to: i32, firstEntry: i32): void {
  const starts = grid.starts.at;
  const zero = splatInts(0);
  let before = splatInts(firstEntry);
  let bin = from;
  for (; bin + 4 <= to; bin += 4) {
    const counts = starts.lanes(bin);
    const pairs = i32x4.add(counts, v128.shuffle<i32>(zero, counts, 3, 4, 5, 6));
    const sums = i32x4.add(pairs, v128.shuffle<i32>(zero, pairs, 2, 3, 4, 5));
    starts.setLanes(bin, i32x4.add(before, i32x4.sub(sums, counts)));
    before = i32x4.add(before, v128.shuffle<i32>(sums, sums, 3, 3, 3, 3));
  }
  for (let next = i32x4.extract_lane(before, 0); bin < to; bin++) {
    const count = starts[bin];
    starts[bin] = next;
    next += count;
  }
}
