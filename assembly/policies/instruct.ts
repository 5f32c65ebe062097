// Gives each unit of a batch its orders. The host has checked that they are finite.
import { SELF_STEERED } from "../core/arms";
import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import {
  Aim,
  Battle,
  Behavior,
  BehaviorTraits,
  BLOCK,
  ObservationBatch,
  Plan,
  RADIO_WIDTH,
  ThreadScratch,
  WEAPON_MOUNTS,
} from "../generated/layout";
import { cosine, HALF_TURN, sine, TURN } from "../math/angles";
import { lengthSquared } from "../math/geometry";
import { clamp } from "../math/lanes";
import { builtInDriver } from "../setup/enlist";
import { isLiving } from "./neighbours";
import { idAt, slotAt } from "./squads";

const ALL_MOUNTS: i32 = (1 << WEAPON_MOUNTS) - 1;

export function instruct(battle: Battle, batch: ObservationBatch): void {
  enter(battle);
  const policies = battle.policies;
  if (batch.radioWidth > 0) policies.messages.resize(policies.pilots.count * RADIO_WIDTH);
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, instructBlock);
}

function instructBlock(battle: Battle, block: i32, _scratch: ThreadScratch, batch: ObservationBatch): void {
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    if (batch.ofMissiles) instructMissile(battle, batch, row);
    else {
      instructDriver(battle, batch, row);
      instructGunner(battle, batch, row);
      speak(battle, batch, row);
    }
  }
}

/** The slot of the tank with that id, if it is a living enemy; or -1. */
function enemySlot(battle: Battle, id: i32, team: u8): i32 {
  if (<u32>id >= <u32>battle.tanks.count) return -1;
  const slot = battle.roster.slot[id];
  return isLiving(battle, slot) && battle.tanks.team[slot] !== team ? slot : -1;
}

/** A tank that hands its driving back takes on the built-in behaviour and its state, and keeps its order. */
function instructDriver(battle: Battle, batch: ObservationBatch, row: i32): void {
  const tanks = battle.tanks;
  const actions = batch.actions;
  const slot = slotAt(batch, row);
  const id = idAt(batch, row);
  battle.policies.pilots.throttle[id] = clamp<f32>(actions.throttle[row], -1, 1);
  battle.policies.pilots.turn[id] = clamp<f32>(actions.turn[row], -1, 1);
  const behavior = actions.autoDrive[row] ? builtInDriver(battle, tanks.order[slot]) : Behavior.policy;
  if (behavior === tanks.behavior[slot]) return;
  tanks.behavior[slot] = behavior;
  tanks.state[slot] = BehaviorTraits.firstState(behavior);
  tanks.plan[slot] = Plan.none;
}

function instructGunner(battle: Battle, batch: ObservationBatch, row: i32): void {
  const tanks = battle.tanks;
  const pilots = battle.policies.pilots;
  const actions = batch.actions;
  const slot = slotAt(batch, row);
  const id = idAt(batch, row);
  const hadGun = pilots.ownsGun[id];
  pilots.ownsGun[id] = <u8>!actions.autoGun[row];
  if (!actions.autoGun[row]) {
    const angle = clamp<f32>(actions.aim[row] - TURN * nearest<f32>(actions.aim[row] / TURN), -HALF_TURN, HALF_TURN);
    pilots.aimX[id] = cosine(angle);
    pilots.aimY[id] = sine(angle);
    pilots.fire[id] = actions.fire[row] & <u8>ALL_MOUNTS;
    return;
  }
  if (hadGun) tanks.aim[slot] = Aim.hull;
  const target = enemySlot(battle, actions.target[row], tanks.team[slot]);
  if (target < 0 || target === tanks.target[slot]) return;
  // The next sensing keeps it only if it is in range and in line of sight.
  tanks.target[slot] = target;
  tanks.aim[slot] = Aim.tank;
  tanks.lean[slot] = 0;
}

function speak(battle: Battle, batch: ObservationBatch, row: i32): void {
  const id = idAt(batch, row);
  const width = batch.radioWidth;
  battle.policies.pilots.said[id] = <u8>width;
  for (let word = 0; word < width; word++) {
    battle.policies.messages.at[id * RADIO_WIDTH + word] = batch.messages.at[row * width + word];
  }
}

function instructMissile(battle: Battle, batch: ObservationBatch, row: i32): void {
  const missiles = battle.missiles;
  const actions = batch.actions;
  const slot = slotAt(batch, row);
  missiles.quarry[slot] = actions.autoDrive[row] ? -1 : SELF_STEERED;
  missiles.aimX[slot] = actions.ax[row];
  missiles.aimY[slot] = actions.ay[row];
  const target = enemySlot(battle, actions.target[row], missiles.team[slot]);
  if (target < 0) return;
  const range = battle.weapons.lockRange[missiles.weapon[slot]];
  const gap = lengthSquared(battle.tanks.x[target] - missiles.x[slot], battle.tanks.y[target] - missiles.y[slot]);
  if (gap <= range * range || battle.policies.fullSight) missiles.target[slot] = target;
}
