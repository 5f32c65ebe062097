// Holds each policy's tanks to their last orders, over whatever the built-in rules chose for them in this tick.
import { listLanes, padList } from "../core/lists";
import { blockEnd } from "../core/parallel";
import { Column } from "../core/table";
import { Aim, Battle, Behavior, BLOCK, TankState, ThreadScratch } from "../generated/layout";
import { and, andNot, any, choose, equalInts, firstLanes, mul, or, splatInts } from "../math/lanes";
import { aimAhead } from "../spatial/corners";

/** So far off that the tank's own move does not change the direction to it. */
const HORIZON: f32 = 1e6;

export function holdActions(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const pilots = battle.policies.pilots;
  // Those that lead take the places of the gunners that have been seen to.
  const leaders = scratch.targeting.adjusting;
  const gunners = inline.always(holdLevers(battle, block, leaders));
  let leading = 0;
  for (let index = 0; index < gunners; index++) {
    const slot = leaders[index];
    const id = tanks.id[slot];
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

/**
 * Lists the tanks whose guns have orders too, and gives their number. Orders are stored by id, and so miss the cache; with
 * no branch on them, those misses overlap.
 */
function holdLevers(battle: Battle, block: i32, gunners: Column<i32>): i32 {
  const tanks = battle.tanks;
  const pilots = battle.policies.pilots;
  let count = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot += 4) {
    const isAlive = andNot(firstLanes(end - slot), equalInts(tanks.state.lanes(slot), TankState.dead));
    const hasPilot = and(isAlive, i32x4.lt_s(tanks.id.lanes(slot), splatInts(pilots.count)));
    if (!any(hasPilot)) continue;
    const ids = and(tanks.id.lanes(slot), hasPilot);
    const type = tanks.type.lanes(slot);
    const obeys = and(hasPilot, equalInts(tanks.behavior.lanes(slot), Behavior.policy));
    const drive = mul(pilots.throttle.gather(ids), battle.types.step.lookUp(type));
    const turn = mul(pilots.turn.gather(ids), battle.types.turnStep.lookUp(type));
    tanks.drive.setLanes(slot, choose(obeys, drive, tanks.drive.lanes(slot)));
    tanks.turn.setLanes(slot, choose(obeys, turn, tanks.turn.lanes(slot)));
    const isLeftAlone = equalInts(or(pilots.leads.gather(ids), pilots.ownsGun.gather(ids)), 0);
    count = inline.always(listLanes(gunners, count, slot, andNot(hasPilot, isLeftAlone)));
  }
  return count;
}

function leadAsTold(battle: Battle, slots: v128): void {
  const tanks = battle.tanks;
  const targets = tanks.target.gather(slots);
  const share = battle.policies.pilots.lead.gather(tanks.id.gather(slots));
  const speed = battle.types.shellSpeed.lookUp(tanks.type.gather(slots));
  aimAhead(battle, slots, mul(share, tanks.vx.gather(targets)), mul(share, tanks.vy.gather(targets)), speed);
}
