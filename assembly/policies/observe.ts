// Fills a briefing's observations, and starts its orders afresh. The host has listed the units and sized the tables.
import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, BLOCK, Briefing, Desk, Neighbours, RADIO_WIDTH } from "../generated/layout";
import { bearings } from "../math/angles";
import { all } from "../math/lanes";
import { damageOf, healthOf, isLiving, noteMissile, noteNobody, noteTank } from "./neighbours";
import { searchRound } from "./search";
import { idAt, jobBriefing, slotAt } from "./squads";
import { findRoutes } from "./surroundings";

export function observe(battle: Battle, briefing: Briefing): void {
  enter(battle);
  searchRound(battle, briefing);
  if (briefing.route.count > 0) findRoutes(battle, briefing);
  battle.jobTable = <u32>changetype<usize>(briefing);
  parallel(battle, blocksOf(briefing.count), observeBlock);
}

function observeBlock(battle: Battle, block: i32, _desk: Desk): void {
  const briefing = jobBriefing(battle);
  for (let row = block * BLOCK, end = blockEnd(block, briefing.count); row < end; row++) {
    briefing.id[row] = idAt(briefing, row);
    if (briefing.ofMissiles) observeAsMissile(battle, briefing, row);
    else observeAsTank(battle, briefing, row);
    inline.always(clearOrders(briefing, row));
  }
}

function clearOrders(briefing: Briefing, row: i32): void {
  const orders = briefing.orders;
  orders.throttle[row] = 0;
  orders.turn[row] = 0;
  orders.aim[row] = briefing.self.barrel[row];
  orders.fire[row] = 0;
  orders.autoGun[row] = 0;
  orders.autoDrive[row] = 0;
  orders.target[row] = -1;
  orders.ax[row] = 0;
  orders.ay[row] = 0;
}

/** Fills in one observer's places in a list, from the slots that the search has left there. */
function describe(battle: Battle, briefing: Briefing, list: Neighbours, row: i32, ofMissiles: bool): void {
  const x = briefing.self.x[row];
  const y = briefing.self.y[row];
  let found = 0;
  for (; found < list.size; found++) {
    const place = row * list.size + found;
    const slot = list.id[place];
    if (slot < 0) break;
    if (ofMissiles) noteMissile(battle, list, place, slot, x, y);
    else inline.always(noteTank(battle, list, place, slot, x, y, list === briefing.friends));
  }
  noteNobody(list, row, found);
}

function noteTarget(battle: Battle, briefing: Briefing, row: i32, target: i32): void {
  if (!isLiving(battle, target)) noteNobody(briefing.target, row, 0);
  else noteTank(battle, briefing.target, row, target, briefing.self.x[row], briefing.self.y[row], false);
}

function observeAsTank(battle: Battle, briefing: Briefing, row: i32): void {
  const tanks = battle.tanks;
  const self = briefing.self;
  const slot = slotAt(briefing, row);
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
  noteTarget(battle, briefing, row, tanks.target[slot]);
  if (briefing.enemies.size > 0) describe(battle, briefing, briefing.enemies, row, false);
  if (briefing.friends.size > 0) describe(battle, briefing, briefing.friends, row, false);
  if (briefing.missile.size > 0) describe(battle, briefing, briefing.missile, row, true);
  if (briefing.radioWidth > 0) listen(battle, briefing, row, battle.types.radioRange[type]);
}

function listen(battle: Battle, briefing: Briefing, row: i32, range: f32): void {
  const friends = briefing.friends;
  const pilots = battle.policies.pilots;
  const width = briefing.radioWidth;
  for (let place = row * friends.size, end = place + friends.size; place < end; place++) {
    const id = friends.id[place];
    const said = <u32>id < <u32>pilots.count && friends.distance[place] <= range ? <i32>pilots.said[id] : 0;
    briefing.heard.at[place] = <u8>(said > 0);
    for (let word = 0; word < width; word++) {
      briefing.radio.at[place * width + word] = word < said ? battle.policies.messages.at[id * RADIO_WIDTH + word] : 0;
    }
  }
}

function observeAsMissile(battle: Battle, briefing: Briefing, row: i32): void {
  const missiles = battle.missiles;
  const self = briefing.self;
  const slot = slotAt(briefing, row);
  self.team[row] = missiles.team[slot];
  self.type[row] = missiles.weapon[slot];
  self.x[row] = missiles.x[slot];
  self.y[row] = missiles.y[slot];
  self.vx[row] = missiles.vx[slot];
  self.vy[row] = missiles.vy[slot];
  self.heading[row] = f32x4.extract_lane(bearings(all(missiles.vx[slot]), all(missiles.vy[slot])), 0);
  self.barrel[row] = self.heading[row];
  self.health[row] = damageOf(battle, slot);
  self.timer[row] = <f32>missiles.fuel[slot] * battle.tickLength;
  noteTarget(battle, briefing, row, missiles.target[slot]);
  describe(battle, briefing, briefing.enemies, row, false);
  describe(battle, briefing, briefing.friends, row, true);
}
