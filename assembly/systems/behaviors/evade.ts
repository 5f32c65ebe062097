// Evading goes by the distance to the nearest enemy, with hysteresis. With a wall ahead, it picks the best open way.

import { listLanes } from "../../core/lists";
import { Column } from "../../core/table";
import { Battle, Behavior, Plan, Steering, TankState, Ways } from "../../generated/layout";
import { cosines, sines, TURN } from "../../math/angles";
import { lengthOf } from "../../math/geometry";
import {
  add,
  and,
  any,
  atMost,
  below,
  bitsOf,
  choose,
  clamp,
  counting,
  div,
  dot,
  equalInts,
  max,
  min,
  mul,
  negate,
  or,
  reduceMax,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { turnLanes } from "../../rules/turns";
import { freeRun, freeRuns } from "../../spatial/free-run";
import { followsLanes } from "./quarry";

const LOOK_SECONDS: f32 = 0.2;
const WAYS = 16;
/** A way is worth the distance that it ends from the enemy, less this many times what it closes in on the way. */
const CAUTION: f32 = 2;
/** Keeps a bound on the safe side. */
const ROUNDING: f32 = 1e-4;

/** For a block that has found its quarries. */
export function evade(battle: Battle, first: i32, end: i32, steering: Steering): void {
  const tanks = battle.tanks;
  let due = 0;
  for (let slot = first; slot < end; slot += 4) {
    const evades = followsLanes(battle, slot, Behavior.evade);
    if (!any(evades)) continue;
    const looks = inline.always(takeStates(battle, slot, slot - first, evades, steering));
    due = inline.always(listLanes(steering.due, due, slot - first, looks));
  }
  for (let index = 0; index < due; index++) {
    const lane = steering.due[index];
    const slot = first + lane;
    findWayOut(
      battle,
      slot,
      tanks.x[slot] - steering.quarryX[lane],
      tanks.y[slot] - steering.quarryY[lane],
      steering.ways,
    );
  }
  for (let slot = first; slot < end; slot += 4) {
    const flees = and(
      equalInts(tanks.behavior.lanes(slot), Behavior.evade),
      equalInts(tanks.state.lanes(slot), TankState.evading),
    );
    if (any(flees)) inline.always(flee(battle, slot, slot - first, flees, steering));
  }
}

/** It gives those that look for a way out now. */
function takeStates(battle: Battle, slot: i32, lane: i32, evades: v128, steering: Steering): v128 {
  const tanks = battle.tanks;
  const type = tanks.type.lanes(slot);
  const state = tanks.state.lanes(slot);
  const wasEvading = equalInts(state, TankState.evading);
  const distance = battle.types.evadeDistance.lookUp(type);
  const band = battle.types.evadeHysteresis.lookUp(type);
  const limit = max(choose(wasEvading, add(distance, band), sub(distance, band)), splat(0));
  const gapSquared = steering.gapSquared.lanes(lane);
  const isWithin = and(evades, atMost(gapSquared, mul(limit, limit)));
  const isEvading = and(isWithin, or(wasEvading, below(root(gapSquared), limit)));
  const next = choose(isEvading, splatInts(TankState.evading), splatInts(TankState.wander));
  tanks.state.setLanes(slot, choose(evades, next, state));
  return and(isEvading, or(v128.not(wasEvading), inline.always(turnLanes(battle, tanks.id.lanes(slot), LOOK_SECONDS))));
}

function flee(battle: Battle, slot: i32, lane: i32, flees: v128, steering: Steering): void {
  const tanks = battle.tanks;
  const x = tanks.x.lanes(slot);
  const y = tanks.y.lanes(slot);
  const goesRound = equalInts(tanks.plan.lanes(slot), Plan.passing);
  const wantX = choose(goesRound, sub(tanks.steerX.lanes(slot), x), sub(x, steering.quarryX.lanes(lane)));
  const wantY = choose(goesRound, sub(tanks.steerY.lanes(slot), y), sub(y, steering.quarryY.lanes(lane)));
  steering.wantX.setLanes(lane, choose(flees, wantX, steering.wantX.lanes(lane)));
  steering.wantY.setLanes(lane, choose(flees, wantY, steering.wantY.lanes(lane)));
  tanks.drive.setLanes(slot, choose(flees, battle.types.step.lookUp(tanks.type.lanes(slot)), tanks.drive.lanes(slot)));
}

/** Leaves a steering point where straight away is blocked within a second and a turn, and otherwise none. */
function findWayOut(battle: Battle, slot: i32, awayX: f32, awayY: f32, ways: Ways): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const gap = lengthOf(awayX, awayY) + <f32>1e-6;
  const safe = types.evadeDistance[type] + types.evadeHysteresis[type];
  const turning = min<f32>(types.step[type] / (types.turnStep[type] + <f32>1e-9), safe);
  const warning = min<f32>(types.step[type] * battle.tickRate, safe) + turning + tanks.radius[slot];
  tanks.plan[slot] = Plan.none;
  if (freeRun(battle.ground, x, y, awayX / gap, awayY / gap, warning) >= warning) return;

  const horizon: f32 = 1.5 * safe + warning;
  for (let way = 0; way < WAYS; way += 4) {
    const angles = div(mul(splat(TURN), f32x4.convert_i32x4_s(counting(way))), splat(<f32>WAYS));
    const alongX = inline.always(cosines(angles));
    const alongY = inline.always(sines(angles));
    // Turning takes time, which also keeps it from dithering between two ways.
    const offCourse = sub(sub(splat(1), mul(alongX, tanks.headX.splat(slot))), mul(alongY, tanks.headY.splat(slot)));
    const delay = mul(splat(turning), offCourse);
    const most = max(splat(gap), inline.always(gainsAfter(awayX, awayY, gap, alongX, alongY, splat(horizon))));
    ways.alongX.setLanes(way, alongX);
    ways.alongY.setLanes(way, alongY);
    ways.delay.setLanes(way, delay);
    ways.worth.setLanes(way, sub(add(mul(most, splat(1 + ROUNDING)), splat(ROUNDING * horizon)), delay));
  }
  const best = findBestWay(battle, slot, awayX, awayY, gap, horizon, ways);
  tanks.steerX[slot] = x + ways.alongX[best] * horizon;
  tanks.steerY[slot] = y + ways.alongY[best] * horizon;
  tanks.plan[slot] = Plan.passing;
}

/**
 * Branch and bound. Each `worth` starts as the most that the way can have, which it does at one end or the other. The
 * quarter with the best way is measured, until that way is one that has been.
 */
function findBestWay(battle: Battle, slot: i32, awayX: f32, awayY: f32, gap: f32, horizon: f32, ways: Ways): i32 {
  let measured = 0;
  while (true) {
    const best = inline.always(firstBest(ways.worth));
    const way = best & ~3;
    if ((measured >> way) & 1) return best;
    measured |= 1 << way;
    const alongX = ways.alongX.lanes(way);
    const alongY = ways.alongY.lanes(way);
    const runs = freeRuns(battle.ground, battle.tanks.x[slot], battle.tanks.y[slot], alongX, alongY, horizon);
    const gains = inline.always(gainsAfter(awayX, awayY, gap, alongX, alongY, runs));
    ways.worth.setLanes(way, sub(gains, ways.delay.lanes(way)));
  }
}

function firstBest(worths: Column<f32>): i32 {
  let most = worths.lanes(0);
  for (let way = 4; way < WAYS; way += 4) most = max(most, worths.lanes(way));
  most = splat(reduceMax(most));
  let bits = 0;
  for (let way = 0; way < WAYS; way += 4) bits |= bitsOf(f32x4.eq(worths.lanes(way), most)) << way;
  return ctz(bits);
}

/** What driving that far along each of four ways is worth, turning aside. */
function gainsAfter(awayX: f32, awayY: f32, gap: f32, alongX: v128, alongY: v128, runs: v128): v128 {
  const nearestAt = clamp(negate(dot(splat(awayX), splat(awayY), alongX, alongY)), splat(0), runs);
  const closing = sub(splat(gap), gapsAfter(awayX, awayY, alongX, alongY, nearestAt));
  return sub(gapsAfter(awayX, awayY, alongX, alongY, runs), mul(splat(CAUTION), closing));
}

/** Its distance from the enemy after driving that far along each of four ways. */
function gapsAfter(awayX: f32, awayY: f32, alongX: v128, alongY: v128, runs: v128): v128 {
  return root(squared(add(splat(awayX), mul(alongX, runs)), add(splat(awayY), mul(alongY, runs))));
}
