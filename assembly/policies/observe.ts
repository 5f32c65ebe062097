// Fills the observations of a batch whose units are listed and whose tables fit them, and starts its orders afresh.

import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Battle, BLOCK, ObservationBatch, RADIO_WIDTH, ThreadScratch, WEAPON_MOUNTS } from "../generated/layout";
import { bearings } from "../math/angles";
import { and, andNot, equalInts, firstLanes, mul, reduceAddInts, splat, splatInts } from "../math/lanes";
import { armorAgainst } from "../rules/armor";
import { mounted, NEVER_LOADED, spentBy } from "../rules/arms";
import { damageLanes, describe, healthLanes, livingLanes } from "./neighbours";
import { addSightNoise, isLost } from "./noise";
import { findRoutes } from "./routes";
import { searchRound } from "./search";

export function observe(battle: Battle, batch: ObservationBatch): void {
  lookRound(battle, batch);
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, observeBlock);
}

/** The part that comes before any `observeBlock`: neighbours, rays and routes. */
export function lookRound(battle: Battle, batch: ObservationBatch): void {
  if (!batch.ofMissiles) indexRows(battle, batch);
  searchRound(battle, batch);
  if (batch.route.size + batch.flagRoute.size > 0 && !batch.ofMissiles) findRoutes(battle, batch);
}

/** Tanks search and plan in map order and not by id, so that each finds in the cache what the last has read. */
function indexRows(battle: Battle, batch: ObservationBatch): void {
  const tanks = battle.tanks;
  tanks.claimBatchRow();
  for (let slot = 0; slot < tanks.active; slot += 4) tanks.batchRow.setLanes(slot, splatInts(-1));
  for (let row = 0, count = batch.count; row < count; row++) tanks.batchRow[batch.slot[row]] = row;
}

export function observeBlock(battle: Battle, block: i32, _scratch: ThreadScratch, batch: ObservationBatch): void {
  const first = block * BLOCK;
  const end = blockEnd(block, batch.count);
  for (let row = first; row < end; row += 4) {
    if (batch.ofMissiles) observeOwnMissiles(battle, batch, row);
    else inline.always(observeOwnTanks(battle, batch, row));
    // Actions are decoded into every order.
    if (batch.frames.size === 0) inline.always(clearOrders(batch, row));
  }
  if (batch.ofMissiles) clearWhatMissilesLack(batch, first, end);
  describe(battle, batch, batch.target, first, end, false);
  describe(battle, batch, batch.enemies, first, end, false);
  describe(battle, batch, batch.friends, first, end, batch.ofMissiles !== 0);
  describe(battle, batch, batch.missile, first, end, true);
  for (let row = first; batch.claims.size > 0 && row < end; row++) countClaims(batch, row);
  for (let row = first; batch.ammo.size > 0 && row < end; row++) countAmmo(battle, batch, row);
  for (let place = first * batch.armor.size; place < end * batch.armor.size; place++) judgeArmor(battle, batch, place);
  if (batch.messages.size > 0) batch.messages.at.fillBytes(0, first * batch.messages.size, end * batch.messages.size);
  if (batch.ofMissiles) return;
  for (let row = first; batch.radio.size > 0 && row < end; row++) listen(battle, batch, row);
  // Last, as armour and the radio's range go by the true places.
  if (!battle.types.anySightNoise) return;
  addSightNoise(battle, batch, batch.target, first, end);
  addSightNoise(battle, batch, batch.enemies, first, end);
  addSightNoise(battle, batch, batch.friends, first, end);
  addSightNoise(battle, batch, batch.missile, first, end);
}

/** An environment's tanks and missiles take turns with one batch. */
function clearWhatMissilesLack(batch: ObservationBatch, first: i32, end: i32): void {
  if (batch.rays.size > 0) batch.rays.at.fillBytes(0, first * batch.rays.size, end * batch.rays.size);
  if (batch.route.size > 0) batch.route.at.fillBytes(0, 2 * first, 2 * end);
  if (batch.flagRoute.size > 0) batch.flagRoute.at.fillBytes(0, 2 * first, 2 * end);
  if (batch.radio.size === 0) return;
  batch.heard.at.fillBytes(0, first * batch.heard.size, end * batch.heard.size);
  batch.radio.at.fillBytes(0, first * batch.radio.size, end * batch.radio.size);
}

function clearOrders(batch: ObservationBatch, row: i32): void {
  const orders = batch.orders;
  const zero = splatInts(0);
  orders.throttle.setLanes(row, zero);
  orders.turn.setLanes(row, zero);
  orders.aim.setLanes(row, batch.self.barrel.lanes(row));
  orders.fire.setLanes(row, zero);
  orders.autoGun.setLanes(row, zero);
  orders.leads.setLanes(row, zero);
  orders.autoDrive.setLanes(row, zero);
  orders.target.setLanes(row, splatInts(-1));
  orders.ax.setLanes(row, zero);
  orders.ay.setLanes(row, zero);
}

function secondsOf(battle: Battle, ticks: v128): v128 {
  return mul(f32x4.convert_i32x4_s(ticks), splat(battle.tickLength));
}

function observeOwnTanks(battle: Battle, batch: ObservationBatch, row: i32): void {
  const tanks = battle.tanks;
  const self = batch.self;
  const slots = batch.slot.lanes(row);
  const types = tanks.type.gather(slots);
  const readyAt = tanks.readyAt0.gather(slots);
  const wait = i32x4.max_s(i32x4.sub(readyAt, splatInts(battle.tick)), splatInts(0));
  self.team.setLanes(row, tanks.team.gather(slots));
  self.type.setLanes(row, types);
  self.x.setLanes(row, tanks.x.gather(slots));
  self.y.setLanes(row, tanks.y.gather(slots));
  self.vx.setLanes(row, tanks.vx.gather(slots));
  self.vy.setLanes(row, tanks.vy.gather(slots));
  self.heading.setLanes(row, tanks.heading.gather(slots));
  self.barrel.setLanes(row, tanks.barrel.gather(slots));
  self.health.setLanes(row, inline.always(healthLanes(battle, slots)));
  self.timer.setLanes(row, secondsOf(battle, andNot(wait, equalInts(readyAt, NEVER_LOADED))));
  if (batch.target.size > 0)
    batch.target.slot.setLanes(row, inline.always(livingLanes(battle, tanks.target.gather(slots))));
}

function observeOwnMissiles(battle: Battle, batch: ObservationBatch, row: i32): void {
  const missiles = battle.missiles;
  const self = batch.self;
  const slots = batch.slot.lanes(row);
  const weapons = missiles.weapon.gather(slots);
  const vx = missiles.vx.gather(slots);
  const vy = missiles.vy.gather(slots);
  self.team.setLanes(row, missiles.team.gather(slots));
  self.type.setLanes(row, weapons);
  self.x.setLanes(row, missiles.x.gather(slots));
  self.y.setLanes(row, missiles.y.gather(slots));
  self.vx.setLanes(row, vx);
  self.vy.setLanes(row, vy);
  self.heading.setLanes(row, bearings(vx, vy));
  self.barrel.setLanes(row, self.heading.lanes(row));
  self.health.setLanes(row, damageLanes(battle, weapons));
  self.timer.setLanes(row, secondsOf(battle, missiles.fuel.gather(slots)));
  if (batch.target.size > 0) batch.target.slot.setLanes(row, livingLanes(battle, missiles.target.gather(slots)));
}

/** For each enemy in a unit's list, how many of the friends in its other list are after that one. */
function countClaims(batch: ObservationBatch, row: i32): void {
  const enemies = batch.enemies;
  const friends = batch.friends;
  const targets = friends.target;
  const first = row * friends.size;
  const last = first + friends.size;
  for (let place = row * enemies.size, end = place + enemies.size; place < end; place++) {
    const enemy = enemies.id.splat(place);
    let claims = splatInts(0);
    for (let friend = first; friend < last; friend += 4)
      claims = i32x4.sub(claims, and(i32x4.eq(targets.lanes(friend), enemy), firstLanes(last - friend)));
    batch.claims.at[place] = <u8>reduceAddInts(claims) * enemies.present[place];
  }
}

function countAmmo(battle: Battle, batch: ObservationBatch, row: i32): void {
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const weapon = batch.ofMissiles ? -1 : mounted(battle.types, mount)[batch.self.type[row]];
    const full = weapon < 0 ? 0 : battle.weapons.ammo[weapon];
    const left = full > 0 ? <f32>max(full - spentBy(battle, mount)[batch.id[row]], 0) / <f32>full : <f32>(full < 0);
    batch.ammo.at[row * WEAPON_MOUNTS + mount] = left;
  }
}

/** The armour that an enemy turns to the observer. */
function judgeArmor(battle: Battle, batch: ObservationBatch, place: i32): void {
  const enemies = batch.enemies;
  const slot = enemies.slot[place];
  batch.armor.at[place] = slot < 0 ? 0 : <f32>armorAgainst(battle, slot, enemies.dx[place], enemies.dy[place]);
}

function listen(battle: Battle, batch: ObservationBatch, row: i32): void {
  const friends = batch.friends;
  const pilots = battle.policies.pilots;
  const range = battle.types.radioRange[batch.self.type[row]];
  const loss = battle.types.radioLoss[batch.self.type[row]];
  const width = batch.messages.size;
  for (let place = row * friends.size, end = place + friends.size; place < end; place++) {
    const id = friends.id[place];
    let said = <u32>id < <u32>pilots.count && friends.distance[place] <= range ? <i32>pilots.said[id] : 0;
    if (loss > 0 && isLost(battle, loss, batch.id[row], id)) said = 0;
    batch.heard.at[place] = <u8>(said > 0);
    for (let word = 0; word < width; word++) {
      batch.radio.at[place * width + word] = word < said ? battle.policies.messages.at[id * RADIO_WIDTH + word] : 0;
    }
  }
}
