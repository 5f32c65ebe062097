// Gives each unit of a batch its orders. They have been checked; see check.ts.

import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import {
  Aim,
  Battle,
  Behavior,
  BehaviorTraits,
  BLOCK,
  ObservationBatch,
  Orders,
  Plan,
  RADIO_WIDTH,
  ThreadScratch,
  WEAPON_MOUNTS,
} from "../generated/layout";
import { cosines, HALF_TURN, sines, TURN } from "../math/angles";
import { lengthSquared } from "../math/geometry";
import { clamp, div, mul, splat, sub } from "../math/lanes";
import { SELF_STEERED, takeTarget } from "../rules/arms";
import { builtInDriver } from "../setup/orders";
import { isLiving } from "./neighbours";

const ALL_MOUNTS: i32 = (1 << WEAPON_MOUNTS) - 1;

export function instruct(battle: Battle, batch: ObservationBatch): void {
  const policies = battle.policies;
  if (batch.messages.size > 0 && !batch.ofMissiles) policies.messages.resize(policies.pilots.count * RADIO_WIDTH);
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, instructBlock);
}

function instructBlock(battle: Battle, block: i32, _scratch: ThreadScratch, batch: ObservationBatch): void {
  const first = block * BLOCK;
  const end = blockEnd(block, batch.count);
  if (batch.ofMissiles) {
    for (let row = first; row < end; row++) instructMissile(battle, batch, row);
    return;
  }
  for (let row = first; row < end; row += 4) {
    inline.always(cutLevers(batch.orders, row));
    inline.always(pointBarrels(batch.orders, row));
  }
  for (let row = first; row < end; row++) {
    inline.always(instructDriver(battle, batch, row));
    inline.always(instructGunner(battle, batch, row));
    inline.always(speak(battle, batch, row));
  }
}

function cutLevers(orders: Orders, row: i32): void {
  orders.throttle.setLanes(row, clamp(orders.throttle.lanes(row), splat(-1), splat(1)));
  orders.turn.setLanes(row, clamp(orders.turn.lanes(row), splat(-1), splat(1)));
}

function pointBarrels(orders: Orders, row: i32): void {
  const aim = orders.aim.lanes(row);
  const turns = f32x4.nearest(div(aim, splat(TURN)));
  const angle = clamp(sub(aim, mul(splat(TURN), turns)), splat(-HALF_TURN), splat(HALF_TURN));
  orders.aimX.setLanes(row, cosines(angle));
  orders.aimY.setLanes(row, sines(angle));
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
  const orders = batch.orders;
  const slot = batch.slot[row];
  const id = batch.id[row];
  battle.policies.pilots.throttle[id] = orders.throttle[row];
  battle.policies.pilots.turn[id] = orders.turn[row];
  const behavior = orders.autoDrive[row] ? builtInDriver(battle, tanks.order[slot]) : Behavior.policy;
  if (behavior === tanks.behavior[slot]) return;
  tanks.behavior[slot] = behavior;
  tanks.state[slot] = BehaviorTraits.firstState(behavior);
  tanks.plan[slot] = Plan.none;
}

function instructGunner(battle: Battle, batch: ObservationBatch, row: i32): void {
  const tanks = battle.tanks;
  const pilots = battle.policies.pilots;
  const orders = batch.orders;
  const slot = batch.slot[row];
  const id = batch.id[row];
  const hadGun = pilots.ownsGun[id];
  pilots.ownsGun[id] = <u8>!orders.autoGun[row];
  if (orders.leads[row] | pilots.leads[id]) {
    pilots.leads[id] = orders.leads[row];
    pilots.lead[id] = orders.leads[row] ? clamp<f32>(orders.aim[row], -1, 1) : 0;
    pilots.fire[id] = orders.leads[row] ? orders.fire[row] & <u8>ALL_MOUNTS : 0;
  }
  if (!orders.autoGun[row]) {
    pilots.aimX[id] = orders.aimX[row];
    pilots.aimY[id] = orders.aimY[row];
    pilots.fire[id] = orders.fire[row] & <u8>ALL_MOUNTS;
    return;
  }
  if (hadGun) tanks.aim[slot] = Aim.hull;
  const target = enemySlot(battle, orders.target[row], tanks.team[slot]);
  if (target >= 0 && target !== tanks.target[slot]) takeTarget(battle, slot, target);
}

function speak(battle: Battle, batch: ObservationBatch, row: i32): void {
  const id = batch.id[row];
  const width = batch.messages.size;
  battle.policies.pilots.said[id] = <u8>width;
  for (let word = 0; word < width; word++) {
    battle.policies.messages.at[id * RADIO_WIDTH + word] = batch.messages.at[row * width + word];
  }
}

function instructMissile(battle: Battle, batch: ObservationBatch, row: i32): void {
  const missiles = battle.missiles;
  const orders = batch.orders;
  const slot = batch.slot[row];
  missiles.quarry[slot] = orders.autoDrive[row] ? -1 : SELF_STEERED;
  missiles.aimX[slot] = orders.ax[row];
  missiles.aimY[slot] = orders.ay[row];
  const target = enemySlot(battle, orders.target[row], missiles.team[slot]);
  if (target < 0) return;
  const range = battle.weapons.lockRange[missiles.weapon[slot]];
  const gap = lengthSquared(battle.tanks.x[target] - missiles.x[slot], battle.tanks.y[target] - missiles.y[slot]);
  if (gap <= range * range || battle.policies.fullSight) missiles.target[slot] = target;
}
