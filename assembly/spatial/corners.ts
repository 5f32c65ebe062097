// An enemy can be in sight by less than a shot can be trusted to fly true. Then the gunner aims at its open side.

import { Battle } from "../generated/layout";
import { leadTimes, lengthOf } from "../math/geometry";
import { add, and, below, clamp, div, dot, mul, root, signedBytes, splat, squared, sub } from "../math/lanes";
import { keepsClear } from "./clearance";

/** How far off its centre a target is aimed at, in radii. */
const LEAN: f32 = 0.6;

/** Room that a shot needs from a corner, in units: rounding bends its path by less. */
const ROOM: f32 = 0.02;

/** Aims four tanks where a shot of that speed meets a target that moves so, or with no speed at the target; and off a corner. */
export function aimAhead(battle: Battle, slots: v128, vx: v128, vy: v128, shotSpeed: v128): void {
  const tanks = battle.tanks;
  const targets = tanks.target.gather(slots);
  const x = tanks.x.gather(targets);
  const y = tanks.y.gather(targets);
  const dx = sub(x, tanks.x.gather(slots));
  const dy = sub(y, tanks.y.gather(slots));
  const lead = inline.always(leadTimes(squared(dx, dy), dot(dx, dy, vx, vy), squared(vx, vy), shotSpeed));
  const ahead = and(lead, below(splat(0), shotSpeed));
  const lean = f32x4.convert_i32x4_s(signedBytes(tanks.lean.gather(slots)));
  const radius = tanks.mixedRadii ? tanks.radius.gather(targets) : splat(tanks.maxRadius);
  const shift = div(mul(mul(lean, splat(LEAN)), radius), add(root(squared(dx, dy)), splat(1e-6)));
  tanks.aimX.scatter(slots, sub(add(x, mul(vx, ahead)), mul(dy, shift)));
  tanks.aimY.scatter(slots, add(add(y, mul(vy, ahead)), mul(dx, shift)));
}

/** The side of its target that a tank has room to shoot at: 0 for the centre, -1 for left or 1 for right. */
export function openSide(battle: Battle, slot: i32, target: i32): i8 {
  if (battle.tanks.areInTheOpen || hasRoom(battle, slot, target, 0)) return 0;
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
