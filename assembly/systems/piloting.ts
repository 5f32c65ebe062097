// Holds each policy's tanks to their last orders, over whatever the built-in rules chose for them in this tick.
import { blockEnd } from "../core/parallel";
import { Aim, Battle, Behavior, BLOCK, TankState } from "../generated/layout";
import { aimAhead } from "../spatial/corners";

/** So far off that the tank's own move does not change the direction to it. */
const HORIZON: f32 = 1e6;

export function holdActions(battle: Battle, block: i32): void {
  const tanks = battle.tanks;
  const pilots = battle.policies.pilots;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    const id = tanks.id[slot];
    if (id >= pilots.count || tanks.state[slot] === TankState.dead) continue;
    if (tanks.behavior[slot] === Behavior.policy) {
      tanks.drive[slot] = pilots.throttle[id] * battle.types.step[tanks.type[slot]];
      tanks.turn[slot] = pilots.turn[id] * battle.types.turnStep[tanks.type[slot]];
    }
    if (pilots.leads[id] && tanks.aim[slot] >= Aim.tank) leadAsTold(battle, slot, id);
    if (!pilots.ownsGun[id]) continue;
    tanks.target[slot] = -1;
    tanks.aim[slot] = Aim.point;
    tanks.aimX[slot] = tanks.x[slot] + HORIZON * pilots.aimX[id];
    tanks.aimY[slot] = tanks.y[slot] + HORIZON * pilots.aimY[id];
    tanks.trigger[slot] |= pilots.fire[id];
  }
}

/** To hold its fire, the barrel follows a mere point. */
function leadAsTold(battle: Battle, slot: i32, id: i32): void {
  const tanks = battle.tanks;
  const target = tanks.target[slot];
  const share = battle.policies.pilots.lead[id];
  if (tanks.aim[slot] === Aim.tank)
    aimAhead(
      battle,
      slot,
      share * tanks.vx[target],
      share * tanks.vy[target],
      battle.types.shellSpeed[tanks.type[slot]],
    );
  if (!battle.policies.pilots.fire[id]) tanks.aim[slot] = Aim.point;
}
