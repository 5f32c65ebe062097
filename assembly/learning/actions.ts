// Turns the actions of an agent or a network into the orders of one row of a batch. Of the observations it reads only
// `enemies.id`. The actions' names and numbering are in src/engine/policies/spec.ts.
import { Battle, LEVER_STEPS, ObservationBatch, WEAPON_MOUNTS } from "../generated/layout";
import { bearings, HALF_TURN, wrap } from "../math/angles";
import { lengthOf } from "../math/geometry";
import { first, splat, sub } from "../math/lanes";

const FLOAT: usize = sizeof<f32>();
const ALL_WEAPONS: u8 = ((<u8>1) << (<u8>WEAPON_MOUNTS)) - 1;

/** In radians. */
const NEARLY_AIMED: f32 = 0.2;

/** The choices of the unit's own gun: to hold fire, to fire ahead, and to fire at each enemy. */
const FIRE_AHEAD = 1;
const FIRE_AT = 2;

/** An action, cut to its range. NaN counts as 0. */
function leverAt(address: usize): f32 {
  const value = load<f32>(address);
  return select<f32>(min<f32>(max<f32>(value, -1), 1), 0, !isNaN<f32>(value));
}

function enemyAt(batch: ObservationBatch, row: i32, index: i32): i32 {
  return batch.enemies.id[row * batch.enemies.size + index];
}

/** Leaves everything to the built-in rules. */
export function handBack(batch: ObservationBatch, row: i32): void {
  const orders = batch.orders;
  orders.throttle[row] = 0;
  orders.turn[row] = 0;
  orders.aim[row] = 0;
  orders.fire[row] = 0;
  orders.autoGun[row] = 1;
  orders.autoDrive[row] = 1;
  orders.target[row] = -1;
  orders.ax[row] = 0;
  orders.ay[row] = 0;
}

/** A missile keeps its speed, and turns by a share of all that it can steer. */
function drive(battle: Battle, batch: ObservationBatch, row: i32, throttle: f32, turn: f32): void {
  const orders = batch.orders;
  orders.autoDrive[row] = 0;
  orders.throttle[row] = throttle;
  orders.turn[row] = turn;
  if (batch.ofMissiles) steerMissile(battle, batch, row, turn);
}

function steerMissile(battle: Battle, batch: ObservationBatch, row: i32, turn: f32): void {
  const missiles = battle.missiles;
  const slot = batch.slot[row];
  const most = battle.weapons.steer[missiles.weapon[slot]] * battle.tickRate;
  const perSpeed = (turn * most) / max<f32>(lengthOf(missiles.vx[slot], missiles.vy[slot]), 1e-6);
  batch.orders.ax[row] = -missiles.vy[slot] * perSpeed;
  batch.orders.ay[row] = missiles.vx[slot] * perSpeed;
}

/** `aim` is in radians from the heading. A missile has no gun. */
function shoot(battle: Battle, batch: ObservationBatch, row: i32, aim: f32, fires: bool): void {
  if (batch.ofMissiles) return;
  batch.orders.autoGun[row] = 0;
  batch.orders.aim[row] = battle.tanks.heading[batch.slot[row]] + aim;
  batch.orders.fire[row] = fires ? ALL_WEAPONS : 0;
}

/** Reads continuous actions as floats from the address `from` on. */
export function decode(battle: Battle, batch: ObservationBatch, row: i32, from: usize): void {
  const controls = batch.controls;
  const orders = batch.orders;
  let at = from;
  inline.always(handBack(batch, row));
  if (controls.driving) {
    inline.always(drive(battle, batch, row, leverAt(at), leverAt(at + FLOAT)));
    at += 2 * FLOAT;
  }
  if (controls.gun) {
    inline.always(shoot(battle, batch, row, HALF_TURN * leverAt(at), leverAt(at + FLOAT) > 0));
    at += 2 * FLOAT;
  }
  for (let word = 0, words = batch.messages.size; word < words; word++, at += FLOAT) {
    batch.messages.at[row * words + word] = leverAt(at);
  }
  if (controls.target) {
    let best: f32 = 0;
    for (let index = 0; index < batch.enemies.size; index++, at += FLOAT) {
      if (enemyAt(batch, row, index) < 0 || leverAt(at) <= best) continue;
      best = leverAt(at);
      orders.target[row] = enemyAt(batch, row, index);
    }
  }
  if (controls.autoGun) {
    orders.autoGun[row] |= <u8>(leverAt(at) > 0);
    at += FLOAT;
  }
  if (controls.autoDrive) orders.autoDrive[row] = <u8>(leverAt(at) > 0);
}

/** 0, then 1, then -1: so that the first choice of all is to do nothing. */
function leverOf(step: i32): f32 {
  return step === 2 ? -1 : <f32>step;
}

if (LEVER_STEPS !== 3) ERROR("leverOf knows three steps");

/** The choices of the gun that aim it: the rest hand it to the built-in rules, first with no target and then with each. */
function ownGunChoices(batch: ObservationBatch): i32 {
  return batch.controls.gun ? FIRE_AT + batch.enemies.size : 0;
}

/** The place in the list of enemies that a choice of the gun is about, or a negative number. */
function enemyOfChoice(batch: ObservationBatch, choice: i32): i32 {
  const own = ownGunChoices(batch);
  return choice < own ? choice - FIRE_AT : choice - own - 1;
}

/** A discrete action, from 0 to `driveChoices * gunChoices - 1`. One that is masked holds fire, or names no target. */
export function decodeChoice(battle: Battle, batch: ObservationBatch, row: i32, action: i32): void {
  const controls = batch.controls;
  const driving = action % controls.driveChoices;
  const gunning = action / controls.driveChoices;
  handBack(batch, row);
  if (controls.driving && driving < LEVER_STEPS * LEVER_STEPS) {
    drive(battle, batch, row, leverOf(driving / LEVER_STEPS), leverOf(driving % LEVER_STEPS));
  }
  const index = enemyOfChoice(batch, gunning);
  const enemy = index >= 0 ? enemyAt(batch, row, index) : -1;
  batch.orders.target[row] = enemy;
  if (gunning >= ownGunChoices(batch) || batch.ofMissiles) return;
  if (enemy >= 0) shootAt(battle, batch, row, battle.roster.slot[enemy]);
  else shoot(battle, batch, row, 0, gunning === FIRE_AHEAD);
}

/** It holds its fire until the barrel is nearly there. */
function shootAt(battle: Battle, batch: ObservationBatch, row: i32, enemy: i32): void {
  const tanks = battle.tanks;
  const slot = batch.slot[row];
  const bearing = bearings(splat(tanks.x[enemy] - tanks.x[slot]), splat(tanks.y[enemy] - tanks.y[slot]));
  shoot(battle, batch, row, 0, abs<f32>(first(wrap(sub(bearing, tanks.barrel.splat(slot))))) < NEARLY_AIMED);
  batch.orders.aim[row] = first(bearing);
}

/** Writes a byte for each discrete action from the address `to` on: 0 if it is about an enemy that is not there, or 1. */
export function writeMasks(batch: ObservationBatch, row: i32, to: usize): void {
  const run = batch.controls.driveChoices;
  for (let gunning = 0; gunning < batch.controls.gunChoices; gunning++) {
    const index = enemyOfChoice(batch, gunning);
    const isAllowed = <u8>(index < 0 || enemyAt(batch, row, index) >= 0);
    for (let driving = 0; driving < run; driving++) store<u8>(to + <usize>(gunning * run + driving), isAllowed);
  }
}
