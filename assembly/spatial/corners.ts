// An enemy can be in sight by less than a shot can be trusted to fly true. Then the gunner aims at its open side.

import { padList } from "../core/lists";
import { Column } from "../core/table";
import { Battle } from "../generated/layout";
import { leadTimes } from "../math/geometry";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  clamp,
  div,
  dot,
  mul,
  root,
  signedBytes,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { clearLanes } from "./clearance";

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

/** Gives each of that many listed tanks, which have targets, the side of its target that it has room to shoot at. */
export function chooseLeans(battle: Battle, slots: Column<i32>, count: i32): void {
  padList(slots, count);
  for (let index = 0; index < count; index += 4) {
    const four = slots.lanes(index);
    let lean = splatInts(0);
    let isOpen = splatInts(-(<i32>!battle.tanks.areInTheOpen));
    // The centre, then the right, then the left.
    for (let tried = 0; tried < 3 && any(isOpen); tried++) {
      const side = tried === 2 ? -1 : tried;
      const fits = inline.always(haveRoom(battle, four, <f32>side, isOpen));
      lean = choose(fits, splatInts(side), lean);
      isOpen = andNot(isOpen, fits);
    }
    battle.tanks.lean.scatter(four, lean);
  }
}

function haveRoom(battle: Battle, slots: v128, side: f32, isAsked: v128): v128 {
  const tanks = battle.tanks;
  const ground = battle.ground;
  const targets = tanks.target.gather(slots);
  const x = tanks.x.gather(slots);
  const y = tanks.y.gather(slots);
  const dx = sub(tanks.x.gather(targets), x);
  const dy = sub(tanks.y.gather(targets), y);
  const radius = tanks.mixedRadii ? tanks.radius.gather(targets) : splat(tanks.maxRadius);
  const shift = div(mul(splat(side * LEAN), radius), add(root(squared(dx, dy)), splat(1e-6)));
  const size = <f32>ground.cellSize;
  const toX = clamp(sub(add(x, dx), mul(dy, shift)), splat(0), splat(<f32>ground.columns * size));
  const toY = clamp(add(add(y, dy), mul(dx, shift)), splat(0), splat(<f32>ground.rows * size));
  return clearLanes(ground, ground.opaque.at, x, y, toX, toY, splat(min<f32>(ROOM, 0.25 * size)), isAsked);
}
