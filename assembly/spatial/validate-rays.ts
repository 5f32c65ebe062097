// Rays by brute force; see core/validation.ts.
import { Battle, Ground, TankState } from "../generated/layout";
import { contactTime, NEVER } from "../math/geometry";
import { clamp } from "../math/lanes";
import { packedColumn, packedRow } from "./cells";
import { isSet } from "./strips";

/** A ray that comes this close to a wall's edge, in cells, may go either way here. */
const GRAZE: f64 = 1e-9;

/** Cells this near a segment are measured. */
const NEAR: f64 = 0.01;

/** The segment touches the cell that is said to block it; or with a negative one, no blocking cell, nor the map's border. */
export function validateRay(ground: Ground, ax: f64, ay: f64, bx: f64, by: f64, blocker: i32): void {
  const x = ax / ground.cellSize;
  const y = ay / ground.cellSize;
  const dx = bx / ground.cellSize - x;
  const dy = by / ground.cellSize - y;
  if (blocker >= 0) {
    assert(isSet(ground, ground.opaque.at, packedColumn(blocker), packedRow(blocker)));
    assert(separation(packedColumn(blocker) + 0.5 - x, packedRow(blocker) + 0.5 - y, dx, dy) < GRAZE);
    return;
  }
  const bottom = nearIndex(max<f64>(y, y + dy) + NEAR, ground.rows);
  for (let row = nearIndex(min<f64>(y, y + dy) - NEAR, ground.rows); row <= bottom; row++) {
    const enterX = dy === 0 ? x : x + dx * clamp<f64>((row - NEAR - y) / dy, 0, 1);
    const leaveX = dy === 0 ? x + dx : x + dx * clamp<f64>((row + 1 + NEAR - y) / dy, 0, 1);
    const right = nearIndex(max<f64>(enterX, leaveX) + NEAR, ground.columns);
    for (let column = nearIndex(min<f64>(enterX, leaveX) - NEAR, ground.columns); column <= right; column++) {
      if (isSet(ground, ground.opaque.at, column, row))
        assert(separation(column + 0.5 - x, row + 0.5 - y, dx, dy) > -GRAZE);
    }
  }
}

function nearIndex(coordinate: f64, cells: i32): i32 {
  return <i32>clamp<f64>(floor<f64>(coordinate), -1, cells);
}

/** Between a segment from the origin and the cell with that middle, on the best of their three axes; negative if they overlap. */
function separation(x: f64, y: f64, dx: f64, dy: f64): f64 {
  const alongX = abs<f64>(x - dx / 2) - abs<f64>(dx) / 2;
  const alongY = abs<f64>(y - dy / 2) - abs<f64>(dy) / 2;
  const across = abs<f64>(x * dy - y * dx) / (abs<f64>(dx) + abs<f64>(dy) + 1e-300);
  return max<f64>(max<f64>(alongX, alongY), across) - 0.5;
}

/** As `hullBetween`, over every tank. */
export function anyHullBetween(battle: Battle, from: i32, to: i32, toX: f32, toY: f32): bool {
  const tanks = battle.tanks;
  const x = tanks.x[from];
  const y = tanks.y[from];
  for (let other = 0; other < tanks.active; other++) {
    if (other === from || other === to || tanks.state[other] === TankState.dead) continue;
    if (contactTime(tanks.x[other] - x, tanks.y[other] - y, toX - x, toY - y, tanks.radius[other]) !== NEVER)
      return true;
  }
  return false;
}
