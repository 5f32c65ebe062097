// Flies every missile for a tick, and lists those that ended. Their damage is done afterwards.
import { blockEnd, blocksOf, parallel } from "../../core/parallel";
import { Battle, BLOCK, Desk, Fate, WeaponKind } from "../../generated/layout";
import { flyCruise, flyNuke } from "./bombers";
import { flyInterceptor } from "./interceptor";
import { flySalvo } from "./salvo";
import { guideSeeker } from "./seeker";
import { sweep } from "./sweep";

export function fly(battle: Battle): void {
  const blocks = blocksOf(battle.missiles.count);
  battle.blocks.resize(blocks);
  // Interceptors go first, while their quarries still stand where the grid has them.
  if (battle.buildings.hasAirDefense) parallel(battle, blocks, flyInterceptors);
  parallel(battle, blocks, flyOthers);
}

function flyInterceptors(battle: Battle, block: i32, _desk: Desk): void {
  const missiles = battle.missiles;
  for (let row = block * BLOCK, end = blockEnd(block, missiles.count); row < end; row++) {
    if (battle.weapons.kind[missiles.weapon[row]] === WeaponKind.interceptor) flyInterceptor(battle, row);
  }
}

function flyOthers(battle: Battle, block: i32, desk: Desk): void {
  const missiles = battle.missiles;
  const first = block * BLOCK;
  const end = blockEnd(block, missiles.count);
  let low = 0;
  for (let row = first; row < end; row++) {
    const kind = battle.weapons.kind[missiles.weapon[row]];
    desk.list[low] = row;
    low += <i32>(kind <= WeaponKind.seeker);
    if (kind === WeaponKind.shell || missiles.fate[row] !== Fate.flying) continue;
    if (kind === WeaponKind.seeker) guideSeeker(battle, row);
    else if (kind === WeaponKind.salvo) flySalvo(battle, row);
    else if (kind === WeaponKind.cruise) flyCruise(battle, row);
    else if (kind === WeaponKind.nuke) flyNuke(battle, row);
  }
  for (let index = 0; index < low; index++) sweep(battle, desk.list[index]);

  let ended = 0;
  for (let row = first; row < end; row++) {
    const fuel = missiles.fuel[row] - 1;
    missiles.fuel[row] = fuel;
    if (fuel === 0 && missiles.fate[row] === Fate.flying) missiles.fate[row] = Fate.burst;
    missiles.ended[first + ended] = <u8>(row - first);
    ended += <i32>(missiles.fate[row] !== Fate.flying);
  }
  battle.blocks.listed[block] = ended;
  desk.flights += end - first;
}
