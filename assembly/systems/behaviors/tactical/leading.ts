// Where a `tactical` tank aims. A plain lead always misses a target that zigzags, so it expects the target to go on
// reversing as often as it last did.

import { Battle } from "../../../generated/layout";
import {
  add,
  and,
  andNot,
  below,
  choose,
  cross,
  div,
  equalInts,
  magnitude,
  mul,
  negate,
  or,
  root,
  signedBytes,
  splat,
  splatInts,
  squared,
  sub,
} from "../../../math/lanes";
import { aimAhead } from "../../../spatial/corners";

/** Slower than this share of its top speed across the line of sight, a target counts as going to neither side. */
const CREEPING: f32 = 0.2;

/** For four tanks. */
export function leadTargets(battle: Battle, slots: v128): void {
  const tanks = battle.tanks;
  const tracks = battle.tracks;
  const ids = tanks.id.gather(slots);
  const targets = tanks.target.gather(slots);
  const dx = sub(tanks.x.gather(targets), tanks.x.gather(slots));
  const dy = sub(tanks.y.gather(targets), tanks.y.gather(slots));
  const vx = tanks.vx.gather(targets);
  const vy = tanks.vy.gather(targets);
  const distance = root(squared(dx, dy));
  const across = mul(cross(dx, dy, vx, vy), splat(battle.tickLength));
  const least = mul(mul(splat(CREEPING), battle.types.step.lookUp(tanks.type.gather(targets))), distance);
  inline.always(track(battle, ids, targets, i32x4.sub(below(across, negate(least)), below(least, across))));

  const shellSpeed = battle.types.shellSpeed.lookUp(tanks.type.gather(slots));
  const flight = add(div(mul(distance, splat(battle.tickRate)), add(shellSpeed, splat(1e-6))), splat(1e-6));
  const stroke = f32x4.convert_i32x4_s(tracks.stroke.gather(ids));
  const age = f32x4.convert_i32x4_s(i32x4.sub(splatInts(battle.tick), tracks.since.gather(ids)));
  const expected = div(sub(inline.always(zigzag(add(age, flight), stroke)), age), flight);
  const share = choose(below(age, stroke), expected, splat(1));
  aimAhead(battle, slots, mul(vx, share), mul(vy, share), shellSpeed);
}

function track(battle: Battle, ids: v128, targets: v128, side: v128): void {
  const tracks = battle.tracks;
  const tick = splatInts(battle.tick);
  const isSame = i32x4.eq(tracks.target.gather(ids), targets);
  const lastSide = and(signedBytes(tracks.side.gather(ids)), isSame);
  const since = and(tracks.since.gather(ids), isSame);
  const goesOn = or(equalInts(side, 0), i32x4.eq(side, lastSide));
  // The start of the first stroke was not seen, so it has no length.
  const stroke = and(i32x4.max_s(i32x4.sub(tick, since), splatInts(0)), i32x4.gt_s(since, splatInts(0)));
  tracks.stroke.scatter(ids, choose(goesOn, and(tracks.stroke.gather(ids), isSame), stroke));
  tracks.since.scatter(ids, choose(goesOn, since, andNot(tick, equalInts(lastSide, 0))));
  tracks.side.scatter(ids, choose(goesOn, lastSide, side));
  tracks.target.scatter(ids, targets);
}

/** How far from its start, in ticks of driving, a tank is after that many ticks of reversing at every `stroke`. */
function zigzag(ticks: v128, stroke: v128): v128 {
  const period = add(stroke, stroke);
  const phase = sub(ticks, mul(period, f32x4.floor(div(ticks, period))));
  return sub(stroke, magnitude(sub(phase, stroke)));
}
