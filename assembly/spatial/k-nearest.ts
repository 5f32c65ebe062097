// The k nearest units that pass a query's tests, the lower id first on a tie. The search goes outward ring by ring: it
// lists a ring's units, sorts them, and tests only as many as it needs. So its answer depends neither on the grid nor on
// the size of the first ring, which is a guess. Past a few bins far.ts takes over.

import { threadScratch } from "../core/enter";
import { VALIDATES } from "../core/validation";
import { Battle, Grid, Query } from "../generated/layout";
import { and, below, choose, counting, first, mul, reduceAddInts, splat, splatInts } from "../math/lanes";
import { findFar } from "./far";
import { unitsOf } from "./grid";
import { hasTree, nearReach } from "./quadtree";
import { Among, gridOf, isBehindWall, offer, passesButForWalls } from "./query";
import { cullClearRays, isBlocked } from "./ray-batch";
import { validateNearest } from "./validate-searches";
import { binsOfCone, firstUnitIn, lastGap, listUnitsIn, nextUnit } from "./within";

/** Each ring's squared reach is this many times that of the one before. */
const GROWTH: f32 = 2.56;

/** A ring within this factor of the squared range is widened to it, as a last thin ring would cost nearly as much again. */
const NEARLY_ALL: f32 = 1.32;

/** Sorting takes time by the square of the number, so more than this are taken one by one. */
const MOST_SORTED = 80;

/** A first guess for `findNearest`, from the size of the grid's bins. */
export function guessFor(grid: Grid, wanted: i32): f32 {
  return (8 * <f32>wanted) / (grid.perWidth * grid.perHeight);
}

/** The squared reach of a ring, from a guess at it. */
export function fitRing(ring: f32, range: f32): f32 {
  return first(fitRings(splat(ring), splat(range)));
}

export function fitRings(rings: v128, ranges: v128): v128 {
  return choose(below(ranges, mul(splat(NEARLY_ALL), rings)), ranges, rings);
}

/** Leaves them in the query's `nearest`, and gives the squared distance that this took. */
export function findNearest(battle: Battle, query: Query, wanted: i32, ring: f32): f32 {
  const grid = gridOf(query);
  const range = query.bound;
  const near: f32 = query.among === Among.enemies && hasTree(grid) ? nearReach(grid) : Infinity;
  query.wanted = wanted;
  while (query.found < wanted && query.least < range) {
    if (ring > near * near) {
      query.least = -1;
      query.bound = range;
      findFar(battle, query, false);
      break;
    }
    const bins = inline.always(binsOfCone(grid, query.x, query.y, query.cone.lanes(0), ring));
    query.bound = ring;
    inline.always(searchRing(battle, query, bins));
    query.least = ring;
    ring = fitRing(GROWTH * ring, range);
  }
  if (VALIDATES) validateNearest(battle, query, range);
  return query.found === wanted ? query.nearestGap[wanted - 1] : range;
}

function searchRing(battle: Battle, query: Query, bins: v128): void {
  const count = inline.always(listUnitsIn(query, bins));
  if (count > MOST_SORTED) {
    for (let unit = firstUnitIn(query, bins); unit >= 0; unit = nextUnit(query, unit))
      offer(battle, query, unit, lastGap(query));
  } else if (count > 0) {
    inline.always(sortListed(query, count));
    if (query.heedsWalls || query.amongHulls >= 0 || query.filter !== 0) keepPassing(battle, query, count);
    else query.found = min(query.found + count, query.wanted);
  }
}

/** Puts them in order after those found. A unit's place is the number of nearer ones: a sort with no branch to guess wrong. */
function sortListed(query: Query, count: i32): void {
  const gaps = query.gap;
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
  // The lanes past the last each count all units. If two are equally far, the rest sum to less than all pairs.
  if (reduceAddInts(sum) - (-count & 3) * count !== (count * (count - 1)) >> 1) breakTies(query, count);
  for (let index = 0, found = query.found; index < count; index++) {
    const place = found + query.rank[index];
    query.nearest[place] = query.unit[index];
    query.nearestGap[place] = gaps[index];
  }
}

function breakTies(query: Query, count: i32): void {
  const ids = query.id;
  for (let index = 0; index < count; index++) ids[index] = unitsOf(gridOf(query)).id[query.unit[index]];
  for (let first = 0; first < count; first += 4) {
    let nearer = query.rank.lanes(first);
    for (let other = 0; other < count; other++) {
      const isTied = f32x4.eq(query.gap.splat(other), query.gap.lanes(first));
      nearer = i32x4.sub(nearer, and(isTied, i32x4.lt_s(ids.splat(other), ids.lanes(first))));
    }
    query.rank.setLanes(first, nearer);
  }
}

/** Of that many that have been sorted, it adds those that pass to those found, until there are enough. */
function keepPassing(battle: Battle, query: Query, count: i32): void {
  const wanted = query.wanted;
  let found = query.found;
  for (let next = found, end = found + count; next < end && found < wanted; ) {
    const lanes = min(min(end - next, wanted - found), 4);
    const hidden = query.heedsWalls ? inline.always(hiddenOf(battle, query, next, lanes)) : 0;
    for (let lane = 0; lane < lanes; lane++, next++) {
      const unit = query.nearest[next];
      query.nearest[found] = unit;
      query.nearestGap[found] = query.nearestGap[next];
      if (query.amongHulls < 0 && query.filter === 0) found += (~hidden >> lane) & 1;
      else if (!((hidden >> lane) & 1) && passesButForWalls(battle, query, unit)) found++;
    }
  }
  query.found = found;
}

/** A bit for each of up to four sorted tanks that a wall hides. A batch spares 10% of a policy's tick, but not for one ray. */
function hiddenOf(battle: Battle, query: Query, first: i32, count: i32): i32 {
  if (count === 1) return <i32>isBehindWall(battle, query, query.nearest[first]);
  const rays = threadScratch().rays;
  const slots = query.nearest.gather(i32x4.min_s(counting(first), splatInts(first + count - 1)));
  query.fromX.setLanes(0, splat(query.x));
  query.fromY.setLanes(0, splat(query.y));
  rays.toX.setLanes(0, battle.tanks.x.gather(slots));
  rays.toY.setLanes(0, battle.tanks.y.gather(slots));
  rays.queue.setLanes(0, counting(0));
  let hidden = 0;
  const kept = cullClearRays(battle.ground, query.fromX, query.fromY, 0, 4, rays);
  for (let index = 0; index < kept && rays.queue[index] < count; index++) {
    hidden |= (<i32>isBlocked(battle.ground, index, query.x, query.y, rays)) << rays.queue[index];
  }
  return hidden;
}
