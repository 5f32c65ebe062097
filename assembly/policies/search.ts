// Finds each unit's neighbours, and leaves them in the `slot` column of each list, with -1 after the last.

import { scratchOf } from "../core/enter";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import {
  Battle,
  BLOCK,
  Grid,
  Neighbours,
  ObservationBatch,
  ThreadScratch,
  Units,
  WeaponTraits,
} from "../generated/layout";
import { cosine, sine } from "../math/angles";
import { max } from "../math/lanes";
import { buildGrid } from "../spatial/binning";
import { everyWay } from "../spatial/cone";
import { CLEAR, findBlocker } from "../spatial/rays";
import { isVisible } from "../spatial/visibility";
import { findAllEnemies, findAllFriends, suitsAllPairs } from "./all-pairs";
import { findNearest, isAnyone, isInLineOfSight, prepareSearch, Test } from "./nearest";
import { castRays } from "./rays";

/** Farther than across the largest map. */
const EVERYWHERE: f32 = 16384;

export function searchRound(battle: Battle, batch: ObservationBatch): void {
  if (batch.ofMissiles ? batch.friends.size > 0 : batch.missile.size > 0) indexMissiles(battle, batch);
  if (batch.ofMissiles) parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, searchAsMissiles);
  else if (batch.enemies.size + batch.friends.size + batch.missile.size + batch.rays.size === 0) return;
  else if (suitsAllPairs(battle, batch)) searchSmallBattle(battle, batch, scratchOf(battle, 0));
  else {
    // Tanks search in map order and not by id, so that each finds in the cache what the last has read.
    battle.policies.searched.extendTo(battle.tanks.active);
    const rows = battle.tanks.batchRow;
    rows.fillBytes(0xff, 0, battle.tanks.active);
    for (let row = 0; row < batch.count; row++) rows[batch.slot[row]] = row;
    parallelWith<ObservationBatch>(battle, blocksOf(battle.tanks.active), batch, searchAsTanks);
  }
}

/** Missiles look for seekers, and tanks for whatever can hurt them. */
function indexMissiles(battle: Battle, batch: ObservationBatch): void {
  const missiles = battle.missiles;
  const flyers = batch.flyers;
  flyers.resize(missiles.count);
  for (let row = 0; row < missiles.count; row++) {
    const kind = missiles.kind[row];
    flyers.id[row] = missiles.id[row];
    flyers.x[row] = missiles.x[row];
    flyers.y[row] = missiles.y[row];
    flyers.team[row] = missiles.team[row];
    flyers.state[row] = <u8>(batch.ofMissiles ? WeaponTraits.homes(kind) : !WeaponTraits.intercepts(kind));
  }
  buildGrid(battle, batch.flyerGrid, flyers.base, flyers.count);
}

/** Walls hide only the missiles that they would stop. */
function isIncoming(battle: Battle, slot: i32, row: i32, _scratch: ThreadScratch): bool {
  const missiles = battle.missiles;
  const x = battle.tanks.x[slot];
  const y = battle.tanks.y[slot];
  if ((x - missiles.x[row]) * missiles.vx[row] + (y - missiles.y[row]) * missiles.vy[row] <= 0) return false;
  if (battle.policies.fullSight || !WeaponTraits.fliesLow(missiles.kind[row])) return true;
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

/** For a list whose search has been prepared. */
function fillList(
  battle: Battle,
  units: Units,
  list: Neighbours,
  row: i32,
  slot: i32,
  range: f32,
  cone: v128,
  passes: Test,
  scratch: ThreadScratch,
  before: f32 = 0,
): f32 {
  const query = scratch.nearest;
  query.observer = slot;
  query.x = units.x[slot];
  query.y = units.y[slot];
  query.team = units.team[slot];
  return findNearest(
    battle,
    list.slot,
    row * list.size,
    battle.policies.fullSight ? EVERYWHERE : range,
    cone,
    passes,
    before,
    scratch,
  );
}

function findEnemies(battle: Battle, batch: ObservationBatch, row: i32, scratch: ThreadScratch, before: f32 = 0): f32 {
  const slot = batch.slot[row];
  const type = battle.tanks.type[slot];
  const seesAll = battle.policies.fullSight;
  let isSeen: Test = isAnyone;
  if (!seesAll && battle.types.blockedByTanks[type]) isSeen = isVisible;
  else if (!seesAll && battle.ground.hasObstacles) isSeen = isInLineOfSight;
  const cone = seesAll ? everyWay() : inline.always(coneOf(battle, slot));
  const range = battle.types.sightRange[type];
  return fillList(battle, battle.tanks.base, batch.enemies, row, slot, range, cone, isSeen, scratch, before);
}

function findFriends(battle: Battle, batch: ObservationBatch, row: i32, scratch: ThreadScratch, before: f32 = 0): f32 {
  const slot = batch.slot[row];
  const type = battle.tanks.type[slot];
  const earshot = max<f32>(battle.types.sightRange[type], battle.types.radioRange[type]);
  return fillList(battle, battle.tanks.base, batch.friends, row, slot, earshot, everyWay(), isAnyone, scratch, before);
}

/** For the first `count` of the query's `rows`. */
function findMissilesAndWalls(battle: Battle, batch: ObservationBatch, count: i32, scratch: ThreadScratch): void {
  const rows = scratch.nearest.rows;
  if (batch.missile.size > 0) prepareSearch(scratch.nearest, batch.flyerGrid, 1, false);
  for (let index = 0; batch.missile.size > 0 && index < count; index++) {
    const slot = batch.slot[rows[index]];
    const range = battle.types.sightRange[battle.tanks.type[slot]];
    fillList(battle, battle.tanks.base, batch.missile, rows[index], slot, range, everyWay(), isIncoming, scratch);
  }
  for (let index = 0; batch.rays.size > 0 && index < count; index++)
    castRays(battle, batch, rows[index], batch.slot[rows[index]]);
}

/** List by list, so that each search can guess its reach from the one before, if its tank has yet to make one. */
function searchAsTanks(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const query = scratch.nearest;
  const searched = battle.policies.searched;
  let count = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot++) {
    query.slots[count] = slot;
    query.rows[count] = battle.tanks.batchRow[slot];
    count += <i32>(battle.tanks.batchRow[slot] >= 0);
  }
  prepareSearch(query, battle.tankGrid, batch.enemies.size, false);
  for (let index = 0; batch.enemies.size > 0 && index < count; index++) {
    const slot = query.slots[index];
    searched.enemies[slot] = findEnemies(battle, batch, query.rows[index], scratch, searched.enemies[slot]);
  }
  prepareSearch(query, battle.tankGrid, batch.friends.size, true);
  for (let index = 0; batch.friends.size > 0 && index < count; index++) {
    const slot = query.slots[index];
    searched.friends[slot] = findFriends(battle, batch, query.rows[index], scratch, searched.friends[slot]);
  }
  findMissilesAndWalls(battle, batch, count, scratch);
}

function searchSmallBattle(battle: Battle, batch: ObservationBatch, scratch: ThreadScratch): void {
  const query = scratch.nearest;
  let doubts = batch.enemies.size > 0 ? findAllEnemies(battle, batch, query) : 0;
  if (doubts > 0) prepareSearch(query, battle.tankGrid, batch.enemies.size, false);
  for (let index = 0; index < doubts; index++) findEnemies(battle, batch, query.rows[index], scratch);
  doubts = batch.friends.size > 0 ? findAllFriends(battle, batch, query) : 0;
  if (doubts > 0) prepareSearch(query, battle.tankGrid, batch.friends.size, true);
  for (let index = 0; index < doubts; index++) findFriends(battle, batch, query.rows[index], scratch);
  if (batch.missile.size + batch.rays.size === 0) return;
  for (let row = 0; row < batch.count; row++) query.rows[row] = row;
  findMissilesAndWalls(battle, batch, batch.count, scratch);
}

function searchAsMissiles(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const first = block * BLOCK;
  const end = blockEnd(block, batch.count);
  fillForMissiles(battle, batch, batch.enemies, battle.tankGrid, first, end, scratch);
  fillForMissiles(battle, batch, batch.friends, batch.flyerGrid, first, end, scratch);
  if (batch.missile.size > 0) batch.missile.slot.fillBytes(0xff, first, end);
}

function fillForMissiles(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  grid: Grid,
  first: i32,
  end: i32,
  scratch: ThreadScratch,
): void {
  if (list.size === 0) return;
  prepareSearch(scratch.nearest, grid, list.size, list === batch.friends);
  for (let row = first; row < end; row++) {
    const slot = batch.slot[row];
    const range = battle.weapons.lockRange[battle.missiles.weapon[slot]];
    fillList(battle, battle.missiles.base, list, row, slot, range, everyWay(), isAnyone, scratch);
  }
}
