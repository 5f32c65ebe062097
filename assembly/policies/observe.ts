// Fills a batch's observations, and starts its orders afresh. The host has listed the units and sized the tables.
import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Battle, BLOCK, Neighbours, ObservationBatch, RADIO_WIDTH, ThreadScratch } from "../generated/layout";
import { bearings } from "../math/angles";
import { splat } from "../math/lanes";
import { damageOf, healthOf, isLiving, noteMissile, noteNobody, noteTank } from "./neighbours";
import { searchRound } from "./search";
import { idAt, slotAt } from "./squads";
import { findRoutes } from "./surroundings";

export function observe(battle: Battle, batch: ObservationBatch): void {
  enter(battle);
  searchRound(battle, batch);
  if (batch.route.count > 0) findRoutes(battle, batch);
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, observeBlock);
}

function observeBlock(battle: Battle, block: i32, _scratch: ThreadScratch, batch: ObservationBatch): void {
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    batch.id[row] = idAt(batch, row);
    if (batch.ofMissiles) observeAsMissile(battle, batch, row);
    else observeAsTank(battle, batch, row);
    inline.always(clearActions(batch, row));
  }
}

function clearActions(batch: ObservationBatch, row: i32): void {
  const actions = batch.actions;
  actions.throttle[row] = 0;
  actions.turn[row] = 0;
  actions.aim[row] = batch.self.barrel[row];
  actions.fire[row] = 0;
  actions.autoGun[row] = 0;
  actions.autoDrive[row] = 0;
  actions.target[row] = -1;
  actions.ax[row] = 0;
  actions.ay[row] = 0;
}

/** Fills in one observer's places in a list, from the slots that the search has left there. */
function describe(battle: Battle, batch: ObservationBatch, list: Neighbours, row: i32, ofMissiles: bool): void {
  const x = batch.self.x[row];
  const y = batch.self.y[row];
  let found = 0;
  for (; found < list.size; found++) {
    const place = row * list.size + found;
    const slot = list.id[place];
    if (slot < 0) break;
    if (ofMissiles) noteMissile(battle, list, place, slot, x, y);
    else inline.always(noteTank(battle, list, place, slot, x, y, list === batch.friends));
  }
  noteNobody(list, row, found);
}

function noteTarget(battle: Battle, batch: ObservationBatch, row: i32, target: i32): void {
  if (!isLiving(battle, target)) noteNobody(batch.target, row, 0);
  else noteTank(battle, batch.target, row, target, batch.self.x[row], batch.self.y[row], false);
}

function observeAsTank(battle: Battle, batch: ObservationBatch, row: i32): void {
  const tanks = battle.tanks;
  const self = batch.self;
  const slot = slotAt(batch, row);
  const type = tanks.type[slot];
  const isArmed = battle.types.weapon0[type] >= 0;
  self.team[row] = tanks.team[slot];
  self.type[row] = type;
  self.x[row] = tanks.x[slot];
  self.y[row] = tanks.y[slot];
  self.vx[row] = tanks.vx[slot];
  self.vy[row] = tanks.vy[slot];
  self.heading[row] = tanks.heading[slot];
  self.barrel[row] = tanks.barrel[slot];
  self.health[row] = healthOf(battle, slot);
  self.timer[row] = isArmed ? <f32>max(tanks.readyAt0[slot] - battle.tick, 0) * battle.tickLength : 0;
  noteTarget(battle, batch, row, tanks.target[slot]);
  if (batch.enemies.size > 0) describe(battle, batch, batch.enemies, row, false);
  if (batch.friends.size > 0) describe(battle, batch, batch.friends, row, false);
  if (batch.missile.size > 0) describe(battle, batch, batch.missile, row, true);
  if (batch.radioWidth > 0) listen(battle, batch, row, battle.types.radioRange[type]);
}

function listen(battle: Battle, batch: ObservationBatch, row: i32, range: f32): void {
  const friends = batch.friends;
  const pilots = battle.policies.pilots;
  const width = batch.radioWidth;
  for (let place = row * friends.size, end = place + friends.size; place < end; place++) {
    const id = friends.id[place];
    const said = <u32>id < <u32>pilots.count && friends.distance[place] <= range ? <i32>pilots.said[id] : 0;
    batch.heard.at[place] = <u8>(said > 0);
    for (let word = 0; word < width; word++) {
      batch.radio.at[place * width + word] = word < said ? battle.policies.messages.at[id * RADIO_WIDTH + word] : 0;
    }
  }
}

function observeAsMissile(battle: Battle, batch: ObservationBatch, row: i32): void {
  const missiles = battle.missiles;
  const self = batch.self;
  const slot = slotAt(batch, row);
  self.team[row] = missiles.team[slot];
  self.type[row] = missiles.weapon[slot];
  self.x[row] = missiles.x[slot];
  self.y[row] = missiles.y[slot];
  self.vx[row] = missiles.vx[slot];
  self.vy[row] = missiles.vy[slot];
  self.heading[row] = f32x4.extract_lane(bearings(splat(missiles.vx[slot]), splat(missiles.vy[slot])), 0);
  self.barrel[row] = self.heading[row];
  self.health[row] = damageOf(battle, slot);
  self.timer[row] = <f32>missiles.fuel[slot] * battle.tickLength;
  noteTarget(battle, batch, row, missiles.target[slot]);
  describe(battle, batch, batch.enemies, row, false);
  describe(battle, batch, batch.friends, row, true);
}
