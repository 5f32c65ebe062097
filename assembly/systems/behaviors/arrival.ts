// When a tank has reached its goal, or passed a waypoint. Only one fits on the point, so the rest count from afar.

import { Battle, Behavior, Contact, Plan, TankState } from "../../generated/layout";
import { cosine, sine, TURN } from "../../math/angles";
import { lengthOf } from "../../math/geometry";
import { routeOf, stopOf } from "../../routes/travellers";
import { isTurnOf } from "../../rules/turns";
import { freeRun } from "../../spatial/free-run";
import { Among, queryRound } from "../../spatial/query";
import { firstUnit, nextUnit } from "../../spatial/within";

/** Near enough to a point to be on it, in units. */
export const ON_THE_SPOT: f32 = 0.1;
/** The `berth`, in radii, from which a tank that has run into its goal's crowd asks whether that has room. */
const PATIENCE: f32 = 4;
const RAYS = 16;
/** How often a tank on the fringe of a crowd looks whether that is still there, and how far past its hull, in radii. */
const FRINGE_SECONDS: f32 = 0.5;
const FRINGE_GAP: f32 = 2;

export function checkArrival(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const distance = lengthOf(tanks.steerX[slot] - tanks.x[slot], tanks.steerY[slot] - tanks.y[slot]);
  if (tanks.behavior[slot] !== Behavior.goal) passWaypoint(battle, slot, distance);
  else if (tanks.state[slot] === TankState.arrived) {
    if (!staysAtGoal(battle, slot, distance)) tanks.state[slot] = TankState.travelling;
  } else if (reachesGoal(battle, slot, distance)) tanks.state[slot] = TankState.arrived;
}

/** The radius that a crowd of tanks like this one fills on open ground, loosely. */
function crowdRadius(battle: Battle, slot: i32, crowd: i32): f32 {
  return battle.tanks.radius[slot] * (1 + 1.35 * sqrt<f32>(<f32>crowd));
}

/** It is on its goal, or held up inside the round crowd there, or against a crowd that has filled what walls leave it. */
function reachesGoal(battle: Battle, slot: i32, distance: f32): bool {
  const tanks = battle.tanks;
  const near = crowdRadius(battle, slot, battle.routes.arrived[routeOf(battle, slot)]);
  const isFinal = tanks.plan[slot] === Plan.final;
  if (isFinal && (distance <= ON_THE_SPOT || (tanks.squeeze[slot] > 0 && distance <= near))) return true;
  // Another tank has its place.
  if (isFinal && tanks.contact[slot] === Contact.passing && distance <= 2 * tanks.radius[slot]) return true;
  if (tanks.contact[slot] !== Contact.crowd || tanks.berth[slot] < PATIENCE * tanks.radius[slot]) return false;
  return openRadius(battle, slot) <= near;
}

/** The radius of a disc as large as the open ground that lies straight out from a tank's goal, as far as the tank is. */
function openRadius(battle: Battle, slot: i32): f32 {
  const tanks = battle.tanks;
  const isFinal = tanks.plan[slot] === Plan.final;
  const x = isFinal ? tanks.steerX[slot] : battle.stops.x[stopOf(battle, slot)];
  const y = isFinal ? tanks.steerY[slot] : battle.stops.y[stopOf(battle, slot)];
  const range = lengthOf(x - tanks.x[slot], y - tanks.y[slot]);
  let squares: f32 = 0;
  for (let ray = 0; ray < RAYS; ray++) {
    // Off the axes, or one ray down a street would stand for far more than the street.
    const angle = (TURN * (<f32>ray + 0.5)) / <f32>RAYS;
    const run = freeRun(battle.ground, x, y, cosine(angle), sine(angle), range);
    squares += run * run;
  }
  return sqrt<f32>(squares / <f32>RAYS);
}

/** It goes back once it has been pushed well away, or the friends between it and its goal have gone. */
function staysAtGoal(battle: Battle, slot: i32, distance: f32): bool {
  const tanks = battle.tanks;
  const near: f32 = 1.15 * crowdRadius(battle, slot, battle.routes.arrived[routeOf(battle, slot)] - 1);
  if ((tanks.plan[slot] === Plan.final && distance <= near) || !isTurnOf(battle, slot, FRINGE_SECONDS)) return true;
  // Tanks with other orders may have taken its place, and how many of them is not known.
  if (hasFriendAhead(battle, slot, true)) return true;
  return hasFriendAhead(battle, slot, false) && openRadius(battle, slot) <= near;
}

function hasFriendAhead(battle: Battle, slot: i32, withOtherOrder: bool): bool {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const range: f32 = (1 + FRINGE_GAP) * tanks.radius[slot] + tanks.maxRadius;
  const query = queryRound(battle, slot, Among.friends, range * range);
  for (let other = firstUnit(query); other >= 0; other = nextUnit(query, other)) {
    if (withOtherOrder && tanks.order[other] === tanks.order[slot]) continue;
    if ((tanks.x[other] - x) * (tanks.steerX[slot] - x) + (tanks.y[other] - y) * (tanks.steerY[slot] - y) > 0)
      return true;
  }
  return false;
}

function passWaypoint(battle: Battle, slot: i32, distance: f32): void {
  const tanks = battle.tanks;
  const isThere = distance <= max<f32>(tanks.radius[slot], ON_THE_SPOT);
  const isInCrowd =
    tanks.squeeze[slot] > 0 && distance <= crowdRadius(battle, slot, battle.routes.crowd[routeOf(battle, slot)]);
  if (!isThere && !isInCrowd) return;
  tanks.leg[slot] = (tanks.leg[slot] + 1) % battle.orders.stops[tanks.order[slot]];
  tanks.plan[slot] = Plan.none;
}
