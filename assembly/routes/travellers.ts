// Which tanks are on their way somewhere, and by which route.
import { Aim, Battle, Behavior } from "../generated/layout";

/** A bit for each behaviour that follows routes; `flock` does only when it has a goal. */
export const ROUTED: u32 =
  (1 << (<u32>Behavior.advance)) |
  (1 << (<u32>Behavior.goal)) |
  (1 << (<u32>Behavior.patrol)) |
  (1 << (<u32>Behavior.flock));

const NEVER_HALTS: u32 = (1 << (<u32>Behavior.chase)) | (1 << (<u32>Behavior.evade)) | (1 << (<u32>Behavior.flock));

/** Whether a tank has stopped to attack. */
export function isHalted(battle: Battle, slot: i32): bool {
  const tanks = battle.tanks;
  if (tanks.aim[slot] < Aim.tank || battle.types.fireOnTheMove[tanks.type[slot]]) return false;
  return !((NEVER_HALTS >> <u32>tanks.behavior[slot]) & 1);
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
