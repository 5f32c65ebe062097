// A salvo missile flies out with its ring, bends toward its own target, and passes over everything else.
import { Battle, Fate, TankState } from "../../generated/layout";
import { leadTime, lengthOf, lengthSquared, NEVER } from "../../math/geometry";
import { impactTime } from "../../spatial/hulls";

/** Its steering tightens over this many seconds, until it points straight at the meeting point. So it cannot orbit. */
const FAN_TIME: f32 = 0.6;

export function flySalvo(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const tanks = battle.tanks;
  const target = missiles.target[row];
  if (tanks.state[target] === TankState.dead) {
    missiles.fate[row] = Fate.burst;
    return;
  }

  const weapon = <i32>missiles.weapon[row];
  const speed = battle.weapons.speed[weapon];
  const x = missiles.x[row];
  const y = missiles.y[row];
  const targetVx = tanks.vx[target];
  const targetVy = tanks.vy[target];
  let dx = tanks.x[target] - targetVx * battle.tickLength - x;
  let dy = tanks.y[target] - targetVy * battle.tickLength - y;
  const ahead = leadTime(
    lengthSquared(dx, dy),
    dx * targetVx + dy * targetVy,
    lengthSquared(targetVx, targetVy),
    speed,
  );
  dx += targetVx * ahead;
  dy += targetVy * ahead;

  // A missile with little fuel has no time for a wide fan.
  const fuel = battle.weapons.fuel[weapon];
  const fanTicks = min<f32>(FAN_TIME * battle.tickRate, 0.1 * <f32>fuel);
  const progress = min<f32>(<f32>(fuel - missiles.fuel[row] + 1) / fanTicks, 1);
  // Nor does it fan out any further once a tick in the wrong direction, and one back, would leave it short.
  const distance = lengthOf(dx, dy);
  const ticksToSpare = <f32>missiles.fuel[row] - distance / (speed * battle.tickLength);
  const pull: f32 = abs<f32>(ticksToSpare) < 2 ? 1 : progress * progress;
  const toward = (pull * speed) / (distance + <f32>1e-12);
  const steeredX = missiles.vx[row] * (1 - pull) + dx * toward;
  const steeredY = missiles.vy[row] * (1 - pull) + dy * toward;
  const length = lengthOf(steeredX, steeredY);
  if (length > 1e-12) {
    missiles.vx[row] = steeredX * (speed / length);
    missiles.vy[row] = steeredY * (speed / length);
  }

  const moveX = missiles.vx[row] * battle.tickLength;
  const moveY = missiles.vy[row] * battle.tickLength;
  const time = impactTime(battle, target, x, y, moveX, moveY);
  if (time !== NEVER) missiles.fate[row] = Fate.hitTank;
  missiles.x[row] = x + moveX * min<f32>(time, 1);
  missiles.y[row] = y + moveY * min<f32>(time, 1);
}
