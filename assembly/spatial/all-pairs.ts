// In a small battle it is faster to measure every pair of tanks than to ask a grid. Four observers share the lanes, and
// each keeps its nearest five so far by a chain of minimums and maximums, with no branch. What is compared is a key: a
// squared distance whose last bits have given way to the tank's slot. Where keys are too close to tell, or something may be
// in the way, k-nearest.ts decides.
//
// Without this an environment's step takes 37% longer at 32 a side, 16% at 5 a side, and 5% on `kite-v0` and `even-v0`.
import { threadScratch } from "../core/enter";
import { listValues, packLanes, sizeOfLanes } from "../core/lists";
import { Column } from "../core/table";
import { AllPairs, Battle, BLOCK, Neighbours } from "../generated/layout";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  bitsOf,
  choose,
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
  or,
  reduceMax,
  reduceMin,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { MARGIN, NOWHERE, onTeam, slotsOf } from "./grid";
import { inViews, loadViews } from "./view";

/** The fifth nearest is kept only to show that the fourth is surely nearer. */
const MOST_PLACES = 4;

const SLOT_BITS = BLOCK - 1;

/** Where each of three lists starts among the spots. */
const FRIENDS = 0;
const ENEMIES = BLOCK + 4;
const NEARBY = 2 * ENEMIES;

export function suitsAllPairs(battle: Battle, wanted: i32): bool {
  return battle.tanks.active <= BLOCK && wanted <= MOST_PLACES;
}

/**
 * Lists a team's living friends and enemies, and as `observers` those friends that have a row in `rowOf`. They are in the
 * grid's order, so each four stand close together, and are spared the enemies that are far from all.
 */
export function listSides(
  battle: Battle,
  team: i32,
  rowOf: Column<i32>,
  observers: Column<i32>,
  pairs: AllPairs,
): void {
  const grid = battle.tankGrid;
  let count = 0;
  let friends = FRIENDS;
  let enemies = ENEMIES;
  for (let entry = 0, end = grid.count; entry < end; entry += 4) {
    const x = grid.x.lanes(entry);
    const y = grid.y.lanes(entry);
    const isLiving = and(firstLanes(end - entry), below(x, splat(NOWHERE)));
    const slots = and(slotsOf(grid.tag.lanes(entry)), isLiving);
    const isFriend = and(isLiving, onTeam(grid.tag.lanes(entry), splatInts(team)));
    count = inline.always(listValues(observers, count, slots, andNot(isFriend, i32x4.shr_s(rowOf.gather(slots), 31))));
    friends = inline.always(listSpots(pairs, friends, slots, x, y, isFriend));
    enemies = inline.always(listSpots(pairs, enemies, slots, x, y, andNot(isLiving, isFriend)));
  }
  // The lanes past the last do its work again.
  observers.setLanes(count, observers.splat(count - 1));
  pairs.x.setLanes(enemies, splat(NOWHERE));
  pairs.friendsEnd = friends;
  pairs.enemiesEnd = enemies;
}

function listSpots(pairs: AllPairs, end: i32, slots: v128, x: v128, y: v128, mask: v128): i32 {
  const bits = bitsOf(mask);
  pairs.slot.setLanes(end, packLanes(slots, bits));
  pairs.x.setLanes(end, packLanes(x, bits));
  pairs.y.setLanes(end, packLanes(y, bits));
  return end + sizeOfLanes(bits);
}

/** Lists the enemies within `reach` of the box round four observers, and gives the list's end. */
function listNearby(pairs: AllPairs, x: v128, y: v128, reach: v128): i32 {
  const wider = add(reach, splat(MARGIN));
  const left = splat(reduceMin(sub(x, wider)));
  const right = splat(reduceMax(add(x, wider)));
  const top = splat(reduceMin(sub(y, wider)));
  const bottom = splat(reduceMax(add(y, wider)));
  let listed = NEARBY;
  for (let spot = ENEMIES, end = pairs.enemiesEnd; spot < end; spot += 4) {
    const otherX = pairs.x.lanes(spot);
    const otherY = pairs.y.lanes(spot);
    const isAcross = and(atMost(left, otherX), atMost(otherX, right));
    const isInside = and(isAcross, and(atMost(top, otherY), atMost(otherY, bottom)));
    listed = inline.always(listSpots(pairs, listed, pairs.slot.lanes(spot), otherX, otherY, isInside));
  }
  return listed;
}

/**
 * Writes to their rows of `list` the friends within earshot of four observers, or the enemies in view. It is true for each
 * whose answer is not sure.
 */
export function findForFour(
  battle: Battle,
  slots: v128,
  ofFriends: bool,
  list: Neighbours,
  rows: v128,
  pairs: AllPairs,
): v128 {
  const tanks = battle.tanks;
  const views = threadScratch().views;
  const x = tanks.x.gather(slots);
  const y = tanks.y.gather(slots);
  const range = (ofFriends ? battle.types.earshot : battle.types.sightRange).lookUp(tanks.type.gather(slots));
  const end = ofFriends ? pairs.friendsEnd : inline.always(listNearby(pairs, x, y, range));
  if (!ofFriends) inline.always(loadViews(battle, slots, false, views, 0));

  // The first key that is surely out of range. Any that may or may not be is close to it, and so not sure.
  const nobody = i32x4.add(or(mul(range, range), splatInts(SLOT_BITS)), splatInts(1));
  let first = nobody;
  let second = nobody;
  let third = nobody;
  let fourth = nobody;
  let fifth = nobody;
  for (let spot = ofFriends ? FRIENDS : NEARBY; spot < end; spot++) {
    const dx = sub(pairs.x.splat(spot), x);
    const dy = sub(pairs.y.splat(spot), y);
    const other = pairs.slot.splat(spot);
    const isUnwanted = ofFriends ? i32x4.eq(other, slots) : v128.not(inline.always(inViews(views, 0, dx, dy)));
    const key = or(and(squared(dx, dy), splatInts(~SLOT_BITS)), or(other, isUnwanted));
    fifth = i32x4.min_u(fifth, i32x4.max_u(fourth, key));
    fourth = i32x4.min_u(fourth, i32x4.max_u(third, key));
    third = i32x4.min_u(third, i32x4.max_u(second, key));
    second = i32x4.min_u(second, i32x4.max_u(first, key));
    first = i32x4.min_u(first, key);
  }
  inline.always(putPlaces(list, rows, nobody, first, second, third, fourth));
  const isClose = or(
    or(areClose(first, second), areClose(second, third)),
    or(areClose(third, fourth), areClose(fourth, fifth)),
  );
  const mayHide = !ofFriends && (battle.ground.hasObstacles | battle.types.anyBlockedByTanks) !== 0;
  return mayHide ? v128.not(i32x4.eq(first, nobody)) : isClose;
}

/** Two keys are the same only if both are nobody's. */
function areClose(nearer: v128, farther: v128): v128 {
  return andNot(i32x4.le_s(i32x4.sub(farther, nearer), splatInts(BLOCK)), i32x4.eq(nearer, farther));
}

/** Transposes the keys of four places of four observers. */
function putPlaces(list: Neighbours, rows: v128, nobody: v128, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = lowPairs(a, b);
  const lowCD = lowPairs(c, d);
  const highAB = highPairs(a, b);
  const highCD = highPairs(c, d);
  inline.always(putRow(list, i32x4.extract_lane(rows, 0), lowHalves(lowAB, lowCD), lane0(nobody)));
  inline.always(putRow(list, i32x4.extract_lane(rows, 1), highHalves(lowAB, lowCD), lane1(nobody)));
  inline.always(putRow(list, i32x4.extract_lane(rows, 2), lowHalves(highAB, highCD), lane2(nobody)));
  inline.always(putRow(list, i32x4.extract_lane(rows, 3), highHalves(highAB, highCD), lane3(nobody)));
}

function putRow(list: Neighbours, row: i32, keys: v128, nobody: v128): void {
  const size = list.size;
  const slots = or(and(keys, splatInts(SLOT_BITS)), i32x4.eq(keys, nobody));
  list.slot.setLanes(row * size, size === 4 ? slots : choose(firstLanes(size), slots, list.slot.lanes(row * size)));
}
