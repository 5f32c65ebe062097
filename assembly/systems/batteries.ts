// Buildings that shoot: silos and air defence.

import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, BLOCK, Flight, Grid, TankState, ThreadScratch, WeaponTraits } from "../generated/layout";
import { Purpose, randomBelow, stream } from "../math/random";
import { idAfter, reloadedAt, startMissile } from "../rules/arms";
import { heightAt } from "../spatial/cells";
import { unitsOf } from "../spatial/grid";
import { nearestEnemy } from "../spatial/nearest";
import { teamsWithin } from "../spatial/teams";
import { canMeet, nearestThreat, pathToGround, quarryOf } from "../spatial/threats";

/** Longer than any map's diagonal. */
const ANY_DISTANCE: f32 = 16384;

/** A silo draws this many times for a target at random before it settles for the nearest. */
const DRAWS = 16;

export function fireBatteries(battle: Battle): void {
  const buildings = battle.buildings;
  if (buildings.hasAirDefense) {
    battle.engaged.resize(battle.missiles.count);
    battle.engaged.at.fillBytes(0, 0, battle.engaged.count);
    parallel(battle, blocksOf(battle.missiles.count), noteEngaged);
  }
  parallel(battle, blocksOf(buildings.count), chooseAims);
  for (let id = 0; id < buildings.count; id++) {
    if (buildings.trigger[id] && (!isAirDefense(battle, id) || engage(battle, id))) launch(battle, id);
  }
}

function isAirDefense(battle: Battle, id: i32): bool {
  return WeaponTraits.intercepts(battle.weapons.kind[battle.buildings.weapon[id]]);
}

/** Marks the missiles that an interceptor is going to meet. Threads that mark the same one all write the same. */
function noteEngaged(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  for (let row = block * BLOCK, end = blockEnd(block, missiles.count); row < end; row++) {
    if (!WeaponTraits.intercepts(missiles.kind[row])) continue;
    const threat = quarryOf(battle, row);
    const weapon = <i32>missiles.weapon[row];
    if (
      threat >= 0 &&
      canMeet(battle, missiles.x[row], missiles.y[row], missiles.z[row], weapon, missiles.fuel[row], threat)
    )
      battle.engaged.at[threat] = 1;
  }
}

/** Batteries choose at the same time, so one whose choice a lower id has taken chooses again. False if it then has none. */
function engage(battle: Battle, id: i32): bool {
  const buildings = battle.buildings;
  if (battle.engaged.at[buildings.quarry[id]]) aimAtThreat(battle, id);
  if (buildings.trigger[id]) battle.engaged.at[buildings.quarry[id]] = 1;
  return buildings.trigger[id] !== 0;
}

function chooseAims(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const buildings = battle.buildings;
  for (let id = block * BLOCK, end = blockEnd(block, buildings.count); id < end; id++) {
    if (!buildings.state[id] || buildings.weapon[id] < 0 || buildings.readyAt[id] > battle.tick) continue;
    if (buildings.hasStrike[id]) aimAt(battle, id, buildings.strikeX[id], buildings.strikeY[id]);
    else if (buildings.manual[id]) continue;
    else if (isAirDefense(battle, id)) aimAtThreat(battle, id);
    else aimSilo(battle, id);
  }
}

function aimAtThreat(battle: Battle, id: i32): void {
  const buildings = battle.buildings;
  const weapon = buildings.weapon[id];
  const x = buildings.x[id];
  const y = buildings.y[id];
  const z = heightAt(battle.ground, x, y);
  const threat = nearestThreat(battle, x, y, z, buildings.team[id], weapon, battle.weapons.fuel[weapon]);
  buildings.quarry[id] = threat;
  if (threat < 0 || (battle.engaged.at[threat] && !canSpareShot(battle, weapon))) buildings.trigger[id] = 0;
  else aimAt(battle, id, battle.missiles.x[threat], battle.missiles.y[threat]);
}

/** It backs up another's shot only if it is loaded again before the fastest missile could cross its range. */
function canSpareShot(battle: Battle, weapon: i32): bool {
  const weapons = battle.weapons;
  return weapons.reload[weapon] * weapons.fastestBomber < weapons.lockRange[weapon] * battle.tickRate;
}

function aimSilo(battle: Battle, id: i32): void {
  const teams = battle.teams;
  const team = battle.buildings.team[id];
  let enemyBuildings = 0;
  let enemyTanks = 0;
  for (let other = 0; other < teams.count; other++) {
    if (other === team) continue;
    enemyBuildings += teams.buildings[other];
    enemyTanks += teams.tanks[other];
  }
  if (enemyBuildings > 0) aimAtOneOf(battle, id, battle.buildingGrid);
  if (enemyTanks > 0 && !battle.buildings.trigger[id]) aimAtOneOf(battle, id, battle.tankGrid);
}

/** Targets are drawn at random, since silos that all took the nearest would all take the same. */
function aimAtOneOf(battle: Battle, id: i32, grid: Grid): void {
  const buildings = battle.buildings;
  const team = buildings.team[id];
  const units = unitsOf(grid);
  const random = stream(battle.seed, Purpose.siloTarget, battle.tick);
  for (let draw = 0; draw <= DRAWS && !buildings.trigger[id]; draw++) {
    let slot = randomBelow(random, id * DRAWS + draw, units.count);
    if (draw === DRAWS) slot = nearestEnemy(grid, buildings.x[id], buildings.y[id], team, ANY_DISTANCE);
    else if (grid === battle.tankGrid) slot = battle.roster.slot[slot];
    if (units.state[slot] === TankState.dead || units.team[slot] === team) continue;
    const x = units.x[slot];
    const y = units.y[slot];
    if (hasFuelFor(battle, id, x, y) && sparesOwnSide(battle, id, x, y)) aimAt(battle, id, x, y);
  }
}

function hasFuelFor(battle: Battle, id: i32, toX: f32, toY: f32): bool {
  const weapon = battle.buildings.weapon[id];
  const x = battle.buildings.x[id];
  const y = battle.buildings.y[id];
  const path = pathToGround(battle, weapon, x, y, heightAt(battle.ground, x, y), true, toX, toY);
  return path <= battle.weapons.speed[weapon] * <f32>battle.weapons.fuel[weapon] * battle.tickLength;
}

/** As its tanks and buildings stand now. */
function sparesOwnSide(battle: Battle, id: i32, x: f32, y: f32): bool {
  if (!battle.friendlyFire) return true;
  const blast = battle.weapons.blast[battle.buildings.weapon[id]];
  const own: u32 = 1 << (<u32>battle.buildings.team[id]);
  return (teamsWithin(battle.buildingGrid, x, y, blast, own) | teamsWithin(battle.tankGrid, x, y, blast, own)) === 0;
}

function aimAt(battle: Battle, id: i32, x: f32, y: f32): void {
  battle.buildings.trigger[id] = 1;
  battle.buildings.aimX[id] = x;
  battle.buildings.aimY[id] = y;
}

function launch(battle: Battle, id: i32): void {
  const buildings = battle.buildings;
  const missiles = battle.missiles;
  const weapon = buildings.weapon[id];
  const x = buildings.x[id];
  const y = buildings.y[id];
  const row = missiles.append();
  startMissile(battle, row, missiles.nextMissile, weapon, buildings.team[id], id, x, y);
  missiles.nextMissile = idAfter(missiles.nextMissile, 1);
  missiles.z[row] = heightAt(battle.ground, x, y);
  missiles.vz[row] = battle.weapons.speed[weapon];
  missiles.aimX[row] = buildings.aimX[id];
  missiles.aimY[row] = buildings.aimY[id];
  if (WeaponTraits.intercepts(missiles.kind[row])) missiles.quarry[row] = missiles.id[buildings.quarry[id]];
  if (WeaponTraits.bombs(missiles.kind[row])) missiles.state[row] = Flight.climbing;
  buildings.trigger[id] = 0;
  buildings.hasStrike[id] = 0;
  buildings.readyAt[id] = reloadedAt(battle, weapon);
}
