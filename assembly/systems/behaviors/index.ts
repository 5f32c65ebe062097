// Decides what each hull does. A behaviour sets `drive`, and either `turn` or a direction in `steering` to steer for.

import { listLanes } from "../../core/lists";
import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, Behavior, BehaviorTraits, BLOCK, Steering, TankState, ThreadScratch } from "../../generated/layout";
import { bearings } from "../../math/angles";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  clamp,
  cross,
  dot,
  equalInts,
  mul,
  splat,
  squared,
  sub,
} from "../../math/lanes";
import { haltedLanes } from "../../routes/travellers";
import { heedAlarms } from "./alarm";
import { chase, evade } from "./chase";
import { flock, listHeadings } from "./flock";
import { fightTactically, pickTargets } from "./tactical";
import { travel } from "./travel";
import { wander } from "./wander";

/** A tank pressed this deep into one ahead, in radii, stops driving. Without that, deep crowds would crush their front. */
const FULL_SQUEEZE: f32 = 0.3;

/** A blocked tank slips to its right by this share of its drive, so that two which meet head on get past. */
const VEER: f32 = 0.02;

export function decide(battle: Battle): void {
  if (battle.orders.behaviors & (1 << Behavior.flock)) listHeadings(battle);
  const blocks = blocksOf(battle.tanks.active);
  if (hasTactical(battle)) parallel(battle, blocks, pickTargets);
  parallel(battle, blocks, decideBlock);
}

function hasTactical(battle: Battle): bool {
  return ((battle.orders.behaviors >> <u32>Behavior.tactical) & 1) !== 0;
}

function decideBlock(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const steering = scratch.steering;
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  const alone = haltOrList(battle, first, end, steering);
  for (let index = 0; index < alone; index++) {
    decideAlone(battle, first + steering.alone[index], steering.alone[index], steering);
  }
  wander(battle, first, end);
  if (battle.orders.behaviors & BehaviorTraits.travelsBits) travel(battle, first, end, steering);
  if (hasTactical(battle)) fightTactically(battle, first, end, scratch);
  heedAlarms(battle, first, end, steering);
  for (let slot = first; slot < end; slot += 4) {
    inline.always(steer(battle, slot, slot - first, steering));
    inline.always(giveWay(battle, slot));
  }
}

function decideAlone(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const behavior = battle.tanks.behavior[slot];
  if (behavior === Behavior.flock) flock(battle, slot, lane, steering);
  else if (behavior === Behavior.chase) chase(battle, slot, lane, steering);
  else if (behavior === Behavior.evade) evade(battle, slot, lane, steering);
  else assert(false);
}

/** Stops all but those driven from outside, turns the halted to their aim, and lists those that decide alone. */
function haltOrList(battle: Battle, first: i32, end: i32, steering: Steering): i32 {
  const tanks = battle.tanks;
  const turns = tanks.turn;
  const drives = tanks.drive;
  let listed = 0;
  for (let slot = first; slot < end; slot += 4) {
    const behavior = tanks.behavior.lanes(slot);
    const obeys = BehaviorTraits.obeysLanes(behavior);
    turns.setLanes(slot, and(turns.lanes(slot), obeys));
    drives.setLanes(slot, and(drives.lanes(slot), obeys));
    const isHalted = inline.always(haltedLanes(battle, slot));
    steering.wantX.setLanes(slot - first, and(sub(tanks.aimX.lanes(slot), tanks.x.lanes(slot)), isHalted));
    steering.wantY.setLanes(slot - first, and(sub(tanks.aimY.lanes(slot), tanks.y.lanes(slot)), isHalted));
    const isAlone = BehaviorTraits.decidesAloneLanes(behavior);
    if (!any(isAlone)) continue;
    const isDead = equalInts(tanks.state.lanes(slot), TankState.dead);
    listed = listLanes(steering.alone, listed, slot - first, andNot(isAlone, isDead));
  }
  return listed;
}

function steer(battle: Battle, slot: i32, lane: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const wantX = steering.wantX.lanes(lane);
  const wantY = steering.wantY.lanes(lane);
  const isSteering = below(splat(0), squared(wantX, wantY));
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
  const isOwnDriver = andNot(v128.not(equalInts(tanks.behavior.lanes(slot), Behavior.manual)), below(drive, splat(0)));
  const lost = and(mul(drive, clamp(mul(squeeze, splat(1 / FULL_SQUEEZE)), splat(0), splat(1))), isOwnDriver);
  const slip = mul(lost, splat(VEER));
  // A free tank keeps its very bits, whoever shares its vector: -0 less -0 would be 0.
  tanks.drive.setLanes(slot, choose(equalInts(squeeze, 0), drive, sub(drive, lost)));
  tanks.pushX.setLanes(slot, sub(tanks.pushX.lanes(slot), mul(tanks.headY.lanes(slot), slip)));
  tanks.pushY.setLanes(slot, add(tanks.pushY.lanes(slot), mul(tanks.headX.lanes(slot), slip)));
}
