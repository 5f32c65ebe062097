// An enemy can be in sight by less than a shot can be trusted to fly true. Then the gunner aims at its open side.
import { Battle } from "../generated/layout";
import { leadTime, lengthOf, lengthSquared } from "../math/geometry";
import { clamp } from "../math/lanes";
import { keepsClear } from "./clearance";

/** How far off its centre a target is aimed at, in radii. */
const LEAN: f32 = 0.6;

/** Room that a shot needs from a corner, in units: rounding bends its path by less. */
const ROOM: f32 = 0.02;

/** Aims where a shot of that speed meets a target that moves so, or with no speed at the target; and off a corner. */
export function aimAhead(battle: Battle, slot: i32, vx: f32, vy: f32, shotSpeed: f32): void {
  const tanks = battle.tanks;
  const target = tanks.target[slot];
  const dx = tanks.x[target] - tanks.x[slot];
  const dy = tanks.y[target] - tanks.y[slot];
  const ahead: f32 =
    shotSpeed > 0 ? leadTime(lengthSquared(dx, dy), dx * vx + dy * vy, lengthSquared(vx, vy), shotSpeed) : 0;
  const shift = (<f32>tanks.lean[slot] * LEAN * tanks.radius[target]) / (lengthOf(dx, dy) + <f32>1e-6);
  tanks.aimX[slot] = tanks.x[target] + vx * ahead - dy * shift;
  tanks.aimY[slot] = tanks.y[target] + vy * ahead + dx * shift;
}

/** The side of its target that a tank has room to shoot at: 0 for the centre, -1 for left or 1 for right. */
export function openSide(battle: Battle, slot: i32, target: i32): i8 {
  if (hasRoom(battle, slot, target, 0)) return 0;
  if (hasRoom(battle, slot, target, 1)) return 1;
  return hasRoom(battle, slot, target, -1) ? -1 : 0;
}

function hasRoom(battle: Battle, slot: i32, target: i32, side: f32): bool {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const dx = tanks.x[target] - x;
  const dy = tanks.y[target] - y;
  const shift = (side * LEAN * tanks.radius[target]) / (lengthOf(dx, dy) + <f32>1e-6);
  const size = <f32>ground.cellSize;
  const toX = clamp<f32>(x + dx - dy * shift, 0, <f32>ground.columns * size);
  const toY = clamp<f32>(y + dy + dx * shift, 0, <f32>ground.rows * size);
  return keepsClear(ground, ground.opaque.at, x, y, toX, toY, min<f32>(ROOM, 0.25 * size));
}
