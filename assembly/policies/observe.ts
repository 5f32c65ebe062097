// Fills a briefing's observations, and starts its orders afresh. The host has listed the units and sized the tables.
import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, BLOCK, Briefing, Desk, Neighbours, RADIO_WIDTH, WeaponKind } from "../generated/layout";
import { bearings, cosine, sine } from "../math/angles";
import { all } from "../math/lanes";
import { buildGrid } from "../spatial/binning";
import { CLEAR, findBlocker } from "../spatial/rays";
import { isVisible } from "../spatial/visibility";
import { allRound, findNearest, Test } from "./nearest";
import { damageOf, healthOf, isLiving, noteMissile, noteNobody, noteTank } from "./neighbours";
import { idAt, jobBriefing, slotAt } from "./squads";
import { castRays, findRoutes } from "./surroundings";

/** Farther than across the largest map. */
const EVERYWHERE: f32 = 16384;

export function observe(battle: Battle, briefing: Briefing): void {
  enter(battle);
  if (briefing.ofMissiles ? briefing.friends.size > 0 : briefing.missile.size > 0) indexMissiles(battle, briefing);
  if (briefing.route.count > 0) findRoutes(battle, briefing);
  battle.jobTable = <u32>changetype<usize>(briefing);
  parallel(battle, blocksOf(briefing.count), observeBlock);
}

/** Missiles look for seekers, and tanks for whatever can hurt them. */
function indexMissiles(battle: Battle, briefing: Briefing): void {
  const missiles = battle.missiles;
  const flyers = briefing.flyers;
  flyers.resize(missiles.count);
  for (let row = 0; row < missiles.count; row++) {
    const kind = missiles.kind[row];
    flyers.id[row] = missiles.id[row];
    flyers.x[row] = missiles.x[row];
    flyers.y[row] = missiles.y[row];
    flyers.team[row] = missiles.team[row];
    flyers.state[row] = <u8>(briefing.ofMissiles ? kind === WeaponKind.seeker : kind !== WeaponKind.interceptor);
  }
  buildGrid(battle, briefing.flyerGrid, flyers.base, flyers.count);
}

function observeBlock(battle: Battle, block: i32, desk: Desk): void {
  const briefing = jobBriefing(battle);
  for (let row = block * BLOCK, end = blockEnd(block, briefing.count); row < end; row++) {
    briefing.id[row] = idAt(briefing, row);
    if (briefing.ofMissiles) observeAsMissile(battle, briefing, row, desk);
    else observeAsTank(battle, briefing, row, desk);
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

function isAnyone(_battle: Battle, _observer: i32, _other: i32, _desk: Desk): bool {
  return true;
}

function isAnother(_battle: Battle, observer: i32, other: i32, _desk: Desk): bool {
  return other !== observer;
}

/** Walls hide only the missiles that they would stop. */
function isIncoming(battle: Battle, slot: i32, row: i32, _desk: Desk): bool {
  const missiles = battle.missiles;
  const x = battle.tanks.x[slot];
  const y = battle.tanks.y[slot];
  if ((x - missiles.x[row]) * missiles.vx[row] + (y - missiles.y[row]) * missiles.vy[row] <= 0) return false;
  if (battle.policies.fullSight || missiles.kind[row] > WeaponKind.seeker) return true;
  return findBlocker(battle.ground, x, y, missiles.x[row], missiles.y[row], false) === CLEAR;
}

function coneOf(battle: Battle, slot: i32): v128 {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const lookX = types.looksAlongBarrel[type] ? cosine(tanks.barrel[slot]) : tanks.headX[slot];
  const lookY = types.looksAlongBarrel[type] ? sine(tanks.barrel[slot]) : tanks.headY[slot];
  return f32x4(lookX, lookY, types.coneCos[type], types.coneSin[type]);
}

/** Fills one observer's places in a list, which says by being `friends` whose side it wants. */
function fillList(
  battle: Battle,
  briefing: Briefing,
  list: Neighbours,
  row: i32,
  ofMissiles: bool,
  range: f32,
  cone: v128,
  passes: Test,
  desk: Desk,
): void {
  const x = briefing.self.x[row];
  const y = briefing.self.y[row];
  const team = <i32>briefing.self.team[row];
  const grid = ofMissiles ? briefing.flyerGrid : battle.tankGrid;
  const ofFriends = list === briefing.friends;
  const reach = battle.policies.fullSight ? EVERYWHERE : range;
  const observer = slotAt(briefing, row);
  const found = findNearest(battle, grid, observer, x, y, team, ofFriends, reach, cone, list.size, passes, desk);
  for (let index = 0; index < found; index++) {
    if (ofMissiles) noteMissile(battle, list, row * list.size + index, desk.best[index], x, y);
    else noteTank(battle, list, row * list.size + index, desk.best[index], x, y, ofFriends);
  }
  noteNobody(list, row, found);
}

function noteTarget(battle: Battle, briefing: Briefing, row: i32, target: i32): void {
  if (!isLiving(battle, target)) noteNobody(briefing.target, row, 0);
  else noteTank(battle, briefing.target, row, target, briefing.self.x[row], briefing.self.y[row], false);
}

function observeAsTank(battle: Battle, briefing: Briefing, row: i32, desk: Desk): void {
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

  const range = battle.types.sightRange[type];
  if (briefing.enemies.size > 0) {
    const seesAll = battle.policies.fullSight;
    const cone = seesAll ? allRound() : coneOf(battle, slot);
    fillList(battle, briefing, briefing.enemies, row, false, range, cone, seesAll ? isAnyone : isVisible, desk);
  }
  if (briefing.friends.size > 0) {
    const radioRange = battle.types.radioRange[type];
    fillList(battle, briefing, briefing.friends, row, false, max<f32>(range, radioRange), allRound(), isAnother, desk);
    if (briefing.radioWidth > 0) listen(battle, briefing, row, radioRange);
  }
  if (briefing.missile.size > 0) {
    fillList(battle, briefing, briefing.missile, row, true, range, allRound(), isIncoming, desk);
  }
  if (briefing.rayCount > 0) castRays(battle, briefing, row, slot);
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

function observeAsMissile(battle: Battle, briefing: Briefing, row: i32, desk: Desk): void {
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

  const range = battle.weapons.lockRange[missiles.weapon[slot]];
  if (briefing.enemies.size > 0) {
    fillList(battle, briefing, briefing.enemies, row, false, range, allRound(), isAnyone, desk);
  }
  if (briefing.friends.size > 0) {
    fillList(battle, briefing, briefing.friends, row, true, range, allRound(), isAnother, desk);
  }
}
