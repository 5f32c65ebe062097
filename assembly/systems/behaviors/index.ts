// Decides what each hull does. A behaviour sets `drive`, and either `turn` or a direction in `steering` to steer for.

import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { VALIDATES } from "../../core/validation";
import { Battle, Behavior, BehaviorTraits, BLOCK, Steering, ThreadScratch } from "../../generated/layout";
import { bearings } from "../../math/angles";
import { and, any, below, choose, cross, dot, splat, squared, sub } from "../../math/lanes";
import { haltedLanes } from "../../routes/travellers";
import { prefetchRound } from "../../spatial/prefetch";
import { heedAlarms } from "./alarm";
import { chase } from "./chase";
import { evade } from "./evade";
import { flock, listHeadings } from "./flock";
import { giveWay } from "./giving-way";
import { findQuarries } from "./quarry";
import { fightTactically, listAttackers } from "./tactical";
import { travel } from "./travel";
import { validateQuarries } from "./validate";
import { wander } from "./wander";

export function decide(battle: Battle): void {
  if (hasFlocks(battle)) listHeadings(battle);
  if (hasQuarries(battle)) battle.quarries.extendTo(battle.tanks.active);
  const blocks = blocksOf(battle.tanks.active);
  if (hasTactical(battle)) listAttackers(battle);
  parallel(battle, blocks, decideBlock);
  if (hasQuarries(battle)) battle.quarries.closed = 0;
}

function hasQuarries(battle: Battle): bool {
  return (battle.orders.behaviors & BehaviorTraits.hasQuarryBits) !== 0;
}

function hasFlocks(battle: Battle): bool {
  return ((battle.orders.behaviors >> <u32>Behavior.flock) & 1) !== 0;
}

function hasTactical(battle: Battle): bool {
  return ((battle.orders.behaviors >> <u32>Behavior.tactical) & 1) !== 0;
}

function decideBlock(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const steering = scratch.steering;
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  halt(battle, first, end, steering);
  if (hasFlocks(battle)) scratch.prefetched = prefetchRound(battle.tankGrid, block);
  if (hasQuarries(battle) && findQuarries(battle, first, end, scratch)) {
    if (VALIDATES) validateQuarries(battle, first, end, steering);
    chase(battle, first, end, scratch);
    evade(battle, first, end, steering);
  }
  if (hasFlocks(battle)) flock(battle, first, end, scratch);
  wander(battle, first, end);
  if (battle.orders.behaviors & BehaviorTraits.travelsBits) travel(battle, first, end, steering);
  if (hasTactical(battle)) fightTactically(battle, first, end, scratch);
  heedAlarms(battle, first, end, steering);
  for (let slot = first; slot < end; slot += 4) inline.always(steer(battle, slot, slot - first, steering));
  giveWay(battle, first, end);
}

/** Stops all but those driven from outside, and turns the halted to their aim. */
function halt(battle: Battle, first: i32, end: i32, steering: Steering): void {
  const tanks = battle.tanks;
  const turns = tanks.turn;
  const drives = tanks.drive;
  for (let slot = first; slot < end; slot += 4) {
    const behavior = tanks.behavior.lanes(slot);
    const obeys = BehaviorTraits.obeysLanes(behavior);
    turns.setLanes(slot, and(turns.lanes(slot), obeys));
    drives.setLanes(slot, and(drives.lanes(slot), obeys));
    const isHalted = inline.always(haltedLanes(battle, slot));
    // Leaving their places and aims unread gains the melee 2%.
    if (!any(isHalted)) {
      steering.wantX.setLanes(slot - first, splat(0));
      steering.wantY.setLanes(slot - first, splat(0));
      continue;
    }
    steering.wantX.setLanes(slot - first, and(sub(tanks.aimX.lanes(slot), tanks.x.lanes(slot)), isHalted));
    steering.wantY.setLanes(slot - first, and(sub(tanks.aimY.lanes(slot), tanks.y.lanes(slot)), isHalted));
  }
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
