// Evading goes by the distance to the nearest enemy, with hysteresis. With a wall ahead, it picks the best open way.

import { packLanes } from "../../core/lists";
import { Battle, Plan, Steering, TankState } from "../../generated/layout";
import { cosines, sines, TURN } from "../../math/angles";
import { lengthOf } from "../../math/geometry";
import {
  add,
  below,
  bitsOf,
  clamp,
  counting,
  div,
  dot,
  first,
  mul,
  negate,
  root,
  splat,
  squared,
  sub,
} from "../../math/lanes";
import { isTurnOf } from "../../rules/turns";
import { freeRun, freeRuns } from "../../spatial/free-run";
import { quarryOf } from "./quarry";

const LOOK_SECONDS: f32 = 0.2;
const DIRECTIONS = 16;
/** A way is worth the distance that it ends from the enemy, less this many times what it closes in on the way. */
const CAUTION: f32 = 2;

export function evade(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const wasEvading = tanks.state[slot] === TankState.evading;
  const limit = types.evadeDistance[type] + (wasEvading ? types.evadeHysteresis[type] : -types.evadeHysteresis[type]);
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const threat = inline.always(quarryOf(battle, slot, lane, limit, steering));
  if (threat < 0 || (!wasEvading && battle.lastGaps.at[slot] >= limit)) {
    tanks.state[slot] = TankState.wander;
    return;
  }
  const awayX = x - tanks.x[threat];
  const awayY = y - tanks.y[threat];
  if (!wasEvading || isTurnOf(battle, slot, LOOK_SECONDS)) findWayOut(battle, slot, awayX, awayY);
  const goesRound = tanks.plan[slot] === Plan.passing;
  tanks.state[slot] = TankState.evading;
  steering.wantX[lane] = goesRound ? tanks.steerX[slot] - x : awayX;
  steering.wantY[lane] = goesRound ? tanks.steerY[slot] - y : awayY;
  tanks.drive[slot] = types.step[type];
}

/** Leaves a steering point where straight away is blocked within a second and a turn, and otherwise none. */
function findWayOut(battle: Battle, slot: i32, awayX: f32, awayY: f32): void {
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
  let best: f32 = -Infinity;
  for (let direction = 0; direction < DIRECTIONS; direction += 4) {
    const angles = div(mul(splat(TURN), f32x4.convert_i32x4_s(counting(direction))), splat(<f32>DIRECTIONS));
    const alongX = cosines(angles);
    const alongY = sines(angles);
    const runs = freeRuns(battle.ground, x, y, alongX, alongY, horizon);
    const nearestAt = clamp(negate(dot(splat(awayX), splat(awayY), alongX, alongY)), splat(0), runs);
    const closing = sub(splat(gap), gapsAfter(awayX, awayY, alongX, alongY, nearestAt));
    // Turning takes time, which also keeps it from dithering between two ways.
    const offCourse = sub(sub(splat(1), mul(alongX, tanks.headX.splat(slot))), mul(alongY, tanks.headY.splat(slot)));
    const gained = sub(gapsAfter(awayX, awayY, alongX, alongY, runs), mul(splat(CAUTION), closing));
    const worths = sub(gained, mul(splat(turning), offCourse));
    for (let lanes = bitsOf(below(splat(best), worths)); lanes !== 0; lanes &= bitsOf(below(splat(best), worths))) {
      best = first(packLanes(worths, lanes));
      tanks.steerX[slot] = x + first(packLanes(alongX, lanes)) * horizon;
      tanks.steerY[slot] = y + first(packLanes(alongY, lanes)) * horizon;
      tanks.plan[slot] = Plan.passing;
    }
  }
}

/** Its distance from the enemy after driving that far along each of four ways. */
function gapsAfter(awayX: f32, awayY: f32, alongX: v128, alongY: v128, runs: v128): v128 {
  return root(squared(add(splat(awayX), mul(alongX, runs)), add(splat(awayY), mul(alongY, runs))));
}
