// The nearest enemies that a query sees, at any range. Mostly those are the nearest of all, which the quadtree finds, and a
// ray at each shows it. If one is hidden, shadows are cast outward from the viewer until enough are seen or the cone is dark.
// A seeker with only a few enemies in range casts a ray at each instead.

import { threadScratch } from "../core/enter";
import { VALIDATES } from "../core/validation";
import { Battle, Grid, Query } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { nearestEnemy, nearestInCone } from "./nearest";
import { nearReach, walkTree } from "./quadtree";
import { Among, beginQuery, gridOf, insertAt, nearestOf, offer, passes, placeFor } from "./query";
import { shadowcast } from "./shadowcasting";
import { validateNearest } from "./validate-searches";
import { firstUnitIn, lastGap, listUnits, nextUnit } from "./within";

/** Up to this many enemies, a ray at each costs less than casting shadows. Seekers in a maze gain up to a third. */
const MOST_TRIED = 40;

/** What a seeker locks on: the slot of the nearest enemy tank within `range` that no wall hides, the lower id on a tie; or -1. */
export function nearestEnemyInSight(battle: Battle, x: f32, y: f32, team: i32, range: f32): i32 {
  const nearest = nearestEnemy(battle.tankGrid, x, y, team, range);
  if (nearest < 0) return -1;
  const query = beginQuery(battle.tankGrid, x, y, team, Among.enemies, range * range);
  query.heedsWalls = 1;
  offer(battle, query, nearest, lengthSquared(battle.tanks.x[nearest] - x, battle.tanks.y[nearest] - y));
  if (query.found === 0 && !offerFew(battle, query)) searchFrom(battle, query, nearest, true);
  if (VALIDATES) validateNearest(battle, query, range * range);
  return nearestOf(query);
}

/** Offers every enemy in range, unless they are too many or the range is too long. */
function offerFew(battle: Battle, query: Query): bool {
  const near = nearReach(gridOf(query));
  if (query.bound > near * near) return false;
  const count = listUnits(query);
  if (count > MOST_TRIED) return false;
  for (let index = 0; index < count; index++) offer(battle, query, query.unit[index], query.gap[index]);
  return true;
}

/** Improves on what a query of the tanks' grid has found. That must have its tree. `expectsCover` spares the first ray. */
export function findFar(battle: Battle, query: Query, expectsCover: bool): void {
  assert(query.filter === 0);
  if (query.wanted > 1 && !query.heedsWalls && query.amongHulls < 0) searchTree(query);
  else {
    const nearest = nearestInCone(battle.tankGrid, query.x, query.y, query.team, query.cone.lanes(0), query.bound);
    if (nearest >= 0) searchFrom(battle, query, nearest, expectsCover);
  }
}

/** Where the nearest of all is known. */
function searchFrom(battle: Battle, query: Query, nearest: i32, expectsCover: bool): void {
  const gap = lengthSquared(battle.tanks.x[nearest] - query.x, battle.tanks.y[nearest] - query.y);
  if (!expectsCover) offer(battle, query, nearest, gap);
  if (nearestOf(query) === nearest && (query.wanted === 1 || areNextSeen(battle, query))) return;
  query.least = gap;
  shadowcast(battle, query, offer);
}

/** Adds the next nearest of all. If one of those is hidden, it keeps only those before that. */
function areNextSeen(battle: Battle, query: Query): bool {
  const bound = query.bound;
  searchTree(query);
  for (let place = 1; place < query.found; place++) {
    if (passes(battle, query, query.nearest[place])) continue;
    query.found = place;
    query.bound = bound;
    return false;
  }
  return true;
}

/** It tests nobody. */
function searchTree(query: Query): void {
  walkTree(gridOf(query), query.x, query.y, query.team, query.cone.lanes(0), boundOf(query), searchLeaf);
}

function searchLeaf(_grid: Grid, _x: f32, _y: f32, _team: i32, _cone: v128, bins: v128, _best: u64): u64 {
  const query = threadScratch().query;
  for (let unit = firstUnitIn(query, bins); unit >= 0; unit = inline.always(nextUnit(query, unit))) {
    const place = inline.always(placeFor(query, unit, lastGap(query)));
    if (place >= 0) inline.always(insertAt(query, place, unit, lastGap(query)));
  }
  return boundOf(query);
}

/** As `walkTree` takes it. */
function boundOf(query: Query): u64 {
  return (<u64>reinterpret<u32>(query.bound)) << 32;
}
