// Holds each policy's tanks to their last orders, over whatever the built-in rules chose for them in this tick.
import { padList } from "../core/lists";
import { blockEnd } from "../core/parallel";
import { Aim, Battle, Behavior, BLOCK, TankState, ThreadScratch } from "../generated/layout";
import { mul } from "../math/lanes";
import { aimAhead } from "../spatial/corners";

/** So far off that the tank's own move does not change the direction to it. */
const HORIZON: f32 = 1e6;

export function holdActions(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const pilots = battle.policies.pilots;
  const leaders = scratch.targeting.adjusting;
  let leading = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    const id = tanks.id[slot];
    if (id >= pilots.count || tanks.state[slot] === TankState.dead) continue;
    if (tanks.behavior[slot] === Behavior.policy) {
      tanks.drive[slot] = pilots.throttle[id] * battle.types.step[tanks.type[slot]];
      tanks.turn[slot] = pilots.turn[id] * battle.types.turnStep[tanks.type[slot]];
    }
    if (pilots.leads[id] && tanks.aim[slot] >= Aim.tank) {
      if (tanks.aim[slot] === Aim.tank && !pilots.ownsGun[id]) leaders[leading++] = slot;
      // To hold its fire, the barrel follows a mere point.
      if (!pilots.fire[id]) tanks.aim[slot] = Aim.point;
    }
    if (!pilots.ownsGun[id]) continue;
    tanks.target[slot] = -1;
    tanks.aim[slot] = Aim.point;
    tanks.aimX[slot] = tanks.x[slot] + HORIZON * pilots.aimX[id];
    tanks.aimY[slot] = tanks.y[slot] + HORIZON * pilots.aimY[id];
    tanks.trigger[slot] |= pilots.fire[id];
  }
  padList(leaders, leading);
  for (let index = 0; index < leading; index += 4) leadAsTold(battle, leaders.lanes(index));
}

function leadAsTold(battle: Battle, slots: v128): void {
  const tanks = battle.tanks;
  const targets = tanks.target.gather(slots);
  const share = battle.policies.pilots.lead.gather(tanks.id.gather(slots));
  const speed = battle.types.shellSpeed.lookUp(tanks.type.gather(slots));
  aimAhead(battle, slots, mul(share, tanks.vx.gather(targets)), mul(share, tanks.vy.gather(targets)), speed);
}
