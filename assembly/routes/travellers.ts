// Which tanks are on their way somewhere, and by which route.
import { Aim, Battle, BehaviorTraits, TankState } from "../generated/layout";
import { and, andNot, equalInts, splatInts } from "../math/lanes";

/** Of the four tanks from `slot` on, those that have stopped to attack.  */
export function haltedLanes(battle: Battle, slot: i32): v128 {
  const tanks = battle.tanks;
  const isAttacking = i32x4.ge_s(tanks.aim.lanes(slot), splatInts(Aim.tank));
  const mayHalt = BehaviorTraits.haltsLanes(tanks.behavior.lanes(slot));
  return and(and(isAttacking, mayHalt), equalInts(tanks.fireOnTheMove.lanes(slot), 0));
}

/** Of the four tanks from `slot` on, the living ones whose behaviour drives to a steering point. */
export function travellingLanes(battle: Battle, slot: i32): v128 {
  const isDead = equalInts(battle.tanks.state.lanes(slot), TankState.dead);
  return andNot(BehaviorTraits.travelsLanes(battle.tanks.behavior.lanes(slot)), isDead);
}

/** The goal or waypoint that a tank is bound for, or -1. */
export function stopOf(battle: Battle, slot: i32): i32 {
  const order = battle.tanks.order[slot];
  return battle.orders.stops[order] > 0 ? battle.orders.firstStop[order] + battle.tanks.leg[slot] : -1;
}

/** The route of a tank that has a stop. */
export function routeOf(battle: Battle, slot: i32): i32 {
  return battle.stops.route[stopOf(battle, slot)];
}

/** Whether a tank that has a stop steers straight for that, and not for a point on the way or as near as it can get. */
export function seesOwnGoal(battle: Battle, slot: i32): bool {
  const stop = stopOf(battle, slot);
  return battle.tanks.steerX[slot] === battle.stops.x[stop] && battle.tanks.steerY[slot] === battle.stops.y[stop];
}
