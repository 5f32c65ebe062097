// Chasing goes by the distance to the nearest enemy alone, with hysteresis at each threshold.

import { listLanes } from "../../core/lists";
import { Battle, Behavior, Plan, Steering, TankState, ThreadScratch } from "../../generated/layout";
import {
  add,
  and,
  andNot,
  any,
  atMost,
  below,
  choose,
  cross,
  div,
  dot,
  equalInts,
  magnitude,
  max,
  mul,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { cullClearRays, isBlocked } from "../../spatial/ray-batch";
import { followsLanes } from "./quarry";

/** For a block that has found its quarries. */
export function chase(battle: Battle, first: i32, end: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const rays = scratch.rays;
  let cast = 0;
  for (let slot = first; slot < end; slot += 4) {
    const chases = followsLanes(battle, slot, Behavior.chase);
    if (!any(chases)) continue;
    const lane = slot - first;
    const isCaught = inline.always(takeStates(battle, slot, lane, chases, scratch.steering));
    const isSeen = i32x4.eq(battle.quarries.slot.lanes(slot), tanks.sees.lanes(slot));
    rays.toX.setLanes(lane, scratch.steering.quarryX.lanes(lane));
    rays.toY.setLanes(lane, scratch.steering.quarryY.lanes(lane));
    cast = inline.always(listLanes(rays.queue, cast, lane, andNot(isCaught, isSeen)));
  }
  // Nobody is caught behind a wall.
  const kept = cullClearRays(battle.ground, tanks.x, tanks.y, first, tanks.areInTheOpen ? 0 : cast, rays);
  for (let index = 0; index < kept; index++) {
    const lane = rays.queue[index];
    if (isBlocked(battle.ground, index, tanks.x[first + lane], tanks.y[first + lane], rays))
      tanks.state[first + lane] = TankState.chasing;
  }
  for (let slot = first; slot < end; slot += 4) {
    const hasQuarry = andNot(
      followsLanes(battle, slot, Behavior.chase),
      equalInts(tanks.state.lanes(slot), TankState.wander),
    );
    if (any(hasQuarry)) inline.always(pursue(battle, slot, slot - first, hasQuarry, scratch.steering));
  }
}

/** As if there were no walls. It gives those that have caught their quarry. */
function takeStates(battle: Battle, slot: i32, lane: i32, chases: v128, steering: Steering): v128 {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = tanks.type.lanes(slot);
  const state = tanks.state.lanes(slot);
  const band = mul(splat(0.5), types.chaseHysteresis.lookUp(type));
  const wandered = equalInts(state, TankState.wander);
  const hadCaught = equalInts(state, TankState.caught);
  const distance = types.chaseDistance.lookUp(type);
  const caught = types.chaseCaught.lookUp(type);
  const loseAt = max(choose(wandered, sub(distance, band), add(distance, andNot(band, hadCaught))), splat(0));
  const catchAt = choose(hadCaught, add(caught, band), sub(caught, andNot(band, wandered)));
  const gapSquared = steering.gapSquared.lanes(lane);
  const isWithin = and(chases, atMost(gapSquared, mul(loseAt, loseAt)));
  const isCaught = and(isWithin, atMost(root(gapSquared), catchAt));
  const next = choose(
    isCaught,
    splatInts(TankState.caught),
    choose(isWithin, splatInts(TankState.chasing), splatInts(TankState.wander)),
  );
  tanks.state.setLanes(slot, choose(chases, next, state));
  steering.catchAt.setLanes(lane, catchAt);
  return isCaught;
}

function pursue(battle: Battle, slot: i32, lane: i32, hasQuarry: v128, steering: Steering): void {
  const tanks = battle.tanks;
  const type = tanks.type.lanes(slot);
  const isChasing = and(hasQuarry, equalInts(tanks.state.lanes(slot), TankState.chasing));
  const goesRound = and(isChasing, equalInts(tanks.plan.lanes(slot), Plan.passing));
  const dx = sub(choose(goesRound, tanks.steerX.lanes(slot), steering.quarryX.lanes(lane)), tanks.x.lanes(slot));
  const dy = sub(choose(goesRound, tanks.steerY.lanes(slot), steering.quarryY.lanes(lane)), tanks.y.lanes(slot));
  steering.wantX.setLanes(lane, choose(hasQuarry, dx, steering.wantX.lanes(lane)));
  steering.wantY.setLanes(lane, choose(hasQuarry, dy, steering.wantY.lanes(lane)));

  // At full speed it would circle a quarry that lies deep inside its turning circle, so there it turns on the spot.
  const step = battle.types.step.lookUp(type);
  const turning = div(step, add(battle.types.turnStep.lookUp(type), splat(1e-9)));
  const ahead = dot(dx, dy, tanks.headX.lanes(slot), tanks.headY.lanes(slot));
  const aside = magnitude(cross(dx, dy, tanks.headX.lanes(slot), tanks.headY.lanes(slot)));
  const nearEnough = andNot(max(steering.catchAt.lanes(lane), tanks.radius.lanes(slot)), goesRound);
  const canReach = atMost(sub(turning, root(squared(ahead, sub(aside, turning)))), nearEnough);
  const drives = andNot(and(isChasing, canReach), andNot(goesRound, below(splat(0), ahead)));
  tanks.drive.setLanes(slot, choose(drives, step, tanks.drive.lanes(slot)));
}
