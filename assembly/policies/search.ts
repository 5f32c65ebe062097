// Finds each unit's neighbours, and leaves them in the `slot` column of each list, with -1 after the last. A tank is told
// of friends all round within earshot, and of the enemies that it sees.
import { threadScratch } from "../core/enter";
import { listLanes, listValues } from "../core/lists";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Column } from "../core/table";
import { VALIDATES } from "../core/validation";
import { Battle, BLOCK, Neighbours, ObservationBatch, Query, ThreadScratch, WeaponTraits } from "../generated/layout";
import { and, andNot, clamp, firstLanes } from "../math/lanes";
import { findForFour, listSides, suitsAllPairs } from "../spatial/all-pairs";
import { buildGrid } from "../spatial/binning";
import { everyWay } from "../spatial/cone";
import { findNearest, fitRing, guessFor } from "../spatial/k-nearest";
import { Among, beginQuery, gridOf, queryRound, querySeen } from "../spatial/query";
import { CLEAR, findBlocker } from "../spatial/rays";
import { coneOf } from "../spatial/view";
import { binsOfCone } from "../spatial/within";
import { castRays } from "./rays";
import { validateLists } from "./validate";

/** Farther than across the largest map. */
const EVERYWHERE: f32 = 16384;

/** A tank's first ring reaches beyond where its last search ended by as much as tanks have closed since, within these. */
const LEAST_LEEWAY: f32 = 0.2;
const MOST_LEEWAY: f32 = 2.5;

export function searchRound(battle: Battle, batch: ObservationBatch): void {
  if (batch.ofMissiles ? batch.friends.size > 0 : batch.missile.size > 0) indexMissiles(battle, batch);
  if (batch.ofMissiles) parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, searchAsMissiles);
  else if (batch.enemies.size + batch.friends.size + batch.missile.size + batch.rays.size > 0) {
    battle.policies.needed.extendTo(battle.tanks.active);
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

function boundOf(battle: Battle, range: f32): f32 {
  return battle.policies.fullSight ? EVERYWHERE * EVERYWHERE : range * range;
}

function fillRow(query: Query, list: Neighbours, row: i32): void {
  const slots = list.slot;
  for (let place = 0, size = list.size, found = query.found; place < size; place++) {
    slots[row * size + place] = query.nearest[place] | -(<i32>(place >= found));
  }
}

/** For a unit with no search of its own to go by. It takes and gives a running guess, with room for about half as many again. */
function findByGuess(battle: Battle, query: Query, list: Neighbours, row: i32, guess: f32): f32 {
  const ring = fitRing(guess + 1, query.bound);
  const bins = inline.always(binsOfCone(gridOf(query), query.x, query.y, everyWay(), ring));
  const needed = findNearest(battle, query, list.size, ring, bins);
  inline.always(fillRow(query, list, row));
  return guess + <f32>0.25 * (needed * (<f32>1.3 + 4 / <f32>list.size) - guess);
}

function searchAsTanks(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const rowOf = battle.tanks.batchRow;
  const slots = scratch.observers.slot;
  let count = 0;
  if (isSmallTeam(battle, batch)) {
    count = batch.count;
    listSides(battle, battle.tanks.team[batch.slot[0]], rowOf, slots, scratch.pairs);
    if (batch.enemies.size > 0) inline.always(findInSmallBattle(battle, batch, false, count, scratch));
    if (batch.friends.size > 0) inline.always(findInSmallBattle(battle, batch, true, count, scratch));
  } else {
    for (let slot = block * BLOCK, end = blockEnd(block, battle.tanks.active); slot < end; slot += 4) {
      count = listLanes(slots, count, slot, andNot(firstLanes(end - slot), i32x4.shr_s(rowOf.lanes(slot), 31)));
    }
    if (batch.enemies.size > 0) findTanks(battle, batch, false, slots, count);
    if (batch.friends.size > 0) findTanks(battle, batch, true, slots, count);
  }
  if (batch.missile.size > 0) findMissiles(battle, batch, slots, count);
  for (let index = 0; batch.rays.size > 0 && index < count; index++)
    castRays(battle, batch, rowOf[slots[index]], slots[index]);
}

function isSmallTeam(battle: Battle, batch: ObservationBatch): bool {
  if (battle.policies.fullSight || !suitsAllPairs(battle, max(batch.enemies.size, batch.friends.size))) return false;
  const teams = battle.tanks.team;
  for (let row = 1; row < batch.count; row++) if (teams[batch.slot[row]] !== teams[batch.slot[0]]) return false;
  return true;
}

function findInSmallBattle(
  battle: Battle,
  batch: ObservationBatch,
  ofFriends: bool,
  count: i32,
  scratch: ThreadScratch,
): void {
  const list = ofFriends ? batch.friends : batch.enemies;
  const observers = scratch.observers;
  let unsure = 0;
  for (let index = 0; index < count; index += 4) {
    const slots = observers.slot.lanes(index);
    const rows = battle.tanks.batchRow.gather(slots);
    const isUnsure = inline.always(findForFour(battle, slots, ofFriends, list, rows, scratch.pairs));
    unsure = inline.always(listValues(observers.unsure, unsure, slots, and(isUnsure, firstLanes(count - index))));
  }
  if (unsure > 0) findTanks(battle, batch, ofFriends, observers.unsure, unsure);
  if (VALIDATES) validateLists(battle, list, ofFriends, observers.slot, count);
}

function findTanks(battle: Battle, batch: ObservationBatch, ofFriends: bool, slots: Column<i32>, count: i32): void {
  const tanks = battle.tanks;
  const list = ofFriends ? batch.friends : batch.enemies;
  const rings = threadScratch().firstRings;
  const needed = ofFriends ? battle.policies.needed.friends : battle.policies.needed.enemies;
  const ranges = ofFriends ? battle.types.earshot : battle.types.sightRange;
  const mustSee = !ofFriends && !battle.policies.fullSight;
  const firstGuess = guessFor(battle.tankGrid, list.size);
  const closed: f32 = 2 * tanks.maxStep * <f32>battle.policies.deciders.every[batch.squad];
  const leeway = clamp<f32>(closed, LEAST_LEEWAY, MOST_LEEWAY);
  // A pass of its own lets the processor overlap the square roots of several tanks, which spares 4% of a policy's tick.
  for (let index = 0; index < count; index++) {
    const slot = slots[index];
    const cone = mustSee ? inline.always(coneOf(battle, slot)) : everyWay();
    const reach = sqrt<f32>(needed[slot] > 0 ? needed[slot] : firstGuess) + leeway;
    const ring = fitRing(reach * reach, boundOf(battle, ranges[tanks.type[slot]]));
    rings.ring[index] = ring;
    rings.cone.setLanes(4 * index, cone);
    rings.bins.setLanes(
      4 * index,
      inline.always(binsOfCone(battle.tankGrid, tanks.x[slot], tanks.y[slot], cone, ring)),
    );
  }
  for (let index = 0; index < count; index++) {
    const slot = slots[index];
    const bound = boundOf(battle, ranges[tanks.type[slot]]);
    const query = mustSee
      ? inline.always(querySeen(battle, slot, rings.cone.lanes(4 * index), bound))
      : inline.always(queryRound(battle, slot, ofFriends ? Among.friends : Among.enemies, bound));
    query.heedsWalls &= battle.ground.hasObstacles;
    needed[slot] = inline.always(findNearest(battle, query, list.size, rings.ring[index], rings.bins.lanes(4 * index)));
    inline.always(fillRow(query, list, tanks.batchRow[slot]));
  }
}

function findMissiles(battle: Battle, batch: ObservationBatch, slots: Column<i32>, count: i32): void {
  const tanks = battle.tanks;
  let guess = guessFor(batch.flyerGrid, 1);
  for (let index = 0; index < count; index++) {
    const slot = slots[index];
    const bound = boundOf(battle, battle.types.sightRange[tanks.type[slot]]);
    const query = beginQuery(batch.flyerGrid, tanks.x[slot], tanks.y[slot], tanks.team[slot], Among.enemies, bound);
    query.filter = <u32>changetype<usize>(isIncoming);
    guess = findByGuess(battle, query, batch.missile, tanks.batchRow[slot], guess);
  }
}

/** Walls hide only the missiles that they would stop. */
function isIncoming(battle: Battle, query: Query, row: i32): bool {
  const missiles = battle.missiles;
  if ((query.x - missiles.x[row]) * missiles.vx[row] + (query.y - missiles.y[row]) * missiles.vy[row] <= 0)
    return false;
  if (battle.policies.fullSight || !WeaponTraits.fliesLow(missiles.kind[row])) return true;
  return findBlocker(battle.ground, query.x, query.y, missiles.x[row], missiles.y[row], false) === CLEAR;
}

function searchAsMissiles(battle: Battle, block: i32, _scratch: ThreadScratch, batch: ObservationBatch): void {
  if (batch.enemies.size > 0) findForMissiles(battle, batch, false, block);
  if (batch.friends.size > 0) findForMissiles(battle, batch, true, block);
  if (batch.missile.size > 0) batch.missile.slot.fillBytes(0xff, block * BLOCK, blockEnd(block, batch.count));
}

/** A missile's enemies are tanks, and its friends are missiles. */
function findForMissiles(battle: Battle, batch: ObservationBatch, ofFriends: bool, block: i32): void {
  const missiles = battle.missiles;
  const grid = ofFriends ? batch.flyerGrid : battle.tankGrid;
  const list = ofFriends ? batch.friends : batch.enemies;
  const among = ofFriends ? Among.friends : Among.enemies;
  let guess = guessFor(grid, list.size);
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    const own = batch.slot[row];
    const bound = boundOf(battle, battle.weapons.lockRange[missiles.weapon[own]]);
    const query = beginQuery(grid, missiles.x[own], missiles.y[own], missiles.team[own], among, bound);
    if (ofFriends) query.excluded = own;
    guess = findByGuess(battle, query, list, row, guess);
  }
}
