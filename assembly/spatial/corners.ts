// An enemy can be in sight by less than a shot can be trusted to fly true. Then the gunner aims at its open side.
import { Battle } from "../generated/layout";
import { lengthOf } from "../math/geometry";
import { clamp } from "../math/lanes";
import { keepsClear } from "./rays";

/** How far off its centre a target is aimed at, in radii. */
export const LEAN: f32 = 0.6;

/** Room that a shot needs from a corner, in units: rounding bends its path by less. */
const ROOM: f32 = 0.02;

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
