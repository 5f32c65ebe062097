// Questions about the map, for any two points.
import { enter } from "../core/enter";
import { Battle } from "../generated/layout";
import { pathLength as cellsBetween } from "../routes/path-length";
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
  const columns = battle.ground.columns;
  const rows = battle.ground.rows;
  const fromColumn = indexOf(battle, ax, columns);
  const toColumn = indexOf(battle, bx, columns);
  return (
    battle.ground.cellSize *
    cellsBetween(battle, fromColumn, indexOf(battle, ay, rows), toColumn, indexOf(battle, by, rows))
  );
}
