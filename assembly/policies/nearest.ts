// The k nearest units that pass a test, the lower id first on a tie. A search goes outward ring by ring: it gathers the
// ring's candidates from the grid, sorts them, and tests only as many as it needs. So its answer does not depend on the
// grid, nor on the size of the first ring, which is a guess from earlier searches. Past a few bins far.ts takes over.
import { packLanes, sizeOfLanes } from "../core/lists";
import { Column } from "../core/table";
import { Battle, Grid, MOST_CANDIDATES, Nearest, ThreadScratch, Units } from "../generated/layout";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  bitsOf,
  choose,
  counting,
  first,
  firstLanes,
  lane0,
  lane1,
  lane2,
  lane3,
  mul,
  reduceAddInts,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { extentsOf, inCone } from "../spatial/cone";
import { binsOfBox, MARGIN, onTeam, slotOf, slotsOf, tagOf, unitsOf } from "../spatial/grid";
import { hasTree, nearReach } from "../spatial/quadtree";
import { cullClearRays, isSurelyBlocked } from "../spatial/ray-batch";
import { CLEAR, findBlocker } from "../spatial/rays";
import { enemyRun, lastRowOfTile, NO_ENEMY } from "../spatial/tiles";
import { findFar } from "./far";

export type Test = (battle: Battle, observer: i32, other: i32, scratch: ThreadScratch) => bool;

export function isAnyone(_battle: Battle, _observer: i32, _other: i32, _scratch: ThreadScratch): bool {
  return true;
}

/** The test that walls alone decide, which is made for many units at once. */
export function isInLineOfSight(battle: Battle, observer: i32, other: i32, _scratch: ThreadScratch): bool {
  const tanks = battle.tanks;
  return (
    findBlocker(battle.ground, tanks.x[observer], tanks.y[observer], tanks.x[other], tanks.y[other], false) === CLEAR
  );
}

/** Each ring reaches this many times as far as the one before. */
const GROWTH: f32 = 1.6;

/** What the searches for one list have in common. */
export function prepareSearch(query: Nearest, grid: Grid, wanted: i32, wantsFriends: bool): void {
  query.grid = <u32>changetype<usize>(grid);
  query.wanted = wanted;
  query.wantsFriends = <u8>wantsFriends;
  query.guess = (8 * <f32>wanted) / (grid.perWidth * grid.perHeight);
}

export function aimAt(query: Nearest, units: Units, slot: i32): void {
  query.observer = slot;
  query.x = units.x[slot];
  query.y = units.y[slot];
  query.team = units.team[slot];
}

/** The reach beyond which far.ts takes over. */
export function lastRingOf(query: Nearest): f32 {
  const grid = changetype<Grid>(<usize>query.grid);
  return !query.wantsFriends && hasTree(grid) ? nearReach(grid) : Infinity;
}

/** A last thin ring would cost nearly as much as the whole. */
export function fitRing(reach: f32, range: f32): f32 {
  return first(choose(below(splat(range), splat(<f32>1.15 * reach)), splat(range), splat(reach)));
}

export function binsOfRing(query: Nearest, x: f32, y: f32, reach: f32, cone: v128): v128 {
  const extents = query.wantsFriends ? splat(1) : inline.always(extentsOf(cone));
  return inline.always(
    binsOfBox(changetype<Grid>(<usize>query.grid), x, y, add(mul(extents, splat(reach)), splat(MARGIN))),
  );
}

/**
 * Writes the slots from `first` on, nearest first and -1 after the last, and gives the squared distance that this took.
 * It goes on from a search that has `found` some within the squared distance `searched`, or with -1 starts afresh.
 */
export function findNearest(
  battle: Battle,
  slots: Column<i32>,
  first: i32,
  range: f32,
  cone: v128,
  passes: Test,
  scratch: ThreadScratch,
  found: i32 = 0,
  searched: f32 = -1,
): f32 {
  const query = scratch.nearest;
  const wanted = query.wanted;
  let farthest = range * range;
  while (searched < range * range) {
    const reach = fitRing(searched < 0 ? sqrt<f32>(query.guess) + 1 : GROWTH * sqrt<f32>(searched), range);
    if (reach > lastRingOf(query)) {
      found = findFar(battle, range, cone, passes !== isAnyone, scratch);
      for (let index = 0; index < found; index++) slots[first + index] = slotOf(query.tag[index]);
      if (found === wanted) farthest = query.gapSquared[found - 1];
      break;
    }
    const needed = wanted - found;
    const candidates = gather(battle, searched, reach, cone, needed, passes, scratch);
    const kept = candidates > 0 ? keepNearest(battle, candidates, needed, passes, scratch) : 0;
    for (let index = 0; index < kept; index++) slots[first + found + index] = slotOf(query.tag[index]);
    found += kept;
    if (found === wanted) {
      farthest = query.gapSquared[kept - 1];
      break;
    }
    searched = reach * reach;
  }
  for (; found < wanted; found++) slots[first + found] = -1;
  // A ring with room for half as many again, and a few more, is seldom too small.
  query.guess += <f32>0.25 * (farthest * (<f32>1.3 + 4 / <f32>wanted) - query.guess);
  return farthest;
}

/** Lists the candidates of a ring in `tag` and `gapSquared`. Among very many, only the nearest that pass are kept. */
function gather(
  battle: Battle,
  searched: f32,
  reach: f32,
  cone: v128,
  needed: i32,
  passes: Test,
  scratch: ThreadScratch,
): i32 {
  const query = scratch.nearest;
  const box = inline.always(binsOfRing(query, query.x, query.y, reach, cone));
  let bound = reach * reach;
  query.row = i32x4.extract_lane(box, 2);
  query.entry = 0;
  let listed = listCandidates(query, box, cone, searched, bound, 0);
  while (listed > MOST_CANDIDATES) {
    listed = keepNearest(battle, listed, needed, passes, scratch);
    if (listed === needed) bound = query.gapSquared[needed - 1];
    listed = listCandidates(query, box, cone, searched, bound, listed);
  }
  return listed;
}

/**
 * Adds the units between two squared distances to a list of that length. It starts at the query's `row` and `entry`, and
 * stops there when the list is too long. It calls nothing, so that all that it needs stays in registers.
 */
export function listCandidates(query: Nearest, box: v128, cone: v128, searched: f32, bound: f32, listed: i32): i32 {
  const grid = changetype<Grid>(<usize>query.grid);
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  const columns = grid.columns;
  const left = i32x4.extract_lane(box, 0);
  const right = i32x4.extract_lane(box, 1);
  const x = splat(query.x);
  const y = splat(query.y);
  const team = splatInts(query.team);
  const inner = splat(searched);
  const outer = splat(bound);
  const wantsFriends = query.wantsFriends;
  const ownTag = splatInts(tagOf(query.observer, query.team));
  const lookX = lane0(cone);
  const lookY = lane1(cone);
  const coneCos = lane2(cone);
  const coneSin = lane3(cone);
  for (let row = query.row, bottom = i32x4.extract_lane(box, 3); row <= bottom; row++) {
    let entry = starts[row * columns + left];
    let end = starts[row * columns + right + 1];
    if (!wantsFriends) {
      const run = inline.always(enemyRun(grid, starts, columns, row, left, right, query.team));
      if (run === NO_ENEMY) {
        row = lastRowOfTile(row);
        continue;
      }
      entry = <i32>run;
      end = <i32>(run >> 32);
    }
    entry = max(entry, query.entry);
    do {
      const tags = entryTags.lanes(entry);
      const dx = sub(entryX.lanes(entry), x);
      const dy = sub(entryY.lanes(entry), y);
      const gaps = squared(dx, dy);
      const isInRing = and(and(below(inner, gaps), atMost(gaps, outer)), firstLanes(end - entry));
      const isWanted = wantsFriends
        ? andNot(onTeam(tags, team), i32x4.eq(tags, ownTag))
        : andNot(inline.always(inCone(dx, dy, lookX, lookY, coneCos, coneSin)), onTeam(tags, team));
      const bits = bitsOf(and(isInRing, isWanted));
      const packedGaps = inline.always(packLanes(gaps, bits));
      query.tag.setLanes(listed, inline.always(packLanes(tags, bits)));
      query.gapSquared.setLanes(listed, packedGaps);
      listed += sizeOfLanes(bits);
      entry += 4;
      if (listed <= MOST_CANDIDATES) continue;
      query.row = row;
      query.entry = min(entry, end);
      return listed;
    } while (entry < end);
  }
  return listed;
}

/** Leaves the nearest candidates that pass at the start of the list, in order. Gives their number, at most `needed`. */
function keepNearest(battle: Battle, count: i32, needed: i32, passes: Test, scratch: ThreadScratch): i32 {
  const query = scratch.nearest;
  inline.always(sortCandidates(query, count, query.sortedTag, query.sortedGap, 0));
  if (passes === isAnyone) {
    for (let place = 0; place < needed; place += 4) {
      query.tag.setLanes(place, query.sortedTag.lanes(place));
      query.gapSquared.setLanes(place, query.sortedGap.lanes(place));
    }
    return min(count, needed);
  }
  let kept = 0;
  for (let first = 0; first < count; first += 4) {
    const lot = min(count - first, 4);
    const hidden = passes === isInLineOfSight ? inline.always(hiddenOf(battle, first, lot, scratch)) : 0;
    for (let lane = 0; lane < lot; lane++) {
      const tag = query.sortedTag[first + lane];
      if (passes === isInLineOfSight ? (hidden >> lane) & 1 : !passes(battle, query.observer, slotOf(tag), scratch))
        continue;
      query.tag[kept] = tag;
      query.gapSquared[kept] = query.sortedGap[first + lane];
      if (++kept === needed) return kept;
    }
  }
  return kept;
}

/** A bit for each of up to four sorted candidates that a wall hides. */
function hiddenOf(battle: Battle, first: i32, lot: i32, scratch: ThreadScratch): i32 {
  const query = scratch.nearest;
  const rays = scratch.rays;
  const slots = and(slotsOf(query.sortedTag.lanes(first)), firstLanes(lot));
  query.fromX.setLanes(0, splat(query.x));
  query.fromY.setLanes(0, splat(query.y));
  rays.toX.setLanes(0, battle.tanks.x.gather(slots));
  rays.toY.setLanes(0, battle.tanks.y.gather(slots));
  rays.queue.setLanes(0, counting(0));
  let hidden = 0;
  for (let doubts = cullClearRays(battle.ground, query.fromX, query.fromY, 0, lot, rays); doubts > 0; doubts--) {
    const lane = rays.queue[doubts - 1];
    const isBlocked =
      isSurelyBlocked(battle.ground, doubts - 1, rays) ||
      !isInLineOfSight(battle, query.observer, slotOf(query.sortedTag[first + lane]), scratch);
    hidden |= (<i32>isBlocked) << lane;
  }
  return hidden;
}

/** Into two columns, from row `to` on. A candidate's place is the number of nearer ones: a sort with no branch to guess wrong. */
export function sortCandidates(query: Nearest, count: i32, tags: Column<i32>, sortedGaps: Column<f32>, to: i32): void {
  const gaps = query.gapSquared;
  gaps.setLanes(count, splat(Infinity));
  let sum = splatInts(0);
  for (let first = 0; first < count; first += 4) {
    const own = gaps.lanes(first);
    let nearer = splatInts(0);
    for (let other = 0; other < count; other += 4) {
      const low = i32x4.add(below(gaps.splat(other), own), below(gaps.splat(other + 1), own));
      const high = i32x4.add(below(gaps.splat(other + 2), own), below(gaps.splat(other + 3), own));
      nearer = i32x4.sub(nearer, i32x4.add(low, high));
    }
    query.rank.setLanes(first, nearer);
    sum = i32x4.add(sum, nearer);
  }
  // The lanes past the last each count all candidates. If two are equally far, the rest sum to less than all pairs.
  if (reduceAddInts(sum) - (-count & 3) * count !== (count * (count - 1)) >> 1) breakTies(query, count);
  for (let index = 0; index < count; index++) {
    const rank = to + query.rank[index];
    tags[rank] = query.tag[index];
    sortedGaps[rank] = gaps[index];
  }
}

function breakTies(query: Nearest, count: i32): void {
  const ids = query.sortedTag;
  const units = unitsOf(changetype<Grid>(<usize>query.grid));
  for (let index = 0; index < count; index++) ids[index] = units.id[slotOf(query.tag[index])];
  for (let first = 0; first < count; first += 4) {
    let nearer = query.rank.lanes(first);
    for (let other = 0; other < count; other++) {
      const isTied = f32x4.eq(query.gapSquared.splat(other), query.gapSquared.lanes(first));
      nearer = i32x4.sub(nearer, and(isTied, i32x4.lt_s(ids.splat(other), ids.lanes(first))));
    }
    query.rank.setLanes(first, nearer);
  }
}
