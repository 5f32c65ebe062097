// Attack mode: keeps or takes a target, and sets the point that the barrel follows.
import { blockEnd } from "../core/parallel";
import { Aim, Battle, Behavior, BLOCK, Desk, TankState } from "../generated/layout";
import { leadTime, lengthOf, lengthSquared } from "../math/geometry";
import { buildingReach, covers } from "../spatial/buildings";
import { LEAN } from "../spatial/corners";
import { binColumn, binRow, mayHaveEnemy, runEnd, runStart, slotOf, teamOf } from "../spatial/grid";
import { hullBetween } from "../spatial/hulls";
import { CLEAR, entryTime, findBlocker, sightBlocker } from "../spatial/rays";

export function chooseTargets(battle: Battle, block: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const targets = tanks.target;
  const sees = tanks.sees;
  const aims = tanks.aim;
  const hasBuildings = battle.buildings.count > 0;
  for (let slot = block * BLOCK, end = blockEnd(block, tanks.active); slot < end; slot++) {
    const held = targets[slot];
    const seen = sees[slot];
    if ((held & seen) < 0 && !hasBuildings) continue;
    const canAttack = tanks.state[slot] !== TankState.dead && tanks.behavior[slot] !== Behavior.manual;
    let target = -1;
    if (canAttack) {
      if (held >= 0 && isInRange(battle, slot, held) && (held === seen || isStillInSight(battle, slot, held, desk))) {
        target = held;
      } else if (seen >= 0 && isInRange(battle, slot, seen)) {
        target = seen;
      }
    }
    if (target !== held) {
      targets[slot] = target;
      tanks.lean[slot] = 0;
    }
    if (target >= 0) aimAtTank(battle, slot, target);
    else if (aims[slot] !== Aim.point) aims[slot] = Aim.hull;
    if (target < 0 && canAttack && hasBuildings) aimAtBuilding(battle, slot, desk);
  }
}

function isInRange(battle: Battle, slot: i32, other: i32): bool {
  const tanks = battle.tanks;
  const range = battle.types.attackRange[tanks.type[slot]];
  return lengthSquared(tanks.x[other] - tanks.x[slot], tanks.y[other] - tanks.y[slot]) <= range * abs<f32>(range);
}

function isStillInSight(battle: Battle, slot: i32, other: i32, desk: Desk): bool {
  const tanks = battle.tanks;
  if (tanks.state[other] === TankState.dead) return false;
  const toX = tanks.x[other];
  const toY = tanks.y[other];
  desk.rays++;
  if (sightBlocker(battle.ground, tanks.x[slot], tanks.y[slot], toX, toY) !== CLEAR) return false;
  return !battle.types.blockedByTanks[tanks.type[slot]] || !hullBetween(battle, desk, slot, other, toX, toY);
}

function aimAtTank(battle: Battle, slot: i32, target: i32): void {
  const tanks = battle.tanks;
  let aimX = tanks.x[target];
  let aimY = tanks.y[target];
  const dx = aimX - tanks.x[slot];
  const dy = aimY - tanks.y[slot];
  const shotSpeed = battle.types.leadSpeed[tanks.type[slot]];
  if (shotSpeed > 0) {
    const vx = tanks.vx[target];
    const vy = tanks.vy[target];
    const ahead = leadTime(lengthSquared(dx, dy), dx * vx + dy * vy, lengthSquared(vx, vy), shotSpeed);
    aimX += vx * ahead;
    aimY += vy * ahead;
  }
  const lean = tanks.lean[slot];
  if (lean !== 0) {
    const shift = (<f32>lean * LEAN * tanks.radius[target]) / (lengthOf(dx, dy) + <f32>1e-6);
    aimX -= dy * shift;
    aimY += dx * shift;
  }
  tanks.aim[slot] = Aim.tank;
  tanks.aimX[slot] = aimX;
  tanks.aimY[slot] = aimY;
}

/** Aims at the nearest enemy building whose wall a shot at its centre would reach, if there is one. */
function aimAtBuilding(battle: Battle, slot: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const grid = battle.buildingGrid;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const team = <i32>tanks.team[slot];
  const range = battle.types.attackRange[tanks.type[slot]];
  const reach = range + 1.5 * buildingReach(battle);
  if (range < 0 || !mayHaveEnemy(grid, x, y, reach, team)) return;

  let best = -1;
  let bound = reach * reach;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry++) {
      const id = slotOf(grid.tag[entry]);
      const distance = lengthSquared(grid.x[entry] - x, grid.y[entry] - y);
      if (teamOf(grid.tag[entry]) === team || distance > bound || (distance === bound && id > best)) continue;
      if (!canShootBuilding(battle, slot, id, range, desk)) continue;
      best = id;
      bound = distance;
    }
  }
  if (best < 0) return;
  tanks.aim[slot] = Aim.building;
  tanks.aimX[slot] = battle.buildings.x[best];
  tanks.aimY[slot] = battle.buildings.y[best];
}

function canShootBuilding(battle: Battle, slot: i32, id: i32, range: f32, desk: Desk): bool {
  const tanks = battle.tanks;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const toX = battle.buildings.x[id];
  const toY = battle.buildings.y[id];
  desk.rays++;
  const cell = findBlocker(battle.ground, x, y, toX, toY, true);
  if (cell === CLEAR || !covers(battle.buildings, id, cell)) return false;
  const share = <f32>entryTime(battle.ground.cellSize, cell, x, y, toX, toY);
  if (share * lengthOf(toX - x, toY - y) >= range) return false;
  if (!battle.types.blockedByTanks[tanks.type[slot]]) return true;
  return !hullBetween(battle, desk, slot, -1, x + (toX - x) * share, y + (toY - y) * share);
}
