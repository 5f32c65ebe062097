// A seeker's lock and its three laws of guidance. Each adds at most `steer` to the velocity, and keeps the speed.
import { Battle, Guidance, TankState } from "../../generated/layout";
import { clamp, leadTime, lengthOf, lengthSquared } from "../../math/geometry";
import { nearestEnemy } from "../../spatial/grid";

/** A target is dead astern when the sine of its angle off the tail is below this. */
const ASTERN: f32 = 1e-4;

export function guideSeeker(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const tanks = battle.tanks;
  const weapons = battle.weapons;
  const weapon = <i32>missiles.weapon[row];
  const x = missiles.x[row];
  const y = missiles.y[row];
  let target = missiles.target[row];
  if (target < 0 || tanks.state[target] === TankState.dead) {
    target = nearestEnemy(battle.tankGrid, x, y, missiles.team[row], weapons.lockRange[weapon]);
    missiles.target[row] = target;
    if (target < 0) return;
  }

  const vx = missiles.vx[row];
  const vy = missiles.vy[row];
  const speed = weapons.speed[weapon];
  const guidance = weapons.guidance[weapon];
  let steer = weapons.steer[weapon];
  let dx = tanks.x[target] - x;
  let dy = tanks.y[target] - y;
  if (guidance !== Guidance.pursuit) {
    // The tank has made this tick's move and the missile has not, so these laws take it back to the same moment.
    const targetVx = tanks.vx[target];
    const targetVy = tanks.vy[target];
    dx -= targetVx * battle.tickLength;
    dy -= targetVy * battle.tickLength;
    if (guidance === Guidance.lead) {
      const away = dx * targetVx + dy * targetVy;
      const ahead = leadTime(lengthSquared(dx, dy), away, lengthSquared(targetVx, targetVy), speed);
      dx += targetVx * ahead;
      dy += targetVy * ahead;
    } else if (dx * vx + dy * vy > 0) {
      // It turns `gain` times as fast as the line of sight does. That law cannot turn round, so pursuit does.
      const sightTurn = (dx * (targetVy - vy) - dy * (targetVx - vx)) / (lengthSquared(dx, dy) + <f32>1e-12);
      steer = clamp<f32>(weapons.gain[weapon] * sightTurn * speed * battle.tickLength, -steer, steer);
      dx = -vy;
      dy = vx;
    }
  }

  const along = dx * vx + dy * vy;
  if (abs<f32>(dx * vy - dy * vx) < -along * ASTERN) {
    const rail = <f32>missiles.rail[row];
    dx = -vy * rail;
    dy = vx * rail;
  }
  const pull = steer / (lengthOf(dx, dy) + <f32>1e-12);
  const steeredX = vx + dx * pull;
  const steeredY = vy + dy * pull;
  const length = lengthOf(steeredX, steeredY);
  if (length < 1e-12) return;
  missiles.vx[row] = steeredX * (speed / length);
  missiles.vy[row] = steeredY * (speed / length);
}
