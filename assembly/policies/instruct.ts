// Gives each unit of a briefing its orders. The host has checked that they are finite.
import { SELF_STEERED } from "../core/arms";
import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Aim, Battle, Behavior, BLOCK, Briefing, Desk, Plan, RADIO_WIDTH } from "../generated/layout";
import { cosine, HALF_TURN, sine, TURN } from "../math/angles";
import { clamp, lengthSquared } from "../math/geometry";
import { builtInDriver, firstState } from "../setup/enlist";
import { isLiving } from "./neighbours";
import { idAt, jobBriefing, slotAt } from "./squads";

const ALL_MOUNTS: u8 = 7;

export function instruct(battle: Battle, briefing: Briefing): void {
  enter(battle);
  const policies = battle.policies;
  if (briefing.radioWidth > 0) policies.messages.resize(policies.pilots.count * RADIO_WIDTH);
  battle.jobTable = <u32>changetype<usize>(briefing);
  parallel(battle, blocksOf(briefing.count), instructBlock);
}

function instructBlock(battle: Battle, block: i32, _desk: Desk): void {
  const briefing = jobBriefing(battle);
  for (let row = block * BLOCK, end = blockEnd(block, briefing.count); row < end; row++) {
    if (briefing.ofMissiles) instructMissile(battle, briefing, row);
    else {
      instructDriver(battle, briefing, row);
      instructGunner(battle, briefing, row);
      speak(battle, briefing, row);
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
function instructDriver(battle: Battle, briefing: Briefing, row: i32): void {
  const tanks = battle.tanks;
  const orders = briefing.orders;
  const slot = slotAt(briefing, row);
  const id = idAt(briefing, row);
  battle.policies.pilots.throttle[id] = clamp<f32>(orders.throttle[row], -1, 1);
  battle.policies.pilots.turn[id] = clamp<f32>(orders.turn[row], -1, 1);
  const behavior = orders.autoDrive[row] ? builtInDriver(battle, tanks.order[slot]) : Behavior.policy;
  if (behavior === tanks.behavior[slot]) return;
  tanks.behavior[slot] = behavior;
  tanks.state[slot] = firstState(behavior);
  tanks.plan[slot] = Plan.none;
}

function instructGunner(battle: Battle, briefing: Briefing, row: i32): void {
  const tanks = battle.tanks;
  const pilots = battle.policies.pilots;
  const orders = briefing.orders;
  const slot = slotAt(briefing, row);
  const id = idAt(briefing, row);
  const hadGun = pilots.ownsGun[id];
  pilots.ownsGun[id] = <u8>!orders.autoGun[row];
  if (!orders.autoGun[row]) {
    const angle = clamp<f32>(orders.aim[row] - TURN * nearest<f32>(orders.aim[row] / TURN), -HALF_TURN, HALF_TURN);
    pilots.aimX[id] = cosine(angle);
    pilots.aimY[id] = sine(angle);
    pilots.fire[id] = orders.fire[row] & ALL_MOUNTS;
    return;
  }
  if (hadGun) tanks.aim[slot] = Aim.hull;
  const target = enemySlot(battle, orders.target[row], tanks.team[slot]);
  if (target < 0 || target === tanks.target[slot]) return;
  // The next sensing keeps it only if it is in range and in line of sight.
  tanks.target[slot] = target;
  tanks.aim[slot] = Aim.tank;
  tanks.lean[slot] = 0;
}

function speak(battle: Battle, briefing: Briefing, row: i32): void {
  const id = idAt(briefing, row);
  const width = briefing.radioWidth;
  battle.policies.pilots.said[id] = <u8>width;
  for (let word = 0; word < width; word++) {
    battle.policies.messages.at[id * RADIO_WIDTH + word] = briefing.messages.at[row * width + word];
  }
}

function instructMissile(battle: Battle, briefing: Briefing, row: i32): void {
  const missiles = battle.missiles;
  const orders = briefing.orders;
  const slot = slotAt(briefing, row);
  missiles.quarry[slot] = orders.autoDrive[row] ? -1 : SELF_STEERED;
  missiles.aimX[slot] = orders.ax[row];
  missiles.aimY[slot] = orders.ay[row];
  const target = enemySlot(battle, orders.target[row], missiles.team[slot]);
  if (target < 0) return;
  const range = battle.weapons.lockRange[missiles.weapon[slot]];
  const gap = lengthSquared(battle.tanks.x[target] - missiles.x[slot], battle.tanks.y[target] - missiles.y[slot]);
  if (gap <= range * range || battle.policies.fullSight) missiles.target[slot] = target;
}
