// Decides what each hull does. A behaviour sets `drive`, and either `turn` or a direction on the desk to steer for.

import { listLanes } from "../../core/lists";
import { blockEnd } from "../../core/parallel";
import { Battle, Behavior, BLOCK, Desk, TankState } from "../../generated/layout";
import { bearings } from "../../math/angles";
import {
  add,
  all,
  allInts,
  any,
  below,
  both,
  choose,
  cross,
  dot,
  equalInts,
  mul,
  squared,
  sub,
  unless,
  within,
} from "../../math/lanes";
import { haltedLanes, ROUTED } from "../../routes/travellers";
import { chase, evade } from "./chase";
import { flock } from "./flock";
import { travel } from "./travel";
import { wander } from "./wander";

/** A tank pressed this deep into one ahead, in radii, stops driving. Without that, deep crowds would crush their front. */
const FULL_SQUEEZE: f32 = 0.3;

/** A blocked tank slips to its right by this share of its drive, so that two which meet head on get past. */
const VEER: f32 = 0.02;

export function decide(battle: Battle, block: i32, desk: Desk): void {
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  const social = haltOrList(battle, first, end, desk);
  for (let index = 0; index < social; index++) {
    const lane = desk.list[index];
    const behavior = battle.tanks.behavior[first + lane];
    if (behavior === Behavior.flock) flock(battle, first + lane, lane, desk);
    else if (behavior === Behavior.chase) chase(battle, first + lane, lane, desk);
    else evade(battle, first + lane, lane, desk);
  }
  wander(battle, first, end);
  if (battle.orders.behaviors & ROUTED) travel(battle, first, end, desk);
  for (let slot = first; slot < end; slot += 4) {
    inline.always(steer(battle, slot, slot - first, desk));
    inline.always(giveWay(battle, slot));
  }
}

/** Stops all but those driven from outside, turns the halted to their aim, and lists those that go by their neighbours. */
function haltOrList(battle: Battle, first: i32, end: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  const turns = tanks.turn;
  const drives = tanks.drive;
  let listed = 0;
  for (let slot = first; slot < end; slot += 4) {
    const behavior = tanks.behavior.lanes(slot);
    const isManual = i32x4.ge_s(behavior, allInts(Behavior.manual));
    turns.setLanes(slot, both(turns.lanes(slot), isManual));
    drives.setLanes(slot, both(drives.lanes(slot), isManual));
    const isHalted = inline.always(haltedLanes(battle, slot));
    desk.wantX.setLanes(slot - first, both(sub(tanks.aimX.lanes(slot), tanks.x.lanes(slot)), isHalted));
    desk.wantY.setLanes(slot - first, both(sub(tanks.aimY.lanes(slot), tanks.y.lanes(slot)), isHalted));
    const isSocial = unless(i32x4.ge_s(behavior, allInts(Behavior.chase)), isManual);
    if (any(isSocial))
      listed = listLanes(
        desk.list,
        listed,
        slot - first,
        unless(isSocial, equalInts(tanks.state.lanes(slot), TankState.dead)),
      );
  }
  return listed;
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

function giveWay(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const squeeze = tanks.squeeze.lanes(slot);
  if (!any(squeeze)) return;
  const drive = tanks.drive.lanes(slot);
  const isOwnDriver = unless(v128.not(equalInts(tanks.behavior.lanes(slot), Behavior.manual)), below(drive, all(0)));
  const lost = both(mul(drive, within(mul(squeeze, all(1 / FULL_SQUEEZE)), all(0), all(1))), isOwnDriver);
  const slip = mul(lost, all(VEER));
  // A free tank keeps its very bits, whoever shares its vector: -0 less -0 would be 0.
  tanks.drive.setLanes(slot, choose(equalInts(squeeze, 0), drive, sub(drive, lost)));
  tanks.pushX.setLanes(slot, sub(tanks.pushX.lanes(slot), mul(tanks.headY.lanes(slot), slip)));
  tanks.pushY.setLanes(slot, add(tanks.pushY.lanes(slot), mul(tanks.headX.lanes(slot), slip)));
}
