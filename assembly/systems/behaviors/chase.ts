// Chasing and evading go by the distance to the nearest enemy alone, with hysteresis at each threshold.
import { Battle, Steering, TankState } from "../../generated/layout";
import { lengthOf } from "../../math/geometry";
import { nearestEnemy } from "../../spatial/nearest";

export function chase(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const state = tanks.state[slot];
  const slack: f32 = 0.5 * types.chaseHysteresis[type];
  let loseAt = types.chaseDistance[type];
  let catchAt = types.chaseCaught[type];
  if (state === TankState.wander) loseAt -= slack;
  else if (state === TankState.caught) catchAt += slack;
  else {
    loseAt += slack;
    catchAt -= slack;
  }

  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const quarry = nearestEnemy(battle.tankGrid, x, y, tanks.team[slot], max<f32>(loseAt, 0));
  if (quarry < 0) {
    tanks.state[slot] = TankState.wander;
    return;
  }
  const dx = tanks.x[quarry] - x;
  const dy = tanks.y[quarry] - y;
  steering.wantX[lane] = dx;
  steering.wantY[lane] = dy;
  const isCaught = lengthOf(dx, dy) <= catchAt;
  tanks.state[slot] = isCaught ? TankState.caught : TankState.chasing;
  if (isCaught) return;

  // At full speed it would circle a quarry that lies deep inside its turning circle, so there it turns on the spot.
  const step = types.step[type];
  const turning = step / (types.turnStep[type] + <f32>1e-9);
  const ahead = dx * tanks.headX[slot] + dy * tanks.headY[slot];
  const aside = abs<f32>(dx * tanks.headY[slot] - dy * tanks.headX[slot]);
  if (turning - lengthOf(ahead, aside - turning) <= max<f32>(catchAt, tanks.radius[slot])) tanks.drive[slot] = step;
}

export function evade(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const wasEvading = tanks.state[slot] === TankState.evading;
  const limit = types.evadeDistance[type] + (wasEvading ? types.evadeHysteresis[type] : -types.evadeHysteresis[type]);
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const threat = nearestEnemy(battle.tankGrid, x, y, tanks.team[slot], max<f32>(limit, 0));
  if (threat >= 0 && (wasEvading || lengthOf(x - tanks.x[threat], y - tanks.y[threat]) < limit)) {
    tanks.state[slot] = TankState.evading;
    steering.wantX[lane] = x - tanks.x[threat];
    steering.wantY[lane] = y - tanks.y[threat];
    tanks.drive[slot] = types.step[type];
  } else {
    tanks.state[slot] = TankState.wander;
  }
}
