// Counts each team's clusters by union-find, on all threads. Linking every pair in range would take time by the square of
// the distance. So, as in grid DBSCAN, tanks are sorted into bins whose diagonal is within that distance: all friends in
// a bin are then one cluster, and two bins need only one link. Bins too small to hold several tanks are not worth it.
import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, BLOCK, Grid, Swarms, ThreadScratch } from "../generated/layout";
import {
  and,
  atMost,
  bitsOf,
  equalInts,
  firstLanes,
  mul,
  reduceAdd,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { buildGrid } from "../spatial/binning";
import { binsOfBox, MARGIN, onTeam, runEnd, runStart, teamOf } from "../spatial/grid";
import { LONGEST } from "./measures";

/** A little under 1 / √2, for rounding. */
const SIDE_PER_LINK: f32 = 0.7;

/** Up to this many tanks in a bin are tried sooner than their box is found. */
const FEW = 16;

/** Leaves them in `swarms.clusters`. */
export function countClusters(battle: Battle, distance: f32): void {
  enter(battle);
  const swarms = battle.swarms;
  const grid = swarms.grid;
  const link = min<f32>(distance, LONGEST);
  const side = max<f32>(SIDE_PER_LINK * link, MARGIN);
  swarms.resize(battle.teams.count);
  swarms.clusters.fillBytes(0, 0, battle.teams.count);
  swarms.linkSquared = link * link;
  grid.leastSide = side;
  buildGrid(battle, grid, battle.tanks.base, battle.tanks.active);
  swarms.parents.resize(grid.count);

  parallel(battle, blocksOf(grid.count), separate);
  if (grid.perWidth < 1 / side) parallel(battle, grid.rows, linkTanks);
  else {
    parallel(battle, grid.rows, linkAdjacentBins);
    // Most of those farther apart are joined by now.
    parallel(battle, grid.rows, linkFartherBins);
  }
  parallel(battle, blocksOf(grid.count), countRoots);
}

function separate(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const parents = battle.swarms.parents;
  for (let entry = block * BLOCK, end = blockEnd(block, parents.count); entry < end; entry++) parents.at[entry] = entry;
}

/** With path halving. Another thread may write an older ancestor over it, which is still an ancestor. */
function rootOf(parents: Column<i32>, entry: i32): i32 {
  for (let parent = parents[entry]; parent !== entry; parent = parents[entry]) {
    const above = parents[parent];
    if (above === parent) return parent;
    parents[entry] = above;
    entry = above;
  }
  return entry;
}

/** The later root goes under the earlier, unless another thread has just put it elsewhere. Gives the one that is left. */
function join(parents: Column<i32>, one: i32, other: i32): i32 {
  while (true) {
    one = inline.always(rootOf(parents, one));
    other = inline.always(rootOf(parents, other));
    const root = min(one, other);
    const later = max(one, other);
    if (one === other || atomic.cmpxchg<i32>(parents.address(later), later, root) === later) return root;
  }
}

/** A bit for each of four entries, from `first` and before `end`, that is a friend within the link's distance. */
function linksOf(swarms: Swarms, entry: i32, first: i32, end: i32): i32 {
  const grid = swarms.grid;
  const gaps = squared(sub(grid.x.lanes(first), grid.x.splat(entry)), sub(grid.y.lanes(first), grid.y.splat(entry)));
  const isFriend = onTeam(grid.tag.lanes(first), splatInts(teamOf(grid.tag[entry])));
  return bitsOf(and(and(atMost(gaps, splat(swarms.linkSquared)), isFriend), firstLanes(end - first)));
}

/** Joins each tank of a row to every later one in range. Most of those already hang from its root. */
function linkTanks(battle: Battle, row: i32, _scratch: ThreadScratch): void {
  const swarms = battle.swarms;
  const grid = swarms.grid;
  const parents = swarms.parents.at;
  const reach = sqrt<f32>(swarms.linkSquared) + MARGIN;
  for (let entry = runStart(grid, row, 0), last = runEnd(grid, row, grid.columns - 1); entry < last; entry++) {
    const box = inline.always(binsOfBox(grid, grid.x[entry], grid.y[entry], splat(reach)));
    let root = inline.always(rootOf(parents, entry));
    for (let other = row; other <= i32x4.extract_lane(box, 3); other++) {
      const end = runEnd(grid, other, i32x4.extract_lane(box, 1));
      for (let first = max(runStart(grid, other, i32x4.extract_lane(box, 0)), entry + 1); first < end; first += 4) {
        let links = inline.always(linksOf(swarms, entry, first, end)) & ~bitsOf(equalInts(parents.lanes(first), root));
        for (; links !== 0; links &= links - 1) root = inline.always(join(parents, root, first + ctz(links)));
      }
    }
  }
}

/** The first entry of a team between two, or the second of those. */
function firstOf(grid: Grid, team: i32, entry: i32, end: i32): i32 {
  while (entry < end && teamOf(grid.tag[entry]) !== team) entry++;
  return entry;
}

function linkAdjacentBins(battle: Battle, row: i32, _scratch: ThreadScratch): void {
  linkBins(battle.swarms, row, 1);
}

function linkFartherBins(battle: Battle, row: i32, _scratch: ThreadScratch): void {
  linkBins(battle.swarms, row, 2);
}

/** Joins each team's tanks in each bin of a row to those in the later bins that are `apart` rows or columns away. */
function linkBins(swarms: Swarms, row: i32, apart: i32): void {
  const grid = swarms.grid;
  for (let column = 0; column < grid.columns; column++) {
    const end = runEnd(grid, row, column);
    let teams = 0;
    for (let first = runStart(grid, row, column); first < end; first++) {
      const team = teamOf(grid.tag[first]);
      if ((teams >> team) & 1) continue;
      teams |= 1 << team;
      for (let entry = first + 1; apart === 1 && entry < end; entry++) {
        // It has no child yet, and no other thread joins any but a bin's first.
        if (teamOf(grid.tag[entry]) === team) swarms.parents.at[entry] = first;
      }
      for (let down = 0; down <= apart && row + down < grid.rows; down++) {
        const step = down === apart ? 1 : 2 * apart;
        for (let other = column + (down === 0 ? apart : -apart); other <= column + apart; other += step) {
          if (<u32>other >= <u32>grid.columns) continue;
          inline.always(
            linkTwo(swarms, first, end, runStart(grid, row + down, other), runEnd(grid, row + down, other)),
          );
        }
      }
    }
  }
}

/** `first` is its team's first in its bin. */
function linkTwo(swarms: Swarms, first: i32, end: i32, otherStart: i32, otherEnd: i32): void {
  const parents = swarms.parents.at;
  const other = firstOf(swarms.grid, teamOf(swarms.grid.tag[first]), otherStart, otherEnd);
  if (other === otherEnd || inline.always(rootOf(parents, first)) === inline.always(rootOf(parents, other))) return;
  if (hasLink(swarms, first, end, other, otherEnd)) join(parents, first, other);
}

function hasLink(swarms: Swarms, first: i32, end: i32, other: i32, otherEnd: i32): bool {
  const grid = swarms.grid;
  const team = teamOf(grid.tag[first]);
  const isCrowded = otherEnd - other > FEW;
  const box = isCrowded ? boxOf(grid, other, otherEnd) : splat(0);
  for (let entry = first; entry < end; entry = firstOf(grid, team, entry + 1, end)) {
    if (isCrowded && gapToBox(grid.x[entry], grid.y[entry], box) > swarms.linkSquared) continue;
    for (let lanes = other; lanes < otherEnd; lanes += 4) {
      if (inline.always(linksOf(swarms, entry, lanes, otherEnd)) !== 0) return true;
    }
  }
  return false;
}

/** Round the first one's team: left, top, and less than 0 the right and the bottom. */
function boxOf(grid: Grid, first: i32, end: i32): v128 {
  let box = splat(Infinity);
  for (let entry = first; entry < end; entry = firstOf(grid, teamOf(grid.tag[first]), entry + 1, end)) {
    box = f32x4.pmin(box, f32x4(grid.x[entry], grid.y[entry], -grid.x[entry], -grid.y[entry]));
  }
  return box;
}

/** Squared. */
function gapToBox(x: f32, y: f32, box: v128): f32 {
  const gaps = f32x4.pmax(sub(box, f32x4(x, y, -x, -y)), splat(0));
  return reduceAdd(mul(gaps, gaps));
}

function countRoots(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const swarms = battle.swarms;
  for (let entry = block * BLOCK, end = blockEnd(block, swarms.parents.count); entry < end; entry++) {
    if (swarms.parents.at[entry] === entry) atomic.add<i32>(swarms.clusters.address(teamOf(swarms.grid.tag[entry])), 1);
  }
}
