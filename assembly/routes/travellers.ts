// Which tanks are on their way somewhere, and by which route.
import { Aim, Battle, Behavior, TankState } from "../generated/layout";
import { allInts, both, equalInts } from "../math/lanes";

/** A bit for each behaviour that follows routes; `flock` does only when it has a goal. */
export const ROUTED: u32 =
  (1 << (<u32>Behavior.advance)) |
  (1 << (<u32>Behavior.goal)) |
  (1 << (<u32>Behavior.patrol)) |
  (1 << (<u32>Behavior.flock));

/** Of the four tanks from `slot` on, those that have stopped to attack. Behaviours from `chase` on never do. */
export function haltedLanes(battle: Battle, slot: i32): v128 {
  const tanks = battle.tanks;
  const isAttacking = i32x4.ge_s(tanks.aim.lanes(slot), allInts(Aim.tank));
  const mayHalt = i32x4.lt_s(tanks.behavior.lanes(slot), allInts(Behavior.chase));
  return both(both(isAttacking, mayHalt), equalInts(battle.types.fireOnTheMove.lookUp(tanks.type.lanes(slot)), 0));
}

/** Of the four tanks from `slot` on, the living ones whose behaviour is `advance`, `goal` or `patrol`. */
export function travellingLanes(battle: Battle, slot: i32): v128 {
  const state = battle.tanks.state.lanes(slot);
  return both(i32x4.ge_s(state, allInts(TankState.advancing)), i32x4.le_s(state, allInts(TankState.patrolling)));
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
