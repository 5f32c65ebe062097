// Buildings that shoot: silos and air defence.
import { idAfter, startMissile } from "../core/arms";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, BLOCK, Flight, Grid, TankState, ThreadScratch, WeaponTraits } from "../generated/layout";
import { Purpose, randomBelow, stream } from "../math/random";
import { heightAt } from "../spatial/cells";
import { unitsOf } from "../spatial/grid";
import { nearestEnemy } from "../spatial/nearest";
import { nearestThreat } from "../spatial/threats";

/** Longer than any map's diagonal. */
const ANY_DISTANCE: f32 = 16384;

/** A silo draws this many times for a target at random before it settles for the nearest. */
const DRAWS = 16;

export function fireBatteries(battle: Battle): void {
  const buildings = battle.buildings;
  parallel(battle, blocksOf(buildings.count), chooseAims);
  for (let id = 0; id < buildings.count; id++) {
    if (buildings.trigger[id]) launch(battle, id);
  }
}

function chooseAims(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const buildings = battle.buildings;
  for (let id = block * BLOCK, end = blockEnd(block, buildings.count); id < end; id++) {
    if (!buildings.state[id] || buildings.weapon[id] < 0 || buildings.readyAt[id] > battle.tick)
      buildings.trigger[id] = 0;
    else if (buildings.trigger[id] || buildings.manual[id]) continue;
    else if (WeaponTraits.intercepts(battle.weapons.kind[buildings.weapon[id]])) aimAtThreat(battle, id);
    else aimSilo(battle, id);
  }
}

function aimAtThreat(battle: Battle, id: i32): void {
  const buildings = battle.buildings;
  const threat = nearestThreat(battle, buildings.x[id], buildings.y[id], buildings.team[id], buildings.weapon[id]);
  if (threat < 0) return;
  buildings.quarry[id] = battle.missiles.id[threat];
  aimAt(battle, id, battle.threatGrid, threat);
}

/** Targets are drawn at random, since silos that all took the nearest would all take the same. */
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
  if (enemyBuildings + enemyTanks === 0) return;

  const grid = enemyBuildings > 0 ? battle.buildingGrid : battle.tankGrid;
  const units = unitsOf(grid);
  const random = stream(battle.seed, Purpose.siloTarget, battle.tick);
  for (let draw = 0; draw < DRAWS; draw++) {
    const drawn = randomBelow(random, id * DRAWS + draw, units.count);
    const slot = enemyBuildings > 0 ? drawn : battle.roster.slot[drawn];
    if (units.state[slot] === TankState.dead || units.team[slot] === team) continue;
    aimAt(battle, id, grid, slot);
    return;
  }
  aimAt(battle, id, grid, nearestEnemy(grid, battle.buildings.x[id], battle.buildings.y[id], team, ANY_DISTANCE));
}

function aimAt(battle: Battle, id: i32, grid: Grid, slot: i32): void {
  battle.buildings.trigger[id] = 1;
  battle.buildings.aimX[id] = unitsOf(grid).x[slot];
  battle.buildings.aimY[id] = unitsOf(grid).y[slot];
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
  if (WeaponTraits.intercepts(missiles.kind[row])) missiles.quarry[row] = buildings.quarry[id];
  if (WeaponTraits.bombs(missiles.kind[row])) missiles.state[row] = Flight.climbing;
  buildings.trigger[id] = 0;
  buildings.readyAt[id] = battle.tick + battle.weapons.reload[weapon];
}
