// Finds each unit's neighbours, and leaves them in the `slot` column of each list, with -1 after the last. Tanks try in
// packets first, and those whose packet is not sure search alone.

import { listValues, padList } from "../core/lists";
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Column } from "../core/table";
import { VALIDATES } from "../core/validation";
import { Battle, BLOCK, Neighbours, ObservationBatch, Query, ThreadScratch, WeaponTraits } from "../generated/layout";
import { add, and, andNot, below, choose, clamp, firstLanes, mul, root, splat, splatInts } from "../math/lanes";
import { buildGrid } from "../spatial/binning";
import { slotsOf } from "../spatial/grid";
import { findNearest, fitRing, fitRings, guessFor } from "../spatial/k-nearest";
import { presentEntries } from "../spatial/near-friends";
import { Sought, searchPacket } from "../spatial/packets";
import { hasTree, nearReach } from "../spatial/quadtree";
import { Among, beginQuery } from "../spatial/query";
import { expectSightings, noteSightings } from "../spatial/sightings";
import { boundOf, boundsOf, queryOf } from "./queries";
import { castRays } from "./rays";
import { validateLists } from "./validate";

/** A tank's first ring reaches beyond where its last search ended by as much as tanks have closed since, within these. */
const LEAST_LEEWAY: f32 = 0.2;
const MOST_LEEWAY: f32 = 2.5;

export function searchRound(battle: Battle, batch: ObservationBatch): void {
  if (batch.ofMissiles ? batch.friends.size > 0 : batch.missile.size > 0) indexMissiles(battle, batch);
  if (batch.ofMissiles) parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, searchAsMissiles);
  else if (batch.enemies.size + batch.friends.size + batch.missile.size + batch.rays.size > 0) {
    battle.policies.needed.extendTo(battle.tanks.active);
    if (tellsOfSight(battle, batch)) expectSightings(battle);
    parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, emptyLists);
    parallelWith<ObservationBatch>(battle, blocksOf(battle.tankGrid.count), batch, searchAsTanks);
  }
}

function tellsOfSight(battle: Battle, batch: ObservationBatch): bool {
  return batch.enemies.size > 0 && !battle.policies.fullSight;
}

function emptyLists(_battle: Battle, block: i32, _scratch: ThreadScratch, batch: ObservationBatch): void {
  const first = block * BLOCK;
  const end = blockEnd(block, batch.count);
  emptyRows(batch.enemies, first, end);
  emptyRows(batch.friends, first, end);
  emptyRows(batch.missile, first, end);
}

function emptyRows(list: Neighbours, first: i32, end: i32): void {
  const slots = list.slot;
  for (let place = first * list.size, last = end * list.size; place < last; place += 4)
    slots.setLanes(place, splatInts(-1));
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

function fillRow(query: Query, list: Neighbours, row: i32): void {
  const slots = list.slot;
  for (let place = 0, size = list.size, found = query.found; place < size; place++) {
    slots[row * size + place] = query.nearest[place] | -(<i32>(place >= found));
  }
}

/** For a unit with no search of its own to go by. It takes and gives a running guess, with room for about half as many again. */
function findByGuess(battle: Battle, query: Query, list: Neighbours, row: i32, guess: f32): f32 {
  const needed = findNearest(battle, query, list.size, fitRing(guess + 1, query.bound));
  inline.always(fillRow(query, list, row));
  return guess + <f32>0.25 * (needed * (<f32>1.3 + 4 / <f32>list.size) - guess);
}

/** For a block of the grid's entries. In that order, each four stand close together. */
function searchAsTanks(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  const grid = battle.tankGrid;
  const rowOf = battle.tanks.batchRow;
  const slots = scratch.observers.slot;
  let count = 0;
  for (let entry = block * BLOCK, end = blockEnd(block, grid.count); entry < end; entry += 4) {
    const isPresent = presentEntries(grid, entry, end);
    const four = and(slotsOf(grid.tag.lanes(entry)), isPresent);
    count = inline.always(listValues(slots, count, four, andNot(isPresent, i32x4.shr_s(rowOf.gather(four), 31))));
  }
  if (count === 0) return;
  padList(slots, count);
  if (batch.enemies.size > 0) {
    if (battle.types.anyBlockedByTanks && !battle.policies.fullSight)
      findTanksAlone(battle, batch, batch.enemies, slots, count);
    else inline.always(findInPackets(battle, batch, false, count, scratch));
  }
  for (let index = 0; tellsOfSight(battle, batch) && index < count; index += 4) {
    const places = i32x4.mul(rowOf.gather(slots.lanes(index)), splatInts(batch.enemies.size));
    noteSightings(battle, slots.lanes(index), batch.enemies.slot.gather(places));
  }
  if (batch.friends.size > 0) inline.always(findInPackets(battle, batch, true, count, scratch));
  if (batch.missile.size > 0) findMissiles(battle, batch, count, scratch);
  for (let index = 0; batch.rays.size > 0 && index < count; index++)
    castRays(battle, batch, rowOf[slots[index]], slots[index]);
}

function leewayOf(battle: Battle, batch: ObservationBatch): f32 {
  const closed: f32 = 2 * battle.tanks.maxStep * <f32>battle.policies.deciders.every[batch.squad];
  return clamp<f32>(closed, LEAST_LEEWAY, MOST_LEEWAY);
}

/** Friends are all round, and none is hidden. Guessing as far for them made the first tick of `trained-army` half as long again. */
function firstGuessFor(battle: Battle, batch: ObservationBatch, list: Neighbours): f32 {
  return guessFor(battle.tankGrid, list.size) / <f32>(list === batch.friends ? 6 : 1);
}

function findInPackets(
  battle: Battle,
  batch: ObservationBatch,
  ofFriends: bool,
  count: i32,
  scratch: ThreadScratch,
): void {
  const observers = scratch.observers;
  const list = ofFriends ? batch.friends : batch.enemies;
  const needed = ofFriends ? battle.policies.needed.friends : battle.policies.needed.enemies;
  const grid = battle.tankGrid;
  const sought = ofFriends ? Sought.friends : Sought.enemies;
  const firstGuess = splat(firstGuessFor(battle, batch, list));
  const leeway = splat(leewayOf(battle, batch));
  const near: f32 = !ofFriends && hasTree(grid) ? nearReach(grid) : Infinity;
  let unsure = 0;
  for (let index = 0; index < count; index += 4) {
    const slots = observers.slot.lanes(index);
    const last = needed.gather(slots);
    const reach = add(root(choose(below(splat(0), last), last, firstGuess)), leeway);
    const bounds = inline.always(boundsOf(battle, ofFriends, slots));
    const rings = fitRings(mul(reach, reach), bounds);
    const nearRings = and(rings, below(rings, splat(near * near)));
    const rows = battle.tanks.batchRow.gather(slots);
    const took = inline.always(searchPacket(battle, grid, slots, sought, nearRings, bounds, list, rows, scratch));
    const isUnsure = below(took, splat(0));
    needed.scatter(slots, choose(isUnsure, last, took));
    unsure = inline.always(listValues(observers.unsure, unsure, slots, and(isUnsure, firstLanes(count - index))));
  }
  if (unsure > 0) findTanksAlone(battle, batch, list, observers.unsure, unsure);
  if (VALIDATES) validateLists(battle, batch, list, observers.slot, count);
}

function findTanksAlone(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  slots: Column<i32>,
  count: i32,
): void {
  const needed = list === batch.friends ? battle.policies.needed.friends : battle.policies.needed.enemies;
  const firstGuess = firstGuessFor(battle, batch, list);
  const leeway = leewayOf(battle, batch);
  for (let index = 0; index < count; index++) {
    const slot = slots[index];
    const query = queryOf(battle, batch, list, slot);
    const reach = sqrt<f32>(needed[slot] > 0 ? needed[slot] : firstGuess) + leeway;
    needed[slot] = findNearest(battle, query, list.size, fitRing(reach * reach, query.bound));
    inline.always(fillRow(query, list, battle.tanks.batchRow[slot]));
  }
}

/** Missiles come and go too fast for a guess to hold, so a packet looks as far as it can see. */
function findMissiles(battle: Battle, batch: ObservationBatch, count: i32, scratch: ThreadScratch): void {
  const observers = scratch.observers;
  let unsure = 0;
  for (let index = 0; index < count; index += 4) {
    const slots = observers.slot.lanes(index);
    const bounds = inline.always(boundsOf(battle, false, slots));
    const rows = battle.tanks.batchRow.gather(slots);
    const took = inline.always(
      searchPacket(battle, batch.flyerGrid, slots, Sought.missiles, bounds, bounds, batch.missile, rows, scratch),
    );
    const isUnsure = and(below(took, splat(0)), firstLanes(count - index));
    unsure = inline.always(listValues(observers.unsure, unsure, slots, isUnsure));
  }
  if (unsure > 0) findMissilesAlone(battle, batch, observers.unsure, unsure);
  if (VALIDATES) validateLists(battle, batch, batch.missile, observers.slot, count);
}

function findMissilesAlone(battle: Battle, batch: ObservationBatch, slots: Column<i32>, count: i32): void {
  let guess = guessFor(batch.flyerGrid, 1);
  for (let index = 0; index < count; index++) {
    const query = queryOf(battle, batch, batch.missile, slots[index]);
    guess = findByGuess(battle, query, batch.missile, battle.tanks.batchRow[slots[index]], guess);
  }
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
