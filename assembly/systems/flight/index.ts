// Flies every missile for a tick, and sets the fate of those that end. Their damage is done afterwards.

import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, BLOCK, Desk, Fate, WeaponKind } from "../../generated/layout";
import { allInts, any, both, choose, equalInts } from "../../math/lanes";
import { flyCruise, flyNuke } from "./bombers";
import { flyInterceptor } from "./interceptor";
import { flyLow } from "./low";
import { flySalvo } from "./salvo";
import { guideSeekers } from "./seeker";

export function fly(battle: Battle): void {
  const blocks = blocksOf(battle.missiles.count);
  // Interceptors go first, while their quarries still stand where the grid has them.
  if (battle.buildings.hasAirDefense) parallel(battle, blocks, flyInterceptors);
  parallel(battle, blocks, flyOthers);
}

function flyInterceptors(battle: Battle, block: i32, _desk: Desk): void {
  const missiles = battle.missiles;
  for (let row = block * BLOCK, end = blockEnd(block, missiles.count); row < end; row++) {
    if (missiles.kind[row] === WeaponKind.interceptor) flyInterceptor(battle, row);
  }
}

function flyOthers(battle: Battle, block: i32, desk: Desk): void {
  const missiles = battle.missiles;
  const first = block * BLOCK;
  const end = blockEnd(block, missiles.count);
  guideSeekers(battle, first, end, desk);
  flyLow(battle, first, end, desk);
  for (let row = first; row < end; row += 4) {
    if (!any(i32x4.gt_s(missiles.kind.lanes(row), allInts(WeaponKind.seeker)))) continue;
    for (let high = row; high < min(row + 4, end); high++) flyHigh(battle, high);
  }
  burnFuel(battle, first, end);
  desk.flights += end - first;
}

function flyHigh(battle: Battle, row: i32): void {
  const kind = battle.missiles.kind[row];
  if (battle.missiles.fate[row] !== Fate.flying) return;
  if (kind === WeaponKind.salvo) flySalvo(battle, row);
  else if (kind === WeaponKind.cruise) flyCruise(battle, row);
  else if (kind === WeaponKind.nuke) flyNuke(battle, row);
}

function burnFuel(battle: Battle, first: i32, end: i32): void {
  const missiles = battle.missiles;
  for (let row = first; row < end; row += 4) {
    const fuel = i32x4.sub(missiles.fuel.lanes(row), allInts(1));
    const fate = missiles.fate.lanes(row);
    missiles.fuel.setLanes(row, fuel);
    missiles.fate.setLanes(
      row,
      choose(both(equalInts(fuel, 0), equalInts(fate, Fate.flying)), allInts(Fate.burst), fate),
    );
  }
}
