// Finds each unit's neighbours, and leaves them in the `slot` column of each list, with -1 after the last.

import { scratchOf } from "../core/enter";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import {
  Battle,
  BLOCK,
  Grid,
  Neighbours,
  ObservationBatch,
  RING_LOT,
  ThreadScratch,
  Units,
  WeaponTraits,
} from "../generated/layout";
import { buildGrid } from "../spatial/binning";
import { everyWay } from "../spatial/cone";
import { CLEAR, findBlocker } from "../spatial/rays";
import { findAllEnemies, findAllFriends, listSides, suitsAllPairs } from "./all-pairs";
import { searchFirstRings } from "./first-rings";
import { aimAt, findNearest, isAnyone, prepareSearch, Test } from "./nearest";
import { castRays } from "./rays";
import { coneOf, rangeOf, testOf, unlessFullSight } from "./views";

export function searchRound(battle: Battle, batch: ObservationBatch): void {
  if (batch.ofMissiles ? batch.friends.size > 0 : batch.missile.size > 0) indexMissiles(battle, batch);
  if (batch.ofMissiles) parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, searchAsMissiles);
  else if (batch.enemies.size + batch.friends.size + batch.missile.size + batch.rays.size === 0) return;
  else if (suitsAllPairs(battle, batch)) searchSmallBattle(battle, batch, scratchOf(battle, 0));
  else {
    // Tanks search in map order and not by id, so that each finds in the cache what the last has read.
    battle.policies.needed.extendTo(battle.tanks.active);
    battle.tanks.claimBatchRow();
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

/** For a list whose search has been prepared. */
function fillList(
  battle: Battle,
  units: Units,
  list: Neighbours,
  row: i32,
  slot: i32,
  range: f32,
  passes: Test,
  scratch: ThreadScratch,
): void {
  aimAt(scratch.nearest, units, slot);
  findNearest(battle, list.slot, row * list.size, unlessFullSight(battle, range), everyWay(), passes, scratch);
}

/** The same for a tank's enemies or friends. The last two arguments and the result are those of `findNearest`. */
function findTanks(
  battle: Battle,
  list: Neighbours,
  row: i32,
  slot: i32,
  scratch: ThreadScratch,
  found: i32 = 0,
  searched: f32 = -1,
): f32 {
  const ofFriends = scratch.nearest.wantsFriends !== 0;
  const range = inline.always(rangeOf(battle, slot, ofFriends));
  const cone = inline.always(coneOf(battle, slot, ofFriends));
  aimAt(scratch.nearest, battle.tanks.base, slot);
  return findNearest(
    battle,
    list.slot,
    row * list.size,
    range,
    cone,
    testOf(battle, slot, ofFriends),
    scratch,
    found,
    searched,
  );
}

/** For the first `count` of the query's `slots` and `rows`. */
function findForBlock(battle: Battle, list: Neighbours, ofFriends: bool, count: i32, scratch: ThreadScratch): void {
  if (list.size === 0) return;
  const query = scratch.nearest;
  const rings = scratch.firstRings;
  const needed = ofFriends ? battle.policies.needed.friends : battle.policies.needed.enemies;
  prepareSearch(query, battle.tankGrid, list.size, ofFriends);
  for (let from = 0; from < count; from += RING_LOT) {
    const lot = min(count - from, RING_LOT);
    searchFirstRings(battle, list, needed, from, lot, scratch);
    for (let tank = 0; tank < lot; tank++) {
      if (rings.found[tank] === list.size) continue;
      const slot = query.slots[from + tank];
      needed[slot] = findTanks(
        battle,
        list,
        query.rows[from + tank],
        slot,
        scratch,
        rings.found[tank],
        rings.searched[tank],
      );
    }
  }
}

/** For the first `count` of the query's `rows`. */
function findMissilesAndWalls(battle: Battle, batch: ObservationBatch, count: i32, scratch: ThreadScratch): void {
  const rows = scratch.nearest.rows;
  if (batch.missile.size > 0) prepareSearch(scratch.nearest, batch.flyerGrid, 1, false);
  for (let index = 0; batch.missile.size > 0 && index < count; index++) {
    const slot = batch.slot[rows[index]];
    const range = battle.types.sightRange[battle.tanks.type[slot]];
    fillList(battle, battle.tanks.base, batch.missile, rows[index], slot, range, isIncoming, scratch);
  }
  for (let index = 0; batch.rays.size > 0 && index < count; index++)
    castRays(battle, batch, rows[index], batch.slot[rows[index]]);
}

function searchAsTanks(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const query = scratch.nearest;
  let count = 0;
  for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot++) {
    query.slots[count] = slot;
    query.rows[count] = battle.tanks.batchRow[slot];
    count += <i32>(battle.tanks.batchRow[slot] >= 0);
  }
  findForBlock(battle, batch.enemies, false, count, scratch);
  findForBlock(battle, batch.friends, true, count, scratch);
  findMissilesAndWalls(battle, batch, count, scratch);
}

function searchSmallBattle(battle: Battle, batch: ObservationBatch, scratch: ThreadScratch): void {
  const query = scratch.nearest;
  listSides(battle, batch, query);
  let doubts = batch.enemies.size > 0 ? findAllEnemies(battle, batch, query) : 0;
  if (doubts > 0) prepareSearch(query, battle.tankGrid, batch.enemies.size, false);
  for (let index = 0; index < doubts; index++)
    findTanks(battle, batch.enemies, query.rows[index], batch.slot[query.rows[index]], scratch);
  doubts = batch.friends.size > 0 ? findAllFriends(battle, batch, query) : 0;
  if (doubts > 0) prepareSearch(query, battle.tankGrid, batch.friends.size, true);
  for (let index = 0; index < doubts; index++)
    findTanks(battle, batch.friends, query.rows[index], batch.slot[query.rows[index]], scratch);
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
    fillList(battle, battle.missiles.base, list, row, slot, range, isAnyone, scratch);
  }
}
