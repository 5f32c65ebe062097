// A quadtree over a grid's tiles, for searches that reach far. A node is four rows of a table, one for each child, so
// that one step weighs all four: the box round the child's units, and the teams that are in it. A leaf is a tile.
import { parallelWith } from "../core/parallel";
import { Battle, Grid, ThreadScratch } from "../generated/layout";
import {
  and,
  choose,
  clamp,
  equalInts,
  firstLanes,
  max,
  min,
  or,
  reduceMax,
  reduceMin,
  reduceMinUnsigned,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { isAllRound, isOutsideCone } from "./cone";
import { NOWHERE, runEnd, runStart } from "./grid";
import { TILE_COLUMNS, TILE_ROWS } from "./tiles";

/** Reading every bin is faster than the tree up to this many units, or this many rows of bins. */
const NEAR_UNITS: f32 = 32;
const NEAR_ROWS: f32 = 7;

export function nearReach(grid: Grid): f32 {
  return max<f32>(NEAR_UNITS, NEAR_ROWS / grid.perHeight);
}

export function hasTree(grid: Grid): bool {
  return grid.tree.count > 0;
}

/** Only if some search may need it. The levels follow one another, from the lowest up to the root. */
export function buildTree(battle: Battle, grid: Grid): void {
  const tree = grid.tree;
  tree.count = 0;
  if (grid.longestSearch <= nearReach(grid)) return;
  let columns = halved(grid.tilesPerRow);
  let rows = halved(grid.tiles.count / grid.tilesPerRow);
  tree.resize(4 * columns * rows);
  parallelWith<Grid>(battle, rows, grid, measureTiles);
  for (let level = 0; columns * rows > 1; columns = halved(columns), rows = halved(rows)) {
    const parents = tree.count;
    tree.resize(parents + 4 * halved(columns) * halved(rows));
    tree.teams.fillBytes(0, parents, tree.count);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, level += 4) {
        join(grid, level, parents + 4 * ((row >> 1) * halved(columns) + (column >> 1)) + 2 * (row & 1) + (column & 1));
      }
    }
  }
}

function halved(count: i32): i32 {
  return (count + 1) >> 1;
}

/** Two rows of tiles. */
function measureTiles(_battle: Battle, pair: i32, _scratch: ThreadScratch, grid: Grid): void {
  const tree = grid.tree;
  const children = 4 * halved(grid.tilesPerRow);
  for (let index = 0; index < children; index++) {
    const column = 2 * (index >> 2) + (index & 1);
    const row = 2 * pair + ((index >> 1) & 1);
    const tile = row * grid.tilesPerRow + column;
    const child = pair * children + index;
    tree.teams[child] = column < grid.tilesPerRow && tile < grid.tiles.count ? grid.tiles.at[tile] : 0;
    tree.below[child] = ~((row << 16) | column);
    if (tree.teams[child] !== 0) inline.always(measureTile(grid, child));
  }
}

function measureTile(grid: Grid, child: i32): void {
  const bins = inline.always(binsOfLeaf(grid, grid.tree.below[child]));
  let left = splat(NOWHERE);
  let top = left;
  let right = splat(-NOWHERE);
  let bottom = right;
  for (let row = i32x4.extract_lane(bins, 2); row <= i32x4.extract_lane(bins, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(bins, 1));
    for (let entry = runStart(grid, row, i32x4.extract_lane(bins, 0)); entry < end; entry += 4) {
      const isInTile = firstLanes(end - entry);
      const x = choose(isInTile, grid.x.lanes(entry), grid.x.splat(entry));
      const y = choose(isInTile, grid.y.lanes(entry), grid.y.splat(entry));
      left = min(left, x);
      right = max(right, x);
      top = min(top, y);
      bottom = max(bottom, y);
    }
  }
  inline.always(setBox(grid, child, left, right, top, bottom));
}

function join(grid: Grid, node: i32, child: i32): void {
  const tree = grid.tree;
  const isEmpty = equalInts(tree.teams.lanes(node), 0);
  tree.teams[child] = tree.teams[node] | tree.teams[node + 1] | tree.teams[node + 2] | tree.teams[node + 3];
  tree.below[child] = node;
  const left = choose(isEmpty, splat(NOWHERE), tree.left.lanes(node));
  const right = choose(isEmpty, splat(-NOWHERE), tree.right.lanes(node));
  const top = choose(isEmpty, splat(NOWHERE), tree.top.lanes(node));
  setBox(grid, child, left, right, top, choose(isEmpty, splat(-NOWHERE), tree.bottom.lanes(node)));
}

function setBox(grid: Grid, child: i32, left: v128, right: v128, top: v128, bottom: v128): void {
  grid.tree.left[child] = reduceMin(left);
  grid.tree.right[child] = reduceMax(right);
  grid.tree.top[child] = reduceMin(top);
  grid.tree.bottom[child] = reduceMax(bottom);
}

/** As `binsOfBox` gives them. */
function binsOfLeaf(grid: Grid, leaf: i32): v128 {
  const left = (~leaf & 0xffff) << TILE_COLUMNS;
  const top = (~leaf >> 16) << TILE_ROWS;
  return i32x4(
    left,
    min(left + (1 << TILE_COLUMNS), grid.columns) - 1,
    top,
    min(top + (1 << TILE_ROWS), grid.rows) - 1,
  );
}

export function rootOf(grid: Grid): i32 {
  return grid.tree.count - 4;
}

/** The squared distances from a point to four boxes, which are given by their sides' offsets from it. */
export function gapsToBoxes(left: v128, right: v128, top: v128, bottom: v128): v128 {
  return squared(clamp(splat(0), left, right), clamp(splat(0), top, bottom));
}

export function lackEnemies(grid: Grid, node: i32, team: i32): v128 {
  return equalInts(and(grid.tree.teams.lanes(node), splatInts(~(1 << team))), 0);
}

/**
 * Searches a box of bins for enemies of the team, and gives `best` or something better. The upper half of that is the
 * bits of the greatest squared distance that is still of interest; the lower half is the searcher's own.
 */
export type LeafSearch = (grid: Grid, x: f32, y: f32, team: i32, cone: v128, bins: v128, best: u64) => u64;

/** Searches each tile that may hold an enemy in the cone that is of interest, the nearer ones first. */
export function walkTree(grid: Grid, x: f32, y: f32, team: i32, cone: v128, best: u64, search: LeafSearch): u64 {
  return walkNode(grid, rootOf(grid), x, y, team, cone, best, search);
}

function walkNode(grid: Grid, node: i32, x: f32, y: f32, team: i32, cone: v128, best: u64, search: LeafSearch): u64 {
  const tree = grid.tree;
  const left = sub(tree.left.lanes(node), splat(x));
  const right = sub(tree.right.lanes(node), splat(x));
  const top = sub(tree.top.lanes(node), splat(y));
  const bottom = sub(tree.bottom.lanes(node), splat(y));
  const gaps = gapsToBoxes(left, right, top, bottom);
  let isRuledOut = lackEnemies(grid, node, team);
  if (!isAllRound(cone)) isRuledOut = or(isRuledOut, inline.always(isOutsideCone(cone, left, right, top, bottom)));

  // A key is a squared gap whose last bits have given way to its lane. All ones is beyond any.
  let keys = or(or(and(gaps, splatInts(~3)), i32x4(0, 1, 2, 3)), isRuledOut);
  for (let key = reduceMinUnsigned(keys); (key & ~3) <= <u32>(best >> 32); key = reduceMinUnsigned(keys)) {
    const below = tree.below[node + (key & 3)];
    keys = or(keys, equalInts(keys, key));
    if (below >= 0) best = walkNode(grid, below, x, y, team, cone, best, search);
    else best = search(grid, x, y, team, cone, inline.always(binsOfLeaf(grid, below)), best);
  }
  return best;
}
