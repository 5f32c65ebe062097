// Commands, by tank id. The host has checked them; those for the dead do nothing.

import { enter } from "../core/enter";
import { Aim, Battle, Behavior, TankState, WEAPON_MOUNTS } from "../generated/layout";
import { mounted, readyAt } from "../rules/arms";
import { reassign } from "./enlist";

function livingSlot(battle: Battle, id: i32): i32 {
  const slot = battle.roster.slot[id];
  return battle.tanks.state[slot] === TankState.dead ? -1 : slot;
}

/** Driving a tank takes it over: it gets the order `manual`. */
export function drive(battle: Battle, id: i32, throttle: f32, turn: f32, manual: i32): void {
  enter(battle);
  const tanks = battle.tanks;
  const slot = livingSlot(battle, id);
  if (slot < 0) return;
  if (tanks.behavior[slot] !== Behavior.manual) reassign(battle, slot, manual);
  tanks.drive[slot] = throttle * battle.types.step[tanks.type[slot]];
  tanks.turn[slot] = turn * battle.types.turnStep[tanks.type[slot]];
}

export function aim(battle: Battle, id: i32, x: f32, y: f32): void {
  enter(battle);
  const slot = livingSlot(battle, id);
  if (slot < 0) return;
  battle.tanks.aim[slot] = Aim.point;
  battle.tanks.aimX[slot] = x;
  battle.tanks.aimY[slot] = y;
}

/** Pulls the trigger of the first loaded mount that carries the weapon. */
export function fire(battle: Battle, id: i32, weapon: i32): void {
  enter(battle);
  const tanks = battle.tanks;
  const slot = livingSlot(battle, id);
  if (slot < 0) return;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const isReady = readyAt(tanks, mount)[slot] <= battle.tick && !((tanks.trigger[slot] >> <u8>mount) & 1);
    if (!isReady || mounted(battle.types, mount)[tanks.type[slot]] !== weapon) continue;
    tanks.trigger[slot] |= (<u8>1) << (<u8>mount);
    return;
  }
}

/** It waits for the reload, in place of any strike that was waiting. */
export function strike(battle: Battle, id: i32, x: f32, y: f32): void {
  enter(battle);
  if (!battle.buildings.state[id]) return;
  battle.buildings.hasStrike[id] = 1;
  battle.buildings.strikeX[id] = x;
  battle.buildings.strikeY[id] = y;
}

/** Gives an order to the tanks whose ids are the input. */
export function giveOrder(battle: Battle, order: i32): void {
  enter(battle);
  for (let index = 0; index < battle.input.count; index++) {
    const slot = livingSlot(battle, <i32>battle.input.at[index]);
    if (slot >= 0) reassign(battle, slot, order);
  }
}
