// Questions about the map, for any two points.
import { enter } from "../core/enter";
import { Battle } from "../generated/layout";
import { pathLength as cellsBetween } from "../routes/path-length";
import { labelRegions } from "../setup/regions";
import { CLEAR, findBlocker } from "../spatial/rays";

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
