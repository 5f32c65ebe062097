// Finds each unit's neighbours, and leaves their slots in the `slot` column of each list, with -1 after the last.
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Battle, BLOCK, Grid, Neighbours, ObservationBatch, ThreadScratch, WeaponTraits } from "../generated/layout";
import { cosine, sine } from "../math/angles";
import { buildGrid } from "../spatial/binning";
import { CLEAR, findBlocker } from "../spatial/rays";
import { isVisible } from "../spatial/visibility";
import { allRound, findNearest, isInLineOfSight, Test } from "./nearest";
import { castRays } from "./surroundings";

/** Farther than across the largest map. */
const EVERYWHERE: f32 = 16384;

export function searchRound(battle: Battle, batch: ObservationBatch): void {
  if (batch.ofMissiles ? batch.friends.size > 0 : batch.missile.size > 0) indexMissiles(battle, batch);
  if (batch.ofMissiles) {
    parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, searchAsMissiles);
    return;
  }
  if (batch.enemies.size + batch.friends.size + batch.missile.size + batch.rays.size === 0) return;
  // Tanks search in map order and not by id, so that each finds in the cache what the last has read.
  const rows = battle.tanks.batchRow;
  rows.fillBytes(0xff, 0, battle.tanks.active);
  for (let row = 0; row < batch.count; row++) rows[batch.slot[row]] = row;
  parallelWith<ObservationBatch>(battle, blocksOf(battle.tanks.active), batch, searchAsTanks);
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

function isAnyone(_battle: Battle, _observer: i32, _other: i32, _scratch: ThreadScratch): bool {
  return true;
}

function isAnother(_battle: Battle, observer: i32, other: i32, _scratch: ThreadScratch): bool {
  return other !== observer;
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

function fillList(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  grid: Grid,
  row: i32,
  slot: i32,
  range: f32,
  cone: v128,
  passes: Test,
  scratch: ThreadScratch,
): void {
  if (list.size === 0) return;

  const units = batch.ofMissiles ? battle.missiles.base : battle.tanks.base;
  const x = units.x[slot];
  const y = units.y[slot];
  const team = <i32>units.team[slot];
  const ofFriends = list === batch.friends;
  const reach = battle.policies.fullSight ? EVERYWHERE : range;
  findNearest(battle, grid, slot, x, y, team, ofFriends, reach, cone, list.size, passes, scratch);
  for (let index = 0; index < list.size; index++) list.slot[row * list.size + index] = scratch.nearest.found[index];
}

function searchAsTanks(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const tanks = battle.tanks;
  const seesAll = battle.policies.fullSight;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    const row = tanks.batchRow[slot];
    if (row < 0) continue;
    const range = battle.types.sightRange[tanks.type[slot]];
    const earshot = max<f32>(range, battle.types.radioRange[tanks.type[slot]]);
    const cone = seesAll ? allRound() : coneOf(battle, slot);
    const isSeen = seesAll ? isAnyone : battle.types.blockedByTanks[tanks.type[slot]] ? isVisible : isInLineOfSight;
    fillList(battle, batch, batch.enemies, battle.tankGrid, row, slot, range, cone, isSeen, scratch);
    fillList(battle, batch, batch.friends, battle.tankGrid, row, slot, earshot, allRound(), isAnother, scratch);
    fillList(battle, batch, batch.missile, batch.flyerGrid, row, slot, range, allRound(), isIncoming, scratch);
    if (batch.rays.size > 0) castRays(battle, batch, row, slot);
  }
}

function searchAsMissiles(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    const slot = batch.slot[row];
    const range = battle.weapons.lockRange[battle.missiles.weapon[slot]];
    fillList(battle, batch, batch.enemies, battle.tankGrid, row, slot, range, allRound(), isAnyone, scratch);
    fillList(battle, batch, batch.friends, batch.flyerGrid, row, slot, range, allRound(), isAnother, scratch);
    if (batch.missile.size > 0) batch.missile.slot[row] = -1;
  }
}
