// Works out everything that follows from a snapshot's state, once the host has checked it and written it in.

import { enter } from "../core/enter";
import { noteCasualty } from "../core/slots";
import { Battle, BehaviorTraits, TankState } from "../generated/layout";
import { indexBeacons } from "../routes/beacons";
import { countMissile } from "../rules/arms";
import { buildGrid } from "../spatial/binning";
import { openCells } from "../spatial/ground";
import { fillCaches, muster } from "./enlist";
import { addToOrder, countOrders } from "./orders";

/** The battle has been prepared with every building standing, and each tank's slot is its id. */
export function restore(battle: Battle): void {
  enter(battle);
  const refreshAt = battle.routes.refreshAt;
  restoreBuildings(battle);
  restoreTanks(battle);
  const missiles = battle.missiles;
  for (let row = 0; row < missiles.count; row++) {
    missiles.kind[row] = battle.weapons.kind[missiles.weapon[row]];
    countMissile(battle, row);
  }
  countOrders(battle);
  muster(battle);
  const anyAdvance = battle.orders.behaviors & BehaviorTraits.seeksEnemyBits;
  if (anyAdvance || battle.routes.beacons.count > 0) indexBeacons(battle, battle.routes.beacons);
  if (battle.routes.switchAt > 0) indexBeacons(battle, battle.routes.nextBeacons);
  // Counting orders asks for a refresh at once, which the saved battle would not have made.
  battle.routes.refreshAt = refreshAt;
}

function restoreTanks(battle: Battle): void {
  const tanks = battle.tanks;
  for (let id = 0; id < tanks.count; id++) {
    battle.roster.slot[id] = id;
    fillCaches(battle, id);
    addToOrder(battle, tanks.order[id], 1);
    if (tanks.state[id] === TankState.dead) {
      noteCasualty(battle, id);
      continue;
    }
    battle.teams.tanks[tanks.team[id]] += 1;
    battle.teams.shotProof[tanks.team[id]] += battle.types.isShotProof[tanks.type[id]];
    tanks.living++;
  }
}

function restoreBuildings(battle: Battle): void {
  const buildings = battle.buildings;
  for (let id = 0; id < buildings.count; id++) {
    if (buildings.state[id]) continue;
    battle.teams.buildings[buildings.team[id]] -= 1;
    openCells(battle.ground, buildings.left[id], buildings.right[id], buildings.top[id], buildings.bottom[id]);
  }
  buildGrid(battle, battle.buildingGrid, buildings.base, buildings.count);
}
