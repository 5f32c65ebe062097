// Tells a block of observers about the units that their search has found, four places at a time.
import { Column } from "../core/table";
import { Battle, HEALTH_PARTS, Neighbours, ObservationBatch, TankState, Units } from "../generated/layout";
import { bearings } from "../math/angles";
import {
  and,
  andNot,
  counting,
  equalInts,
  firstLanes,
  fromDoubles,
  min,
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
export function healthIn(parts: Column<f64>, rows: v128): v128 {
  const perPoint = f64x2.splat(<f64>HEALTH_PARTS);
  return fromDoubles(f64x2.div(parts.gatherLow(rows), perPoint), f64x2.div(parts.gatherHigh(rows), perPoint));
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
  const firstPlace = first * size;
  const places = (end - first) * size;
  // Short loops, as the processor can then overlap the long chains of arithmetic in several turns of one.
  const perSize = reciprocalOf(size);
  for (let done = 0; done < places; done += 4) {
    const rows = observersOf(perSize, first, done);
    inline.always(
      locate(batch, list, units, firstPlace + done, rows, isPresentAt(list, firstPlace + done, places - done)),
    );
  }
  for (let done = 0; done < places; done += 4) {
    const place = firstPlace + done;
    const isPresent = isPresentAt(list, place, places - done);
    const slots = and(list.slot.lanes(place), isPresent);
    list.distance.setLanes(place, root(squared(list.dx.lanes(place), list.dy.lanes(place))));
    if (ofMissiles) describeMissiles(battle, list, place, slots, isPresent);
    else inline.always(describeTanks(battle, batch, list, place, slots, isPresent));
  }
}

/** Enough to divide all the places of a block exactly by a list's size, with a multiplication. */
const RECIPROCAL_BITS = 18;

export function reciprocalOf(size: i32): v128 {
  return splatInts((1 << RECIPROCAL_BITS) / size + 1);
}

/** The rows of the four places that are `done` after the first of row `first`. */
export function observersOf(perSize: v128, first: i32, done: i32): v128 {
  return i32x4.add(splatInts(first), i32x4.shr_u(i32x4.mul(counting(done), perSize), RECIPROCAL_BITS));
}

export function isPresentAt(list: Neighbours, place: i32, left: i32): v128 {
  return and(i32x4.gt_s(list.slot.lanes(place), splatInts(-1)), firstLanes(left));
}

/** Where a list has whole vectors of places, all four are one observer's. */
export function ofObservers<T>(column: Column<T>, rows: v128, list: Neighbours): v128 {
  return list.size & 3 ? column.gather(rows) : column.splat(i32x4.extract_lane(rows, 0));
}

function locate(
  batch: ObservationBatch,
  list: Neighbours,
  units: Units,
  place: i32,
  rows: v128,
  isPresent: v128,
): void {
  const slots = and(list.slot.lanes(place), isPresent);
  const dx = sub(units.x.gather(slots), inline.always(ofObservers(batch.self.x, rows, list)));
  const dy = sub(units.y.gather(slots), inline.always(ofObservers(batch.self.y, rows, list)));
  list.present.setLanes(place, i32x4.shr_u(isPresent, 31));
  list.dx.setLanes(place, and(dx, isPresent));
  list.dy.setLanes(place, and(dy, isPresent));
  if (list.hasId) list.id.setLanes(place, or(units.id.gather(slots), v128.not(isPresent)));
}

function describeTanks(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  place: i32,
  slots: v128,
  isPresent: v128,
): void {
  const tanks = battle.tanks;
  list.type.setLanes(place, and(tanks.type.gather(slots), isPresent));
  list.vx.setLanes(place, and(tanks.vx.gather(slots), isPresent));
  list.vy.setLanes(place, and(tanks.vy.gather(slots), isPresent));
  list.health.setLanes(place, and(inline.always(healthLanes(battle, slots)), isPresent));
  if (list.hasHeading) list.heading.setLanes(place, and(tanks.heading.gather(slots), isPresent));
  if (!list.hasTarget) return;
  const targets =
    list === batch.friends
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
  list.health.setLanes(place, and(damageLanes(battle, weapons), isPresent));
  if (list.hasHeading) list.heading.setLanes(place, bearings(vx, vy));
  if (!list.hasTarget) return;
  list.target.setLanes(place, livingIds(battle, or(missiles.target.gather(rows), v128.not(isPresent))));
}
