// Flies every missile for a tick, and sets the fate of those that end. Their damage is done afterwards.

import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, BLOCK, Fate, ThreadScratch, WeaponKind, WeaponTraits } from "../../generated/layout";
import { and, choose, equalInts, splatInts } from "../../math/lanes";
import { binRow } from "../../spatial/grid";
import { flyCruise, flyNuke } from "./bombers";
import { confirmIntercept, flyInterceptor } from "./interceptor";
import { flyLow } from "./low";
import { flySalvo } from "./salvo";
import { guideSeekers } from "./seeker";

const BANDS = 128;

export function fly(battle: Battle): void {
  const blocks = blocksOf(battle.missiles.count);
  // Interceptors go first, while their quarries still stand where the grid has them.
  if (battle.buildings.hasAirDefense) parallel(battle, blocks, flyInterceptors);
  if (blocks < BANDS) parallel(battle, blocks, flyOthers);
  else {
    listBlocksByBand(battle, blocks);
    parallel(battle, blocks, (battle: Battle, turn: i32, scratch: ThreadScratch): void => {
      flyOthers(battle, battle.rowList.at[turn], scratch);
    });
  }
}

/**
 * Each tick's launches since the last sort lie thinly over the whole map. So blocks take their turns from its top down,
 * and find in the cache what the others there have read. That takes a quarter off flight at a million tanks.
 */
function listBlocksByBand(battle: Battle, blocks: i32): void {
  battle.rowList.resize(blocks);
  battle.tileStarts.resize(BANDS + 1);
  const starts = battle.tileStarts.at;
  starts.fillBytes(0, 0, BANDS + 1);
  for (let block = 0; block < blocks; block++) starts[bandOf(battle, block) + 1] += 1;
  for (let band = 1; band < BANDS; band++) starts[band] += starts[band - 1];
  for (let block = 0; block < blocks; block++) {
    const band = bandOf(battle, block);
    battle.rowList.at[starts[band]] = block;
    starts[band] += 1;
  }
}

function bandOf(battle: Battle, block: i32): i32 {
  const middle = (block * BLOCK + blockEnd(block, battle.missiles.count)) >> 1;
  return (binRow(battle.tankGrid, battle.missiles.y[middle]) * BANDS) / battle.tankGrid.rows;
}

function flyInterceptors(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  for (let row = block * BLOCK, end = blockEnd(block, missiles.count); row < end; row++) {
    if (WeaponTraits.intercepts(missiles.kind[row])) flyInterceptor(battle, row);
  }
}

function flyOthers(battle: Battle, block: i32, scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const first = block * BLOCK;
  const end = blockEnd(block, missiles.count);
  guideSeekers(battle, first, end, scratch.homing);
  flyLow(battle, first, end, scratch);
  for (let row = first; row < end; row += 4) {
    if (i32x4.all_true(WeaponTraits.fliesLowLanes(missiles.kind.lanes(row)))) continue;
    for (let own = row; own < min(row + 4, end); own++) flyOwnWay(battle, own);
  }
  burnFuel(battle, first, end);
  scratch.counters.flights += end - first;
}

function flyOwnWay(battle: Battle, row: i32): void {
  const kind = battle.missiles.kind[row];
  if (battle.missiles.fate[row] === Fate.intercepted) confirmIntercept(battle, row);
  if (battle.missiles.fate[row] !== Fate.flying) return;
  if (kind === WeaponKind.salvo) flySalvo(battle, row);
  else if (kind === WeaponKind.cruise) flyCruise(battle, row);
  else if (kind === WeaponKind.nuke) flyNuke(battle, row);
}

function burnFuel(battle: Battle, first: i32, end: i32): void {
  const missiles = battle.missiles;
  for (let row = first; row < end; row += 4) {
    const fuel = i32x4.sub(missiles.fuel.lanes(row), splatInts(1));
    const fate = missiles.fate.lanes(row);
    missiles.fuel.setLanes(row, fuel);
    missiles.fate.setLanes(
      row,
      choose(and(equalInts(fuel, 0), equalInts(fate, Fate.flying)), splatInts(Fate.burst), fate),
    );
  }
}
