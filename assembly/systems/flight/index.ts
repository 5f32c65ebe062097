// Flies every missile for a tick, and sets the fate of those that end. Their damage is done afterwards.

import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, BLOCK, Fate, ThreadScratch, WeaponKind, WeaponTraits } from "../../generated/layout";
import { and, choose, equalInts, splatInts } from "../../math/lanes";
import { flyCruise, flyNuke } from "./bombers";
import { confirmIntercept, flyInterceptor } from "./interceptor";
import { flyLow } from "./low";
import { flySalvo } from "./salvo";
import { guideSeekers } from "./seeker";

export function fly(battle: Battle): void {
  const blocks = blocksOf(battle.missiles.count);
  // Interceptors go first, while their quarries still stand where the grid has them.
  if (battle.buildings.hasAirDefense) parallel(battle, blocks, flyInterceptors);
  parallel(battle, blocks, flyOthers);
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
