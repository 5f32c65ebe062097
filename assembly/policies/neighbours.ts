// Tells a block of observers about the units that their search has found, four places at a time.
import { Column } from "../core/table";
import { Battle, HEALTH_PARTS, Neighbours, ObservationBatch, TankState, Units } from "../generated/layout";
import { bearings } from "../math/angles";
import {
  add,
  and,
  andNot,
  counting,
  equalInts,
  firstLanes,
  min,
  mul,
  or,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";

/** Stands for "lethal", which is infinite in the kernel. */
export const MOST_DAMAGE: f32 = 1e9;

/** Four rows of a column of health parts, as health. */
function healthIn(parts: Column<f64>, rows: v128): v128 {
  const perPoint = f64x2.splat(<f64>HEALTH_PARTS);
  const low = f64x2(parts[i32x4.extract_lane(rows, 0)], parts[i32x4.extract_lane(rows, 1)]);
  const high = f64x2(parts[i32x4.extract_lane(rows, 2)], parts[i32x4.extract_lane(rows, 3)]);
  return v128.shuffle<i64>(
    f32x4.demote_f64x2_zero(f64x2.div(low, perPoint)),
    f32x4.demote_f64x2_zero(f64x2.div(high, perPoint)),
    0,
    2,
  );
}

export function healthLanes(battle: Battle, slots: v128): v128 {
  return inline.always(healthIn(battle.tanks.health, slots));
}

export function damageLanes(battle: Battle, weapons: v128): v128 {
  return min(healthIn(battle.weapons.damage, weapons), splat(MOST_DAMAGE));
}

export function isLiving(battle: Battle, slot: i32): bool {
  return slot >= 0 && battle.tanks.state[slot] !== TankState.dead;
}

/** The slots, with -1 in place of the dead. */
export function livingLanes(battle: Battle, slots: v128): v128 {
  return or(slots, equalInts(battle.tanks.state.gather(i32x4.max_s(slots, splatInts(0))), TankState.dead));
}

function livingIds(battle: Battle, slots: v128): v128 {
  const isNobody = i32x4.shr_s(inline.always(livingLanes(battle, slots)), 31);
  return or(battle.tanks.id.gather(andNot(slots, isNobody)), isNobody);
}

/** Fills the places of the observers from row `first` to `end`. Empty places are -1 or 0 throughout. */
export function describe(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  first: i32,
  end: i32,
  ofMissiles: bool,
): void {
  const size = list.size;
  if (size === 0) return;
  const units = ofMissiles ? battle.missiles.base : battle.tanks.base;
  const perSize = splat(1 / <f32>size);
  for (let done = 0, places = (end - first) * size; done < places; done += 4) {
    const place = first * size + done;
    const offsets = i32x4.trunc_sat_f32x4_s(mul(add(f32x4.convert_i32x4_s(counting(done)), splat(0.5)), perSize));
    const rows = i32x4.add(offsets, splatInts(first));
    const isPresent = and(i32x4.ge_s(list.slot.lanes(place), splatInts(0)), firstLanes(places - done));
    const slots = and(list.slot.lanes(place), isPresent);
    inline.always(locate(batch, list, units, place, rows, slots, isPresent));
    if (ofMissiles) describeMissiles(battle, list, place, slots, isPresent);
    else inline.always(describeTanks(battle, list, place, slots, isPresent, list === batch.friends));
  }
}

function locate(
  batch: ObservationBatch,
  list: Neighbours,
  units: Units,
  place: i32,
  rows: v128,
  slots: v128,
  isPresent: v128,
): void {
  const dx = and(sub(units.x.gather(slots), batch.self.x.gather(rows)), isPresent);
  const dy = and(sub(units.y.gather(slots), batch.self.y.gather(rows)), isPresent);
  list.present.setLanes(place, and(splatInts(1), isPresent));
  list.id.setLanes(place, or(units.id.gather(slots), v128.not(isPresent)));
  list.dx.setLanes(place, dx);
  list.dy.setLanes(place, dy);
  list.distance.setLanes(place, root(squared(dx, dy)));
}

function describeTanks(
  battle: Battle,
  list: Neighbours,
  place: i32,
  slots: v128,
  isPresent: v128,
  areFriends: bool,
): void {
  const tanks = battle.tanks;
  list.type.setLanes(place, and(tanks.type.gather(slots), isPresent));
  list.vx.setLanes(place, and(tanks.vx.gather(slots), isPresent));
  list.vy.setLanes(place, and(tanks.vy.gather(slots), isPresent));
  list.heading.setLanes(place, and(tanks.heading.gather(slots), isPresent));
  list.health.setLanes(place, and(inline.always(healthLanes(battle, slots)), isPresent));
  const targets = areFriends
    ? inline.always(livingIds(battle, or(tanks.target.gather(slots), v128.not(isPresent))))
    : splatInts(-1);
  list.target.setLanes(place, targets);
}

function describeMissiles(battle: Battle, list: Neighbours, place: i32, rows: v128, isPresent: v128): void {
  const missiles = battle.missiles;
  const weapons = and(missiles.weapon.gather(rows), isPresent);
  const vx = and(missiles.vx.gather(rows), isPresent);
  const vy = and(missiles.vy.gather(rows), isPresent);
  list.type.setLanes(place, weapons);
  list.vx.setLanes(place, vx);
  list.vy.setLanes(place, vy);
  list.heading.setLanes(place, bearings(vx, vy));
  list.health.setLanes(place, and(damageLanes(battle, weapons), isPresent));
  list.target.setLanes(place, livingIds(battle, or(missiles.target.gather(rows), v128.not(isPresent))));
}
