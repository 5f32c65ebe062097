// Questions about the map.

import { enter } from "../core/enter";
import { Battle, Cell, TankState } from "../generated/layout";
import { pathLength as cellsBetween } from "../routes/path-length";
import { labelRegions } from "../setup/regions";
import { cellAt, stopsTanks } from "../spatial/cells";
import { CLEAR, entryTime, findBlocker } from "../spatial/rays";

function isOnMap(battle: Battle, x: f64, y: f64): bool {
  const ground = battle.ground;
  return x >= 0 && y >= 0 && x <= ground.columns * ground.cellSize && y <= ground.rows * ground.cellSize;
}

function indexOf(battle: Battle, coordinate: f64, count: i32): i32 {
  return min(<i32>(coordinate / battle.ground.cellSize), count - 1);
}

export function lineOfSight(battle: Battle, ax: f64, ay: f64, bx: f64, by: f64): bool {
  enter(battle);
  return (
    isOnMap(battle, ax, ay) && isOnMap(battle, bx, by) && findBlocker(battle.ground, ax, ay, bx, by, false) === CLEAR
  );
}

/** Off the map is wall. A fallen building is a ruin at once, though routes learn of it later. */
export function cellUnder(battle: Battle, x: f64, y: f64): u8 {
  const ground = battle.ground;
  if (!isOnMap(battle, x, y)) return Cell.wall;
  const column = indexOf(battle, x, ground.columns);
  const row = indexOf(battle, y, ground.rows);
  const cell = ground.cells.at[row * ground.columns + column];
  return cell === Cell.building && !stopsTanks(ground, column, row) ? Cell.ruin : cell;
}

/** How far it is along a unit vector to what stops sight, or to the map's edge; at most `range`. */
export function distanceToWall(battle: Battle, x: f64, y: f64, alongX: f64, alongY: f64, range: f64): f64 {
  const ground = battle.ground;
  if (!isOnMap(battle, x, y) || !(range > 0) || isNaN<f64>(alongX + alongY)) return 0;
  const reach = min<f64>(range, (ground.columns + ground.rows) * ground.cellSize);
  const toX = x + alongX * reach;
  const toY = y + alongY * reach;
  const blocker = findBlocker(ground, x, y, toX, toY, true);
  return blocker === CLEAR ? reach : reach * entryTime(ground.cellSize, blocker, x, y, toX, toY);
}

export function pathLength(battle: Battle, ax: f64, ay: f64, bx: f64, by: f64): f64 {
  enter(battle);
  if (!isOnMap(battle, ax, ay) || !isOnMap(battle, bx, by)) return Infinity;
  const ground = battle.ground;
  const start = indexOf(battle, ay, ground.rows) * ground.columns + indexOf(battle, ax, ground.columns);
  const goal = indexOf(battle, by, ground.rows) * ground.columns + indexOf(battle, bx, ground.columns);
  labelRegions(ground);
  const region = ground.regions.at[start];
  return region >= 0 && region === ground.regions.at[goal]
    ? ground.cellSize * cellsBetween(battle, start, goal)
    : Infinity;
}

/** Leaves in the input, for each team, a bit for each team that has a tank on the same connected ground as one of its own. */
export function findMeetings(battle: Battle): void {
  enter(battle);
  const tanks = battle.tanks;
  const ground = battle.ground;
  const teamsIn = battle.rowList;
  teamsIn.resize(ground.hasObstacles ? labelRegions(ground) : 1);
  teamsIn.at.fillBytes(0, 0, teamsIn.count);
  for (let slot = 0; slot < tanks.active; slot++) {
    if (tanks.state[slot] === TankState.dead) continue;
    const region = ground.hasObstacles ? ground.regions.at[cellAt(ground, tanks.x[slot], tanks.y[slot])] : 0;
    teamsIn.at[region] |= 1 << (<i32>tanks.team[slot]);
  }
  battle.input.resize(battle.teams.count);
  for (let team = 0; team < battle.teams.count; team++) {
    let met = 0;
    for (let region = 0; region < teamsIn.count; region++)
      if ((teamsIn.at[region] >> team) & 1) met |= teamsIn.at[region];
    battle.input.at[team] = met;
  }
}
