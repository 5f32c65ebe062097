// Chasing goes by the distance to the nearest enemy alone, with hysteresis at each threshold.

import { Battle, Plan, Steering, TankState } from "../../generated/layout";
import { lengthOf } from "../../math/geometry";
import { greater } from "../../math/lanes";
import { CLEAR, findBlocker } from "../../spatial/rays";
import { quarryOf } from "./quarry";

export function chase(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const state = tanks.state[slot];
  const band: f32 = 0.5 * types.chaseHysteresis[type];
  let loseAt = types.chaseDistance[type];
  let catchAt = types.chaseCaught[type];
  if (state === TankState.wander) loseAt -= band;
  else if (state === TankState.caught) catchAt += band;
  else {
    loseAt += band;
    catchAt -= band;
  }

  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const quarry = inline.always(quarryOf(battle, slot, lane, loseAt, steering));
  if (quarry < 0) {
    tanks.state[slot] = TankState.wander;
    return;
  }
  const isCaught =
    battle.lastGaps.at[slot] <= catchAt &&
    (quarry === tanks.sees[slot] ||
      findBlocker(battle.ground, x, y, tanks.x[quarry], tanks.y[quarry], false) === CLEAR);
  tanks.state[slot] = isCaught ? TankState.caught : TankState.chasing;
  const goesRound = !isCaught && tanks.plan[slot] === Plan.passing;
  const dx = (goesRound ? tanks.steerX[slot] : tanks.x[quarry]) - x;
  const dy = (goesRound ? tanks.steerY[slot] : tanks.y[quarry]) - y;
  steering.wantX[lane] = dx;
  steering.wantY[lane] = dy;
  if (isCaught) return;

  // At full speed it would circle a quarry that lies deep inside its turning circle, so there it turns on the spot.
  const step = types.step[type];
  const turning = step / (types.turnStep[type] + <f32>1e-9);
  const ahead = dx * tanks.headX[slot] + dy * tanks.headY[slot];
  const aside = abs<f32>(dx * tanks.headY[slot] - dy * tanks.headX[slot]);
  const nearEnough: f32 = goesRound ? 0 : greater(catchAt, tanks.radius[slot]);
  if (turning - lengthOf(ahead, aside - turning) <= nearEnough && (!goesRound || ahead > 0)) tanks.drive[slot] = step;
}
