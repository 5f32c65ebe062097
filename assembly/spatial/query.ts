// A question about the units round a point, and the nearest that have been found for it so far. A thread has one at a
// time. These answer it:
//
//   within.ts     every unit in range, in no order
//   k-nearest.ts  the nearest few, ring by ring
//   far.ts        the nearest few enemies beyond a few bins, by the quadtree and by shadowcasting
//
// Three searches need no query: nearest.ts, for one enemy whether or not it is seen; packets.ts, for four tanks at once; and
// near-friends.ts, for every unit at once.
import { threadScratch } from "../core/enter";
import { Battle, Grid, Query } from "../generated/layout";
import { everyWay } from "./cone";
import { unitsOf } from "./grid";
import { hullBetween } from "./hulls";
import { CLEAR, findBlocker } from "./rays";
import { coneOf } from "./view";

/** Whom a query is about, as seen from its team. */
export namespace Among {
  export const enemies: u8 = 0;
  export const friends: u8 = 1;
  export const all: u8 = 2;
}

/** A last test of a unit that would be one of the nearest. It must begin no query. */
export type Filter = (battle: Battle, query: Query, unit: i32) => bool;

/** It asks for the one nearest within a squared distance, all round, and hidden or not. */
export function beginQuery(grid: Grid, x: f32, y: f32, team: i32, among: u8, bound: f32): Query {
  const query = threadScratch().query;
  query.grid = <u32>changetype<usize>(grid);
  query.x = x;
  query.y = y;
  query.team = team;
  query.among = among;
  query.cone.setLanes(0, everyWay());
  query.least = -1;
  query.bound = bound;
  query.excluded = -1;
  query.heedsWalls = 0;
  query.amongHulls = -1;
  query.filter = 0;
  query.drift = 0;
  query.wanted = 1;
  query.found = 0;
  return query;
}

/** The other tanks round a tank. */
export function queryRound(battle: Battle, slot: i32, among: u8, bound: f32): Query {
  const tanks = battle.tanks;
  const query = inline.always(
    beginQuery(battle.tankGrid, tanks.x[slot], tanks.y[slot], tanks.team[slot], among, bound),
  );
  query.excluded = slot;
  return query;
}

/** The enemies that a tank sees. */
export function querySeen(battle: Battle, slot: i32, cone: v128, bound: f32): Query {
  const query = inline.always(queryRound(battle, slot, Among.enemies, bound));
  query.cone.setLanes(0, cone);
  query.heedsWalls = 1;
  query.amongHulls = battle.types.blockedByTanks[battle.tanks.type[slot]] ? slot : -1;
  return query;
}

/** The same, within its sight and `most`. */
export function queryView(battle: Battle, slot: i32, most: f32): Query {
  const range = min<f32>(most, battle.types.sightRange[battle.tanks.type[slot]]);
  return querySeen(battle, slot, coneOf(battle, slot), range * range);
}

export function gridOf(query: Query): Grid {
  return changetype<Grid>(<usize>query.grid);
}

/** The nearest that has been found, or -1. */
export function nearestOf(query: Query): i32 {
  return query.found > 0 ? query.nearest[0] : -1;
}

/** Where a unit at that squared distance belongs among the nearest, the lower id first on a tie; or -1 if nowhere. */
export function placeFor(query: Query, unit: i32, gap: f32): i32 {
  if (gap > query.bound) return -1;
  let place = query.found;
  for (; place > 0 && query.nearestGap[place - 1] >= gap; place--) {
    if (query.nearestGap[place - 1] > gap) continue;
    const ids = unitsOf(gridOf(query)).id;
    if (query.nearest[place - 1] === unit) return -1;
    if (ids[query.nearest[place - 1]] < ids[unit]) break;
  }
  return place < query.wanted ? place : -1;
}

/** The farthest drops out of a full list, and the last that stays is the new bound. */
export function insertAt(query: Query, place: i32, unit: i32, gap: f32): void {
  const last = min(query.found, query.wanted - 1);
  for (let later = last; later > place; later--) {
    query.nearest[later] = query.nearest[later - 1];
    query.nearestGap[later] = query.nearestGap[later - 1];
  }
  query.nearest[place] = unit;
  query.nearestGap[place] = gap;
  query.found = last + 1;
  if (query.found === query.wanted) query.bound = query.nearestGap[last];
}

/** Takes a unit among the nearest if it belongs there. It may be offered more than once. */
export function offer(battle: Battle, query: Query, unit: i32, gap: f32): void {
  const counters = threadScratch().counters;
  const place = inline.always(placeFor(query, unit, gap));
  counters.candidates++;
  if (place < 0) return;
  counters.rays += query.heedsWalls;
  if (passes(battle, query, unit)) inline.always(insertAt(query, place, unit, gap));
}

export function passes(battle: Battle, query: Query, unit: i32): bool {
  return (
    inline.always(passesButForWalls(battle, query, unit)) && !(query.heedsWalls && isBehindWall(battle, query, unit))
  );
}

export function passesButForWalls(battle: Battle, query: Query, unit: i32): bool {
  if (query.filter !== 0 && !changetype<Filter>(<usize>query.filter)(battle, query, unit)) return false;
  const tanks = battle.tanks;
  return (
    query.amongHulls < 0 || !hullBetween(battle, threadScratch(), query.amongHulls, unit, tanks.x[unit], tanks.y[unit])
  );
}

export function isBehindWall(battle: Battle, query: Query, slot: i32): bool {
  return findBlocker(battle.ground, query.x, query.y, battle.tanks.x[slot], battle.tanks.y[slot], false) !== CLEAR;
}
