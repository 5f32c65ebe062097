// Plane geometry.
import { andNot, below, choose, div, first, fromDoubles, highDoubles, lowDoubles, mul, root, splat } from "./lanes";

/** A share of a tick that stands for "not in this tick". */
export const NEVER: f32 = 2;

export function lengthSquared(x: f32, y: f32): f32 {
  return x * x + y * y;
}

export function squared3(x: f32, y: f32, z: f32): f32 {
  return x * x + y * y + z * z;
}

export function lengthOf(x: f32, y: f32): f32 {
  return sqrt<f32>(x * x + y * y);
}

/** When a point that moves by `move` in a tick first comes within `radius` of the point at offset `to`. */
export function contactTime(toX: f32, toY: f32, moveX: f32, moveY: f32, radius: f32): f32 {
  if (lengthSquared(toX, toY) <= radius * radius) return 0;
  const along = <f64>toX * moveX + <f64>toY * moveY;
  if (along <= 0) return NEVER;
  const speedSquared = <f64>moveX * moveX + <f64>moveY * moveY;
  const across = <f64>toX * moveY - <f64>toY * moveX;
  const halfChordSquared = <f64>radius * radius * speedSquared - across * across;
  if (halfChordSquared < 0) return NEVER;
  const time = (along - sqrt<f64>(halfChordSquared)) / speedSquared;
  return time <= 1 ? <f32>time : NEVER;
}

/**
 * The seconds until a shot meets a target that keeps its velocity, or infinity. `gapSquared` is the squared distance to
 * it, `away` the dot product of that offset with its velocity, and `paceSquared` its squared speed.
 */
export function meetingTime(gapSquared: f32, away: f32, paceSquared: f32, shotSpeed: f32): f32 {
  const gap = f64x2.splat(gapSquared);
  const times = inline.always(
    twoMeetingTimes(gap, f64x2.splat(away), f64x2.splat(paceSquared), f64x2.splat(shotSpeed)),
  );
  return <f32>f64x2.extract_lane(times, 0);
}

/** In f64. No comparison holds for the root of a negative number. */
function twoMeetingTimes(gapSquared: v128, away: v128, paceSquared: v128, shotSpeed: v128): v128 {
  const gaining = f64x2.sub(f64x2.mul(shotSpeed, shotSpeed), paceSquared);
  const closing = f64x2.sub(f64x2.sqrt(f64x2.add(f64x2.mul(away, away), f64x2.mul(gaining, gapSquared))), away);
  const meets = f64x2.gt(closing, f64x2.mul(f64x2.splat(1e-6), gapSquared));
  const time = choose(meets, f64x2.div(gapSquared, closing), f64x2.splat(Infinity));
  return andNot(time, f64x2.eq(gapSquared, f64x2.splat(0)));
}

/** How many seconds of its travel to aim ahead. Where no shot can meet it, that is half the gap: still toward the target. */
export function leadTimes(gapSquared: v128, away: v128, paceSquared: v128, shotSpeed: v128): v128 {
  const time = fromDoubles(
    inline.always(
      twoMeetingTimes(lowDoubles(gapSquared), lowDoubles(away), lowDoubles(paceSquared), lowDoubles(shotSpeed)),
    ),
    inline.always(
      twoMeetingTimes(highDoubles(gapSquared), highDoubles(away), highDoubles(paceSquared), highDoubles(shotSpeed)),
    ),
  );
  const lead = choose(below(time, splat(Infinity)), time, mul(splat(0.5), root(div(gapSquared, paceSquared))));
  return andNot(lead, below(paceSquared, splat(1e-12)));
}

export function leadTime(gapSquared: f32, away: f32, paceSquared: f32, shotSpeed: f32): f32 {
  return first(leadTimes(splat(gapSquared), splat(away), splat(paceSquared), splat(shotSpeed)));
}

/** Orders candidates by one comparison: those that are put last, then by a cost such as a squared distance, then by id. */
export function rankOf(isLast: bool, cost: f32, id: i32): u64 {
  return ((<u64>isLast) << 63) | ((<u64>reinterpret<u32>(cost)) << 32) | <u64>id;
}
