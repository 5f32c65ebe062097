// Low flight by brute force; see core/validation.ts.
import { isSampled } from "../../core/validation";
import { Battle, TankState } from "../../generated/layout";
import { impactTime } from "../../spatial/hulls";
import { CLEAR } from "../../spatial/rays";
import { validateRay } from "../../spatial/validate-rays";

/** A missile that has yet to move meets no hull before that share of the tick, and with `isWayClear` no wall at all. */
export function validateSweep(battle: Battle, row: i32, time: f32, isWayClear: bool): void {
  const missiles = battle.missiles;
  const tanks = battle.tanks;
  const x = missiles.x[row];
  const y = missiles.y[row];
  const moveX = missiles.vx[row] * battle.tickLength;
  const moveY = missiles.vy[row] * battle.tickLength;
  if (!isSampled(max(tanks.active, missiles.count), x)) return;
  if (isWayClear) validateRay(battle.ground, x, y, x + moveX, y + moveY, CLEAR);
  for (let slot = 0; slot < tanks.active; slot++) {
    const isSpared =
      tanks.team[slot] === missiles.team[row] && (!battle.friendlyFire || tanks.id[slot] === missiles.owner[row]);
    if (tanks.state[slot] !== TankState.dead && !isSpared) assert(impactTime(battle, slot, x, y, moveX, moveY) >= time);
  }
}
