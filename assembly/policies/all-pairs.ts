// In a small battle it is faster to measure every pair of tanks than to ask a grid. Four observers share the lanes, and
// each keeps its nearest five so far by a chain of minimums and maximums, with no branch. What is compared is a key: a
// squared distance whose last bits have given way to the tank's slot. Where keys are too close to tell, nearest.ts decides.
import { listLanes, packLanes, sizeOfLanes } from "../core/lists";
import { Column } from "../core/table";
import { Battle, BLOCK, Nearest, Neighbours, ObservationBatch, TankState } from "../generated/layout";
import { cosines, sines } from "../math/angles";
import {
  and,
  andNot,
  atMost,
  bitsOf,
  choose,
  counting,
  equalInts,
  firstLanes,
  max,
  mul,
  or,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { inCone } from "../spatial/cone";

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

/** Each of these two lists in `query.rows` the rows whose answer is in doubt, and gives their number. */
export function findAllEnemies(battle: Battle, batch: ObservationBatch, query: Nearest): i32 {
  const tanks = battle.tanks;
  const types = battle.types;
  const others = listOthers(battle, batch, false, query);
  const hasWalls = splatInts(-(<i32>battle.ground.hasObstacles));
  let doubts = 0;
  for (let row = 0; row < batch.count; row += 4) {
    const slots = batch.slot.lanes(row);
    const type = tanks.type.gather(slots);
    let lookX = tanks.headX.gather(slots);
    let lookY = tanks.headY.gather(slots);
    if (types.anyBarrelSight) {
      const alongHull = equalInts(types.looksAlongBarrel.gather(type), 0);
      lookX = choose(alongHull, lookX, cosines(tanks.barrel.gather(slots)));
      lookY = choose(alongHull, lookY, sines(tanks.barrel.gather(slots)));
    }
    const mayBeHidden = or(hasWalls, splatInts(-(<i32>types.anyBlockedByTanks)));
    const range = types.sightRange.lookUp(type);
    const coneCos = types.coneCos.lookUp(type);
    const coneSin = types.coneSin.lookUp(type);
    const isInDoubt = inline.always(
      findAmongAll(
        battle,
        batch,
        batch.enemies,
        row,
        others,
        query,
        false,
        mayBeHidden,
        range,
        lookX,
        lookY,
        coneCos,
        coneSin,
      ),
    );
    doubts = listLanes(query.rows, doubts, row, isInDoubt);
  }
  return doubts;
}

export function findAllFriends(battle: Battle, batch: ObservationBatch, query: Nearest): i32 {
  const types = battle.types;
  const others = listOthers(battle, batch, true, query);
  const none = splatInts(0);
  let doubts = 0;
  for (let row = 0; row < batch.count; row += 4) {
    const type = battle.tanks.type.gather(batch.slot.lanes(row));
    const earshot = max(types.sightRange.lookUp(type), types.radioRange.lookUp(type));
    const isInDoubt = inline.always(
      findAmongAll(battle, batch, batch.friends, row, others, query, true, none, earshot, none, none, none, none),
    );
    doubts = listLanes(query.rows, doubts, row, isInDoubt);
  }
  return doubts;
}

/** Lists the slots and places of the living friends or enemies of the batch's team. Gives their number. */
function listOthers(battle: Battle, batch: ObservationBatch, wantsFriends: bool, query: Nearest): i32 {
  const tanks = battle.tanks;
  const team = tanks.team.splat(batch.slot[0]);
  const flip = splatInts(wantsFriends ? 0 : -1);
  let count = 0;
  for (let slot = 0, end = tanks.active; slot < end; slot += 4) {
    const isLiving = andNot(firstLanes(end - slot), equalInts(tanks.state.lanes(slot), TankState.dead));
    const bits = bitsOf(and(isLiving, v128.xor(i32x4.eq(tanks.team.lanes(slot), team), flip)));
    query.otherSlot.setLanes(count, packLanes(counting(slot), bits));
    query.otherX.setLanes(count, packLanes(tanks.x.lanes(slot), bits));
    query.otherY.setLanes(count, packLanes(tanks.y.lanes(slot), bits));
    count += sizeOfLanes(bits);
  }
  return count;
}

/**
 * Fills the places of the four observers from `row` on, taking no heed of walls or hulls. An enemy must be in the cone
 * that the last four arguments give. It is true for each observer whose answer is in doubt.
 */
function findAmongAll(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  row: i32,
  others: i32,
  query: Nearest,
  wantsFriends: bool,
  mayBeHidden: v128,
  range: v128,
  lookX: v128,
  lookY: v128,
  coneCos: v128,
  coneSin: v128,
): v128 {
  const slots = batch.slot.lanes(row);
  const x = battle.tanks.x.gather(slots);
  const y = battle.tanks.y.gather(slots);
  const bound = mul(range, range);
  const coarse = splatInts(~SLOT_BITS);
  let first = splatInts(-1);
  let second = first;
  let third = first;
  let fourth = first;
  let fifth = first;
  for (let index = 0; index < others; index++) {
    const dx = sub(query.otherX.splat(index), x);
    const dy = sub(query.otherY.splat(index), y);
    const other = query.otherSlot.splat(index);
    const gaps = squared(dx, dy);
    const isWanted = wantsFriends
      ? andNot(atMost(gaps, bound), i32x4.eq(other, slots))
      : and(atMost(gaps, bound), inline.always(inCone(dx, dy, lookX, lookY, coneCos, coneSin)));
    const key = or(or(and(gaps, coarse), other), v128.not(isWanted));
    fifth = i32x4.min_u(fifth, i32x4.max_u(fourth, key));
    fourth = i32x4.min_u(fourth, i32x4.max_u(third, key));
    third = i32x4.min_u(third, i32x4.max_u(second, key));
    second = i32x4.min_u(second, i32x4.max_u(first, key));
    first = i32x4.min_u(first, key);
  }
  inline.always(
    putPlaces(list.slot, list.size, row, slotOfKey(first), slotOfKey(second), slotOfKey(third), slotOfKey(fourth)),
  );
  const isClose = or(
    or(areClose(first, second), areClose(second, third)),
    or(areClose(third, fourth), areClose(fourth, fifth)),
  );
  return and(or(isClose, andNot(mayBeHidden, equalInts(first, -1))), firstLanes(batch.count - row));
}

/** -1 stays -1, as no distance has its sign bit set. */
function slotOfKey(key: v128): v128 {
  return or(and(key, splatInts(SLOT_BITS)), i32x4.shr_s(key, 31));
}

function areClose(nearer: v128, farther: v128): v128 {
  return andNot(i32x4.le_u(v128.xor(nearer, farther), splatInts(SLOT_BITS)), i32x4.shr_s(farther, 31));
}

/** Transposes four places of four observers. Each row's vector may run over into the next row, which is written later. */
function putPlaces(slots: Column<i32>, size: i32, row: i32, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
  const lowCD = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  const highAB = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
  const highCD = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
  slots.setLanes(row * size, v128.shuffle<i64>(lowAB, lowCD, 0, 2));
  slots.setLanes((row + 1) * size, v128.shuffle<i64>(lowAB, lowCD, 1, 3));
  slots.setLanes((row + 2) * size, v128.shuffle<i64>(highAB, highCD, 0, 2));
  slots.setLanes((row + 3) * size, v128.shuffle<i64>(highAB, highCD, 1, 3));
}
