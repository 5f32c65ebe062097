// In a small battle it is faster to measure every pair of tanks than to ask a grid. Four observers share the lanes, and
// each keeps its nearest five so far by a chain of minimums and maximums, with no branch. What is compared is a key: a
// squared distance whose last bits have given way to the tank's slot. Where keys are too close to tell, nearest.ts decides.
//
// Observers are taken in the grid's order, so each four stand close together, and are spared the tanks that are far from all.
import { listValues, packLanes } from "../core/lists";
import { Battle, BLOCK, Nearest, Neighbours, ObservationBatch, Spots } from "../generated/layout";
import { cosines, sines } from "../math/angles";
import {
  add,
  and,
  andNot,
  atMost,
  below,
  bitsOf,
  choose,
  equalInts,
  firstLanes,
  max,
  mul,
  or,
  reduceMax,
  reduceMin,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { inCone } from "../spatial/cone";
import { MARGIN, NOWHERE, onTeam, slotsOf } from "../spatial/grid";

/** The fifth nearest is kept only to show that the fourth is surely nearer. */
const MOST_PLACES = 4;

const SLOT_BITS = BLOCK - 1;

/** Whether the batch's tanks are all of one team, in a battle that is small enough. */
export function suitsAllPairs(battle: Battle, batch: ObservationBatch): bool {
  const tanks = battle.tanks;
  if (tanks.active > BLOCK || battle.policies.fullSight || max(batch.enemies.size, batch.friends.size) > MOST_PLACES)
    return false;
  const team = tanks.team[batch.slot[0]];
  for (let row = 1; row < batch.count; row++) if (tanks.team[batch.slot[row]] !== team) return false;
  return true;
}

/** Lists the batch's tanks, and the living friends and enemies of their team. The two searches below need these. */
export function listSides(battle: Battle, batch: ObservationBatch, query: Nearest): void {
  const grid = battle.tankGrid;
  const rowOf = query.rowOfSlot;
  const team = battle.tanks.team.splat(batch.slot[0]);
  for (let slot = 0; slot < battle.tanks.active; slot += 4) rowOf.setLanes(slot, splatInts(-1));
  for (let row = 0, count = batch.count; row < count; row++) rowOf[batch.slot[row]] = row;
  let observers = 0;
  let friends = 0;
  let enemies = 0;
  for (let entry = 0, end = grid.count; entry < end; entry += 4) {
    const x = grid.x.lanes(entry);
    const y = grid.y.lanes(entry);
    const isLiving = and(firstLanes(end - entry), below(x, splat(NOWHERE)));
    const slots = and(slotsOf(grid.tag.lanes(entry)), isLiving);
    const isFriend = and(isLiving, onTeam(grid.tag.lanes(entry), team));
    const rows = rowOf.gather(slots);
    observers = inline.always(listValues(query.observers, observers, rows, andNot(isFriend, i32x4.shr_s(rows, 31))));
    friends = inline.always(listSpots(query, FRIENDS + friends, slots, x, y, isFriend)) - FRIENDS;
    enemies = inline.always(listSpots(query, ENEMIES + enemies, slots, x, y, andNot(isLiving, isFriend))) - ENEMIES;
  }
  // The lanes past the last do its work again.
  query.observers.setLanes(observers, query.observers.splat(observers - 1));
  query.friends = friends;
  query.enemies = enemies;
}

/** Where each of three lists starts among the spots. */
const FRIENDS = 0;
const ENEMIES = BLOCK + 4;
const NEARBY = 2 * ENEMIES;

function listSpots(query: Nearest, end: i32, slots: v128, x: v128, y: v128, mask: v128): i32 {
  const bits = bitsOf(mask);
  query.spots.slot.setLanes(end, packLanes(slots, bits));
  query.spots.x.setLanes(end, packLanes(x, bits));
  query.spots.y.setLanes(end, packLanes(y, bits));
  return end + popcnt(bits);
}

/** Lists those of some spots that are within `reach` of the box round four observers. Gives the list's end. */
function listNearby(query: Nearest, first: i32, end: i32, x: v128, y: v128, reach: v128): i32 {
  const spots = query.spots;
  const wider = add(reach, splat(MARGIN));
  const left = splat(reduceMin(sub(x, wider)));
  const right = splat(reduceMax(add(x, wider)));
  const top = splat(reduceMin(sub(y, wider)));
  const bottom = splat(reduceMax(add(y, wider)));
  let listed = NEARBY;
  for (let spot = first; spot < end; spot += 4) {
    const otherX = spots.x.lanes(spot);
    const otherY = spots.y.lanes(spot);
    const isInside = and(
      and(atMost(left, otherX), atMost(otherX, right)),
      and(atMost(top, otherY), atMost(otherY, bottom)),
    );
    listed = inline.always(listSpots(query, listed, spots.slot.lanes(spot), otherX, otherY, isInside));
  }
  return listed;
}

/** Each of these two lists in `query.rows` the rows whose answer is in doubt, and gives their number. */
export function findAllEnemies(battle: Battle, batch: ObservationBatch, query: Nearest): i32 {
  const tanks = battle.tanks;
  const types = battle.types;
  const mayBeHidden = splatInts(-(<i32>(battle.ground.hasObstacles | types.anyBlockedByTanks)));
  const end = ENEMIES + query.enemies;
  query.spots.x.setLanes(end, splat(NOWHERE));
  let doubts = 0;
  for (let observer = 0; observer < batch.count; observer += 4) {
    const rows = query.observers.lanes(observer);
    const slots = batch.slot.gather(rows);
    const x = tanks.x.gather(slots);
    const y = tanks.y.gather(slots);
    const type = tanks.type.gather(slots);
    const range = types.sightRange.lookUp(type);
    const nearby = inline.always(listNearby(query, ENEMIES, end, x, y, range));
    let lookX = tanks.headX.gather(slots);
    let lookY = tanks.headY.gather(slots);
    if (types.anyBarrelSight) {
      const alongHull = equalInts(types.looksAlongBarrel.gather(type), 0);
      lookX = choose(alongHull, lookX, cosines(tanks.barrel.gather(slots)));
      lookY = choose(alongHull, lookY, sines(tanks.barrel.gather(slots)));
    }
    const coneCos = types.coneCos.lookUp(type);
    const coneSin = types.coneSin.lookUp(type);
    const isInDoubt = inline.always(
      findAmong(
        query.spots,
        NEARBY,
        nearby,
        batch.enemies,
        rows,
        slots,
        x,
        y,
        false,
        mayBeHidden,
        range,
        lookX,
        lookY,
        coneCos,
        coneSin,
      ),
    );
    doubts = listValues(query.rows, doubts, rows, and(isInDoubt, firstLanes(batch.count - observer)));
  }
  return doubts;
}

export function findAllFriends(battle: Battle, batch: ObservationBatch, query: Nearest): i32 {
  const tanks = battle.tanks;
  const types = battle.types;
  const none = splatInts(0);
  let doubts = 0;
  for (let observer = 0; observer < batch.count; observer += 4) {
    const rows = query.observers.lanes(observer);
    const slots = batch.slot.gather(rows);
    const x = tanks.x.gather(slots);
    const y = tanks.y.gather(slots);
    const type = tanks.type.gather(slots);
    const earshot = max(types.sightRange.lookUp(type), types.radioRange.lookUp(type));
    const isInDoubt = inline.always(
      findAmong(
        query.spots,
        FRIENDS,
        query.friends,
        batch.friends,
        rows,
        slots,
        x,
        y,
        true,
        none,
        earshot,
        none,
        none,
        none,
        none,
      ),
    );
    doubts = listValues(query.rows, doubts, rows, and(isInDoubt, firstLanes(batch.count - observer)));
  }
  return doubts;
}

/**
 * Fills the places of four observers from some spots, taking no heed of walls or hulls. An enemy must be in the cone
 * that the last four arguments give. It is true for each observer whose answer is in doubt.
 */
function findAmong(
  spots: Spots,
  start: i32,
  end: i32,
  list: Neighbours,
  rows: v128,
  slots: v128,
  x: v128,
  y: v128,
  wantsFriends: bool,
  mayBeHidden: v128,
  range: v128,
  lookX: v128,
  lookY: v128,
  coneCos: v128,
  coneSin: v128,
): v128 {
  const coarse = splatInts(~SLOT_BITS);
  // The first key that is surely out of range. Any that may or may not be is close to it, and so in doubt.
  const nobody = i32x4.add(or(mul(range, range), splatInts(SLOT_BITS)), splatInts(1));
  let first = nobody;
  let second = nobody;
  let third = nobody;
  let fourth = nobody;
  let fifth = nobody;
  for (let spot = start; spot < end; spot++) {
    const dx = sub(spots.x.splat(spot), x);
    const dy = sub(spots.y.splat(spot), y);
    const other = spots.slot.splat(spot);
    const isUnwanted = wantsFriends
      ? i32x4.eq(other, slots)
      : v128.not(inline.always(inCone(dx, dy, lookX, lookY, coneCos, coneSin)));
    const key = or(and(squared(dx, dy), coarse), or(other, isUnwanted));
    fifth = i32x4.min_u(fifth, i32x4.max_u(fourth, key));
    fourth = i32x4.min_u(fourth, i32x4.max_u(third, key));
    third = i32x4.min_u(third, i32x4.max_u(second, key));
    second = i32x4.min_u(second, i32x4.max_u(first, key));
    first = i32x4.min_u(first, key);
  }
  inline.always(
    putPlaces(
      list,
      rows,
      slotOfKey(first, nobody),
      slotOfKey(second, nobody),
      slotOfKey(third, nobody),
      slotOfKey(fourth, nobody),
    ),
  );
  const isClose = or(
    or(areClose(first, second), areClose(second, third)),
    or(areClose(third, fourth), areClose(fourth, fifth)),
  );
  return or(isClose, andNot(mayBeHidden, i32x4.eq(first, nobody)));
}

function slotOfKey(key: v128, nobody: v128): v128 {
  return or(and(key, splatInts(SLOT_BITS)), i32x4.eq(key, nobody));
}

/** Two keys are the same only if both are nobody's. */
function areClose(nearer: v128, farther: v128): v128 {
  return andNot(i32x4.le_s(i32x4.sub(farther, nearer), splatInts(BLOCK)), i32x4.eq(nearer, farther));
}

/** Transposes four places of four observers. */
function putPlaces(list: Neighbours, rows: v128, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
  const lowCD = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  const highAB = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
  const highCD = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
  inline.always(putRow(list, i32x4.extract_lane(rows, 0), v128.shuffle<i64>(lowAB, lowCD, 0, 2)));
  inline.always(putRow(list, i32x4.extract_lane(rows, 1), v128.shuffle<i64>(lowAB, lowCD, 1, 3)));
  inline.always(putRow(list, i32x4.extract_lane(rows, 2), v128.shuffle<i64>(highAB, highCD, 0, 2)));
  inline.always(putRow(list, i32x4.extract_lane(rows, 3), v128.shuffle<i64>(highAB, highCD, 1, 3)));
}

function putRow(list: Neighbours, row: i32, slots: v128): void {
  const size = list.size;
  list.slot.setLanes(row * size, size === 4 ? slots : choose(firstLanes(size), slots, list.slot.lanes(row * size)));
}
