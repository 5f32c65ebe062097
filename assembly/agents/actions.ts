// Turns the actions of agents or a network into the orders of a batch, four rows at a time. Of the observations it reads
// only `enemies.id`. The actions' names and numbering are in src/engine/policies/spec.ts.
import { Column } from "../core/table";
import { Battle, LEVER_STEPS, ObservationBatch, WEAPON_MOUNTS } from "../generated/layout";
import { bearings, HALF_TURN, wrap } from "../math/angles";
import {
  add,
  and,
  andNot,
  below,
  choose,
  clamp,
  counting,
  div,
  equalInts,
  magnitude,
  max,
  mul,
  negate,
  or,
  root,
  splat,
  splatInts,
  squared,
  sub,
  toInts,
} from "../math/lanes";

const ALL_WEAPONS: i32 = (1 << WEAPON_MOUNTS) - 1;

/** In radians. */
const NEARLY_AIMED: f32 = 0.2;

/** The choices of the unit's own gun: to hold fire, to fire ahead or, if it leads, as it likes, and to fire at each enemy. */
const FIRE_AHEAD = 1;
const FIRE_AT = 2;

/** Eight bytes of a mask. */
const ONES: u64 = 0x0101010101010101;

/**
 * For the four rows from `row` on, whose actions start at `places`. A row that is false in `acts` is left to the built-in
 * rules, whatever is at its place.
 */
export function decode(
  battle: Battle,
  batch: ObservationBatch,
  row: i32,
  actions: Column<f32>,
  places: v128,
  acts: v128,
): void {
  if (!batch.controls.isDiscrete) {
    decodeLevers(battle, batch, row, actions, places, acts);
    return;
  }
  decodeChoices(battle, batch, row, and(actions.gather(places), acts), acts);
  for (let word = 0; word < batch.messages.size; word++)
    say(batch, row, word, leversAt(actions, places, 1 + word, acts));
}

/** A mask as the 0 or 1 of an order. */
function flagsOf(mask: v128): v128 {
  return i32x4.shr_u(mask, 31);
}

function enemiesAt(batch: ObservationBatch, row: i32, indices: v128): v128 {
  const rows = i32x4.min_s(counting(row), splatInts(batch.count - 1));
  return batch.enemies.id.gather(i32x4.add(i32x4.mul(rows, splatInts(batch.enemies.size)), indices));
}

/** The levers must be 0 where `drives` is false. */
function drive(battle: Battle, batch: ObservationBatch, row: i32, drives: v128, throttle: v128, turn: v128): void {
  const orders = batch.orders;
  orders.autoDrive.setLanes(row, flagsOf(v128.not(drives)));
  orders.throttle.setLanes(row, throttle);
  orders.turn.setLanes(row, turn);
  orders.ax.setLanes(row, splat(0));
  orders.ay.setLanes(row, splat(0));
  if (batch.ofMissiles) steerMissiles(battle, batch, row, drives, turn);
}

/** A missile keeps its speed, and turns by a share of all that it can steer. */
function steerMissiles(battle: Battle, batch: ObservationBatch, row: i32, steers: v128, turn: v128): void {
  const missiles = battle.missiles;
  const slots = batch.slot.lanes(row);
  const vx = missiles.vx.gather(slots);
  const vy = missiles.vy.gather(slots);
  const most = mul(battle.weapons.steer.lookUp(missiles.weapon.gather(slots)), splat(battle.tickRate));
  const perSpeed = div(mul(turn, most), max(root(squared(vx, vy)), splat(1e-6)));
  batch.orders.ax.setLanes(row, and(mul(negate(vy), perSpeed), steers));
  batch.orders.ay.setLanes(row, and(mul(vx, perSpeed), steers));
}

/** Where `shoots` is false, the built-in rules have the gun. */
function shoot(batch: ObservationBatch, row: i32, shoots: v128, aim: v128, fires: v128): void {
  batch.orders.autoGun.setLanes(row, flagsOf(v128.not(shoots)));
  batch.orders.aim.setLanes(row, and(aim, shoots));
  batch.orders.fire.setLanes(row, and(and(fires, shoots), splatInts(ALL_WEAPONS)));
  batch.orders.leads.setLanes(row, splatInts(0));
}

/** The built-in gun follows its target. Where `leads` is true it does so by that share of the full lead, and fires as told. */
function lead(batch: ObservationBatch, row: i32, leads: v128, share: v128, fires: v128): void {
  batch.orders.autoGun.setLanes(row, splatInts(1));
  batch.orders.aim.setLanes(row, and(share, leads));
  batch.orders.fire.setLanes(row, and(and(fires, leads), splatInts(ALL_WEAPONS)));
  batch.orders.leads.setLanes(row, flagsOf(leads));
}

function leaveGun(batch: ObservationBatch, row: i32): void {
  const none = splatInts(0);
  shoot(batch, row, none, none, none);
}

/** The action that is `index` after each of `places`, cut to its range. NaN counts as 0. */
function leversAt(actions: Column<f32>, places: v128, index: i32, acts: v128): v128 {
  const values = actions.gather(i32x4.add(places, splatInts(index)));
  return and(clamp(values, splat(-1), splat(1)), and(f32x4.eq(values, values), acts));
}

function isPulled(actions: Column<f32>, places: v128, index: i32, acts: v128): v128 {
  return below(splat(0), inline.always(leversAt(actions, places, index, acts)));
}

function decodeLevers(
  battle: Battle,
  batch: ObservationBatch,
  row: i32,
  actions: Column<f32>,
  places: v128,
  acts: v128,
): void {
  const controls = batch.controls;
  const orders = batch.orders;
  const none = splatInts(0);
  let index = 0;
  if (controls.driving) {
    const throttle = inline.always(leversAt(actions, places, index++, acts));
    const turn = inline.always(leversAt(actions, places, index++, acts));
    inline.always(drive(battle, batch, row, acts, throttle, turn));
  } else drive(battle, batch, row, none, none, none);

  // A missile has no gun.
  if (controls.leads && !batch.ofMissiles) {
    lead(batch, row, acts, leversAt(actions, places, index, acts), isPulled(actions, places, index + 1, acts));
  } else if (controls.gun && !batch.ofMissiles) {
    const offset = mul(splat(HALF_TURN), inline.always(leversAt(actions, places, index, acts)));
    const aim = add(battle.tanks.heading.gather(batch.slot.lanes(row)), offset);
    inline.always(shoot(batch, row, acts, aim, inline.always(isPulled(actions, places, index + 1, acts))));
  } else leaveGun(batch, row);
  if (controls.gun) index += 2;

  for (let word = 0; word < batch.messages.size; word++)
    say(batch, row, word, leversAt(actions, places, index++, acts));

  orders.target.setLanes(row, controls.target ? bestScored(batch, row, actions, places, index, acts) : splatInts(-1));
  if (controls.target) index += batch.enemies.size;

  if (controls.autoGun) {
    const handsBack = isPulled(actions, places, index++, acts);
    orders.autoGun.setLanes(row, or(orders.autoGun.lanes(row), flagsOf(handsBack)));
    orders.leads.setLanes(row, andNot(orders.leads.lanes(row), handsBack));
  }
  if (controls.autoDrive)
    orders.autoDrive.setLanes(row, flagsOf(or(isPulled(actions, places, index, acts), v128.not(acts))));
}

function say(batch: ObservationBatch, row: i32, word: i32, values: v128): void {
  const words = batch.messages.size;
  const messages = batch.messages.at;
  messages[row * words + word] = f32x4.extract_lane(values, 0);
  if (row + 1 < batch.count) messages[(row + 1) * words + word] = f32x4.extract_lane(values, 1);
  if (row + 2 < batch.count) messages[(row + 2) * words + word] = f32x4.extract_lane(values, 2);
  if (row + 3 < batch.count) messages[(row + 3) * words + word] = f32x4.extract_lane(values, 3);
}

/** The id of the enemy with the highest score above 0, and the first of equals; or -1. The scores start at `index`. */
function bestScored(
  batch: ObservationBatch,
  row: i32,
  actions: Column<f32>,
  places: v128,
  index: i32,
  acts: v128,
): v128 {
  let best = splat(0);
  let targets = splatInts(-1);
  for (let place = 0; place < batch.enemies.size; place++) {
    const enemies = enemiesAt(batch, row, splatInts(place));
    const scores = leversAt(actions, places, index + place, acts);
    const isBetter = and(i32x4.ge_s(enemies, splatInts(0)), below(best, scores));
    best = choose(isBetter, scores, best);
    targets = choose(isBetter, enemies, targets);
  }
  return targets;
}

/** Of small whole numbers, as floats. */
function quotients(values: v128, divisor: f32): v128 {
  return f32x4.trunc(div(values, splat(divisor)));
}

function remainders(values: v128, divisor: f32): v128 {
  return sub(values, mul(quotients(values, divisor), splat(divisor)));
}

/** 0, then 1, then -1: so that the first choice of all is to do nothing. */
function leversOf(steps: v128): v128 {
  return choose(f32x4.eq(steps, splat(2)), splat(-1), steps);
}

if (LEVER_STEPS !== 3) ERROR("leversOf knows three steps");

/** The choices of the gun that aim it: the rest hand it to the built-in rules, first with no target and then with each. */
function ownGunChoices(batch: ObservationBatch): i32 {
  return batch.controls.gun ? FIRE_AT + batch.enemies.size : 0;
}

/** The choices that name the first enemy: with the unit's own gun, and with the built-in one or the full lead. */
function firstNaming(batch: ObservationBatch, isOwnGun: bool): i32 {
  return isOwnGun ? FIRE_AT : ownGunChoices(batch) + <i32>!batch.controls.leads;
}

/** Each is from 0 to `driveChoices * gunChoices - 1`. One that is masked holds fire, or names no target. */
function decodeChoices(battle: Battle, batch: ObservationBatch, row: i32, actions: v128, acts: v128): void {
  const controls = batch.controls;
  // A trainer may give -0.
  const choices = magnitude(actions);
  const driving = remainders(choices, <f32>controls.driveChoices);
  const drives = and(acts, below(driving, splat(controls.driving ? <f32>(LEVER_STEPS * LEVER_STEPS) : 0)));
  const throttle = and(leversOf(quotients(driving, <f32>LEVER_STEPS)), drives);
  const turn = and(leversOf(remainders(driving, <f32>LEVER_STEPS)), drives);
  inline.always(drive(battle, batch, row, drives, throttle, turn));

  const gunning = toInts(quotients(choices, <f32>controls.driveChoices));
  const isOwnGun = i32x4.lt_s(gunning, splatInts(ownGunChoices(batch)));
  const firsts = choose(isOwnGun, splatInts(firstNaming(batch, true)), splatInts(firstNaming(batch, false)));
  const indices = i32x4.sub(gunning, firsts);
  const namesNone = or(i32x4.shr_s(indices, 31), v128.not(acts));
  const enemies = or(inline.always(enemiesAt(batch, row, andNot(indices, namesNone))), namesNone);
  batch.orders.target.setLanes(row, enemies);
  if (batch.ofMissiles || !controls.gun) leaveGun(batch, row);
  else if (controls.leads) {
    const leads = andNot(acts, equalInts(gunning, FIRE_AHEAD));
    lead(batch, row, leads, andNot(splat(1), isOwnGun), i32x4.gt_s(gunning, splatInts(0)));
  } else shootAsChosen(battle, batch, row, and(acts, isOwnGun), gunning, enemies);
}

/** At an enemy, a tank holds its fire until the barrel is nearly there. */
function shootAsChosen(
  battle: Battle,
  batch: ObservationBatch,
  row: i32,
  shoots: v128,
  gunning: v128,
  enemies: v128,
): void {
  const tanks = battle.tanks;
  const slots = batch.slot.lanes(row);
  const hasEnemy = i32x4.ge_s(enemies, splatInts(0));
  const others = battle.roster.slot.gather(and(enemies, hasEnemy));
  const dx = sub(tanks.x.gather(others), tanks.x.gather(slots));
  const bearing = bearings(dx, sub(tanks.y.gather(others), tanks.y.gather(slots)));
  const isAimed = below(magnitude(wrap(sub(bearing, tanks.barrel.gather(slots)))), splat(NEARLY_AIMED));
  // Adding 0 turns -0 into 0.
  const aim = choose(hasEnemy, bearing, add(tanks.heading.gather(slots), splat(0)));
  inline.always(shoot(batch, row, shoots, aim, choose(hasEnemy, isAimed, equalInts(gunning, FIRE_AHEAD))));
}

/** Writes a byte for each discrete action from the address `to` on: 0 if it is about an enemy that is not there, or 1. */
export function writeMasks(batch: ObservationBatch, row: i32, to: usize): void {
  const run = <usize>batch.controls.driveChoices;
  const size = batch.enemies.size;
  const present = batch.enemies.present;
  const own = ownGunChoices(batch);
  for (let gunning = 0, end = batch.controls.gunChoices; gunning < end; gunning++, to += run) {
    const index = gunning - firstNaming(batch, gunning < own);
    const bytes = index < 0 ? ONES : <u64>present[row * size + index] * ONES;
    // There are at most ten ways to drive.
    if (run >= 8) {
      store<u64>(to, bytes);
      store<u64>(to + run - 8, bytes);
    } else for (let at = to; at < to + run; at++) store<u8>(at, <u8>bytes);
  }
}

function stepOf(lever: f32): i32 {
  return lever > 0.4 ? 1 : lever < -0.4 ? 2 : 0;
}

/** The way back from `decode`: writes the actions that come nearest to the batch's advice, from the address `to` on. */
export function encodeActions(batch: ObservationBatch, to: usize): void {
  const controls = batch.controls;
  const advice = batch.advice;
  if (controls.isDiscrete) {
    const driving = controls.driving ? LEVER_STEPS * stepOf(advice.throttle) + stepOf(advice.turn) : 0;
    const isOwnGun = controls.gun !== 0 && !(controls.leads !== 0 && advice.lead > 0.5);
    let gunning = controls.leads ? FIRE_AHEAD : 0;
    if (advice.enemy >= 0 && (controls.gun || controls.target)) gunning = firstNaming(batch, isOwnGun) + advice.enemy;
    to = put(to, <f32>(gunning * controls.driveChoices + driving));
    for (let word = 0; word < batch.messages.size; word++) to = put(to, 0);
    return;
  }
  if (controls.driving) to = put(put(to, advice.throttle), advice.turn);
  if (controls.gun) to = put(put(to, controls.leads ? advice.lead : advice.aim), advice.fire);
  for (let word = 0; word < batch.messages.size; word++) to = put(to, 0);
  for (let place = 0; controls.target && place < batch.enemies.size; place++)
    to = put(to, place === advice.enemy ? 1 : -1);
  if (controls.autoGun) to = put(to, controls.leads ? -1 : 1);
  if (controls.autoDrive) put(to, -1);
}

function put(to: usize, action: f32): usize {
  store<f32>(to, action);
  return to + sizeof<f32>();
}
