// Evading goes by the distance to the nearest enemy, with hysteresis. With a wall ahead, it picks the best open way.

import { Battle, Plan, Steering, TankState } from "../../generated/layout";
import { cosine, sine, TURN } from "../../math/angles";
import { lengthOf } from "../../math/geometry";
import { clamp } from "../../math/lanes";
import { isTurnOf } from "../../rules/turns";
import { freeRun } from "../../spatial/free-run";
import { nearestEnemy } from "../../spatial/nearest";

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
  const threat = nearestEnemy(battle.tankGrid, x, y, tanks.team[slot], max<f32>(limit, 0));
  if (threat < 0 || (!wasEvading && lengthOf(x - tanks.x[threat], y - tanks.y[threat]) >= limit)) {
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
  for (let direction = 0; direction < DIRECTIONS; direction++) {
    const alongX = cosine((TURN * <f32>direction) / <f32>DIRECTIONS);
    const alongY = sine((TURN * <f32>direction) / <f32>DIRECTIONS);
    const run = freeRun(battle.ground, x, y, alongX, alongY, horizon);
    const nearestAt = clamp<f32>(-(awayX * alongX + awayY * alongY), 0, run);
    const closing = gap - lengthOf(awayX + alongX * nearestAt, awayY + alongY * nearestAt);
    // Turning takes time, which also keeps it from dithering between two ways.
    const detour = turning * (1 - alongX * tanks.headX[slot] - alongY * tanks.headY[slot]);
    const worth = lengthOf(awayX + alongX * run, awayY + alongY * run) - CAUTION * closing - detour;
    if (worth <= best) continue;
    best = worth;
    tanks.steerX[slot] = x + alongX * horizon;
    tanks.steerY[slot] = y + alongY * horizon;
    tanks.plan[slot] = Plan.passing;
  }
}
