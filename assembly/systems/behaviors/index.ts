// Decides what each hull does. A behaviour sets `drive`, and either `turn` or a direction on the desk to steer for.
import { blockEnd } from "../../core/parallel";
import { Battle, Behavior, BLOCK, Desk, TankState } from "../../generated/layout";
import { bearings } from "../../math/angles";
import { add, all, any, below, both, choose, cross, dot, equalInts, mul, squared, sub, within } from "../../math/lanes";
import { Purpose, stream } from "../../math/random";
import { isHalted } from "../../routes/travellers";
import { chase, evade } from "./chase";
import { flock } from "./flock";
import { travel } from "./travel";
import { wander } from "./wander";

/** A tank pressed this deep into one ahead, in radii, stops driving. Without that, deep crowds would crush their front. */
const FULL_SQUEEZE: f32 = 0.3;

/** A blocked tank slips to its right by this share of its drive, so that two which meet head on get past. */
const VEER: f32 = 0.02;

export function decide(battle: Battle, block: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const first = block * BLOCK;
  const end = blockEnd(block, tanks.active);
  const wandering = stream(battle.seed, Purpose.wander, battle.tick);
  desk.wantX.fillBytes(0, 0, BLOCK);
  desk.wantY.fillBytes(0, 0, BLOCK);

  for (let slot = first; slot < end; slot++) {
    const behavior = tanks.behavior[slot];
    const lane = slot - first;
    if (behavior === Behavior.manual || tanks.state[slot] === TankState.dead) continue;
    tanks.turn[slot] = 0;
    tanks.drive[slot] = 0;
    if (isHalted(battle, slot)) {
      desk.wantX[lane] = tanks.aimX[slot] - tanks.x[slot];
      desk.wantY[lane] = tanks.aimY[slot] - tanks.y[slot];
    } else if (behavior === Behavior.wander) inline.always(wander(battle, slot, wandering));
    else if (behavior === Behavior.chase) chase(battle, slot, lane, desk, wandering);
    else if (behavior === Behavior.evade) evade(battle, slot, lane, desk, wandering);
    else if (behavior === Behavior.flock) flock(battle, slot, lane, desk);
    else if (behavior !== Behavior.hold) travel(battle, slot, lane, desk);
  }

  for (let slot = first; slot < end; slot += 4) {
    steer(battle, slot, slot - first, desk);
    giveWay(battle, slot, slot - first, desk);
  }
}

function steer(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const wantX = desk.wantX.lanes(lane);
  const wantY = desk.wantY.lanes(lane);
  const isSteering = below(all(0), squared(wantX, wantY));
  if (!any(isSteering)) return;
  const headX = tanks.headX.lanes(slot);
  const headY = tanks.headY.lanes(slot);
  const error = inline.always(bearings(dot(headX, headY, wantX, wantY), cross(headX, headY, wantX, wantY)));
  tanks.turn.setLanes(slot, choose(isSteering, error, tanks.turn.lanes(slot)));
}

function giveWay(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const squeeze = desk.squeeze.lanes(lane);
  if (!any(squeeze)) return;
  const isOwnDriver = v128.not(equalInts(tanks.behavior.lanes(slot), Behavior.manual));
  const drive = tanks.drive.lanes(slot);
  const lost = both(mul(drive, within(mul(squeeze, all(1 / FULL_SQUEEZE)), all(0), all(1))), isOwnDriver);
  const slip = mul(lost, all(VEER));
  tanks.drive.setLanes(slot, sub(drive, lost));
  tanks.pushX.setLanes(slot, sub(tanks.pushX.lanes(slot), mul(tanks.headY.lanes(slot), slip)));
  tanks.pushY.setLanes(slot, add(tanks.pushY.lanes(slot), mul(tanks.headX.lanes(slot), slip)));
}
