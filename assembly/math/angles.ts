// Trigonometry from plain arithmetic, which every processor rounds alike. Good to about 2e-7.
import {
  add,
  and,
  below,
  choose,
  div,
  first,
  horner,
  magnitude,
  max,
  min,
  mul,
  signOf,
  splat,
  splatInts,
  sub,
  toInts,
} from "./lanes";

export const HALF_TURN: f32 = <f32>Math.PI;
export const TURN: f32 = 2 * HALF_TURN;
const QUARTER_TURN: f32 = HALF_TURN / 2;

/** Brings an angle of up to one and a half turns into [-π, π], and leaves one that is there already untouched. */
export function wrap(angle: v128): v128 {
  const excess = and(below(splat(HALF_TURN), magnitude(angle)), v128.or(splat(TURN), signOf(angle)));
  return sub(angle, excess);
}

/** The sine of `angle` plus that many quarter turns. Whole quarter turns give exactly 0 and ±1. */
function shiftedSine(angle: v128, shift: v128): v128 {
  const quarters = f32x4.nearest(mul(angle, splat(1 / QUARTER_TURN)));
  const x = sub(angle, mul(quarters, splat(QUARTER_TURN)));
  const xx = mul(x, x);
  const sine = mul(x, horner(1, xx, horner(-0.16666655, xx, horner(0.0083321609, xx, splat(-0.00019515296)))));
  const cosine = horner(
    1,
    xx,
    horner(-0.5, xx, horner(0.041666646, xx, horner(-0.0013887316, xx, splat(0.000024433157)))),
  );
  const quadrant = i32x4.add(toInts(quarters), shift);
  const isOdd = i32x4.shr_s(i32x4.shl(quadrant, 31), 31);
  return v128.xor(choose(isOdd, cosine, sine), signOf(i32x4.shl(quadrant, 30)));
}

export function sines(angle: v128): v128 {
  return inline.always(shiftedSine(angle, splatInts(0)));
}

export function cosines(angle: v128): v128 {
  return inline.always(shiftedSine(angle, splatInts(1)));
}

/** The angle of the vector (x, y), and 0 for the zero vector. */
export function bearings(x: v128, y: v128): v128 {
  const TAN_SIXTEENTH_TURN: f32 = 0.41421357;
  const across = magnitude(x);
  const down = magnitude(y);
  const short = min(across, down);
  const long = max(max(across, down), splat(1e-30));

  // Past a sixteenth of a turn the angle is measured from the diagonal, which keeps the series short.
  const isWide = below(mul(long, splat(TAN_SIXTEENTH_TURN)), short);
  const t = div(sub(short, and(isWide, long)), add(long, and(isWide, short)));
  const tt = mul(t, t);
  const series = horner(
    1,
    tt,
    horner(-0.33332949, tt, horner(0.19977711, tt, horner(-0.13877686, tt, splat(0.080537445)))),
  );
  const octant = add(mul(t, series), and(isWide, splat(QUARTER_TURN / 2)));

  const quadrant = choose(below(across, down), sub(splat(QUARTER_TURN), octant), octant);
  return v128.or(choose(below(x, splat(0)), sub(splat(HALF_TURN), quadrant), quadrant), signOf(y));
}

export function sine(angle: f32): f32 {
  return first(sines(splat(angle)));
}

export function cosine(angle: f32): f32 {
  return first(cosines(splat(angle)));
}

/** The cosine and the sine in the first two lanes, for the price of one. */
export function directionOf(angle: f32): v128 {
  return inline.always(shiftedSine(splat(angle), i32x4(1, 0, 0, 0)));
}
