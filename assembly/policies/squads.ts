// A squad is the living tanks under one policy, or the missiles of one weapon that a policy guides.
import { enter } from "../core/enter";
import { addId, makeRoomForIds, takeLowestId } from "../core/id-set";
import { listLanes, listValues } from "../core/lists";
import { Column } from "../core/table";
import { Battle, Behavior, BLOCK, ObservationBatch, TankState } from "../generated/layout";
import { and, andNot, any, equalInts, firstLanes, splatInts } from "../math/lanes";

/** The squad of the tanks under an order, or -1. */
function squadOf(battle: Battle, order: i32): i32 {
  return battle.orders.behavior[order] === Behavior.policy ? battle.policies.orders.policy[order] : -1;
}

/** Makes a row of the batch for each of the squad's units, by rising id unless `inAnyOrder`. */
export function listSquad(battle: Battle, batch: ObservationBatch, squad: i32, inAnyOrder: bool): void {
  const weapon = battle.policies.deciders.weapon[squad];
  batch.squad = squad;
  batch.ofMissiles = <u8>(weapon >= 0);
  batch.count =
    weapon >= 0
      ? listMissiles(battle, batch, squad)
      : inAnyOrder
        ? listStored(battle, batch, squad)
        : listTanks(battle, batch, squad);
  // The lanes past the last must name a unit too.
  batch.slot.setLanes(batch.count, splatInts(0));
}

function listTanks(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  batch.reserve(battle.tanks.living);
  if (battle.policies.pilots.count > 4 * battle.tanks.active + BLOCK) return listSurvivors(battle, batch, squad);
  const tanks = battle.tanks;
  // A squad's tanks mostly have one order, so orders are looked up only when they change.
  let lastOrders = splatInts(-1);
  let obeys = splatInts(0);
  let count = 0;
  for (let id = 0, end = battle.policies.pilots.count; id < end; id += 4) {
    const isTank = firstLanes(end - id);
    const slots = and(battle.roster.slot.lanes(id), isTank);
    const orders = tanks.order.gather(slots);
    if (any(v128.xor(orders, lastOrders))) obeys = inline.always(obeyingLanes(battle, orders, squad));
    lastOrders = orders;
    const isMember = andNot(and(obeys, isTank), equalInts(tanks.state.gather(slots), TankState.dead));
    inline.always(listValues(batch.slot, count, slots, isMember));
    count = inline.always(listLanes(batch.id, count, id, isMember));
  }
  return count;
}

/** In map order, which keeps all that follows in the cache. That takes 9% off a tick of `trained-army` at a million. */
function listStored(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  const tanks = battle.tanks;
  batch.reserve(tanks.living);
  let count = 0;
  for (let slot = 0; slot < tanks.active; slot += 4) {
    const isLiving = andNot(firstLanes(tanks.active - slot), equalInts(tanks.state.lanes(slot), TankState.dead));
    const isMember = and(isLiving, inline.always(obeyingLanes(battle, and(tanks.order.lanes(slot), isLiving), squad)));
    inline.always(listValues(batch.id, count, tanks.id.lanes(slot), isMember));
    count = inline.always(listLanes(batch.slot, count, slot, isMember));
  }
  return count;
}

function obeyingLanes(battle: Battle, orders: v128, squad: i32): v128 {
  const isPolicy = equalInts(battle.orders.behavior.gather(orders), Behavior.policy);
  return and(isPolicy, equalInts(battle.policies.orders.policy.gather(and(orders, isPolicy)), squad));
}

/** The same, without a visit to the dead. No tank is firing between ticks, so that set is free. */
function listSurvivors(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  const members = battle.firing;
  makeRoomForIds(members, battle.tanks.count);
  for (let slot = 0; slot < battle.tanks.active; slot++) {
    if (battle.tanks.state[slot] === TankState.dead) continue;
    if (squadOf(battle, battle.tanks.order[slot]) === squad) addId(members, battle.tanks.id[slot]);
  }
  let count = 0;
  for (let id = takeLowestId(members, 0); id >= 0; id = takeLowestId(members, id)) {
    batch.id[count] = id;
    batch.slot[count++] = battle.roster.slot[id];
  }
  return count;
}

/** A `team` of -1 is any. */
function isMissileOf(battle: Battle, row: i32, weapon: i32, team: i32): bool {
  return <i32>battle.missiles.weapon[row] === weapon && (team < 0 || <i32>battle.missiles.team[row] === team);
}

function listMissiles(battle: Battle, batch: ObservationBatch, squad: i32): i32 {
  const missiles = battle.missiles;
  const weapon = battle.policies.deciders.weapon[squad];
  const team = battle.policies.deciders.team[squad];
  batch.reserve(missiles.count);
  let count = 0;
  let isSorted = true;
  for (let row = 0, last = -1; row < missiles.count; row++) {
    if (!inline.always(isMissileOf(battle, row, weapon, team))) continue;
    batch.slot[count++] = row;
    isSorted = isSorted && missiles.id[row] > last;
    last = missiles.id[row];
  }
  const isFew = count <= FEW_MISSILES;
  // A radix sort, there and back through the column of ids.
  for (let shift = 0; shift < 32 && !isSorted && !isFew; shift += 16) {
    sortByDigit(battle, batch, batch.slot, batch.id, count, shift);
    sortByDigit(battle, batch, batch.id, batch.slot, count, shift + 8);
  }
  for (let row = 0; row < count; row++) batch.id[row] = missiles.id[batch.slot[row]];
  if (isFew) sortByInsertion(batch.id, batch.slot, count);
  return count;
}

/** Up to this many are sorted sooner than a radix sort has cleared its counts. */
const FEW_MISSILES = 64;

function sortByInsertion(ids: Column<i32>, slots: Column<i32>, count: i32): void {
  for (let row = 1; row < count; row++) {
    const id = ids[row];
    const slot = slots[row];
    let place = row;
    for (; place > 0 && ids[place - 1] > id; place--) {
      ids[place] = ids[place - 1];
      slots[place] = slots[place - 1];
    }
    ids[place] = id;
    slots[place] = slot;
  }
}

/** A stable counting sort of missiles by one byte of their ids. */
function sortByDigit(
  battle: Battle,
  batch: ObservationBatch,
  from: Column<i32>,
  to: Column<i32>,
  count: i32,
  shift: i32,
): void {
  batch.digits.resize(257);
  const ids = battle.missiles.id;
  const starts = batch.digits.at;
  starts.fillBytes(0, 0, 257);
  for (let row = 0; row < count; row++) starts[((ids[from[row]] >> shift) & 255) + 1] += 1;
  for (let digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
  for (let row = 0; row < count; row++) {
    const digit = (ids[from[row]] >> shift) & 255;
    to[starts[digit]] = from[row];
    starts[digit] += 1;
  }
}

/** Fills the deciders' `units`. */
export function countUnits(battle: Battle): void {
  enter(battle);
  const deciders = battle.policies.deciders;
  deciders.units.fillBytes(0, 0, deciders.count);
  for (let slot = 0; battle.policies.pilots.count > 0 && slot < battle.tanks.active; slot++) {
    const squad = squadOf(battle, battle.tanks.order[slot]);
    if (squad >= 0 && battle.tanks.state[slot] !== TankState.dead) deciders.units[squad] += 1;
  }
  for (let squad = 0; squad < deciders.count; squad++) {
    for (let row = 0; deciders.weapon[squad] >= 0 && row < battle.missiles.count; row++) {
      deciders.units[squad] += <i32>isMissileOf(battle, row, deciders.weapon[squad], deciders.team[squad]);
    }
  }
}
