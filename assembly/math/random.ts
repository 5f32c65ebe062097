// A random number is a hash of the seed, a purpose, a moment and a unit, so no draw disturbs any other.

import { FIRST_MIXER, GOLDEN, SECOND_MIXER } from "../generated/layout";

export enum Purpose {
  placement,
  jitterX,
  jitterY,
  heading,
  wander,
  flock,
  unstack,
  siloTarget,
  blame,
  nudge,
  spread,
  weave,
  action,
  sight,
  radio,
}

const PER_BITS: f32 = 1.0 / 2147483648.0;

/** As `mix` in src/scenario/random.ts, which has the constants. */
function mix(value: u32): u32 {
  value = (value ^ (value >> 16)) * <u32>FIRST_MIXER;
  value = (value ^ (value >> 15)) * <u32>SECOND_MIXER;
  return value ^ (value >> 15);
}

/** What all draws for one purpose at one moment share. */
export function stream(seed: u32, purpose: Purpose, moment: i32): u32 {
  return randomBits(randomBits(mix(seed), purpose), moment);
}

export function randomBits(from: u32, unit: i32): u32 {
  return mix(from + <u32>(unit * GOLDEN));
}

/** From 0 up to, but not including, `count`. */
export function randomBelow(from: u32, unit: i32, count: i32): i32 {
  return <i32>((<u64>randomBits(from, unit) * <u64>count) >> 32);
}

/** From -1 to 1. */
export function randomSigned(from: u32, unit: i32): f32 {
  return <f32>(<i32>randomBits(from, unit)) * PER_BITS;
}

/** As `randomBits`, for four units. */
export function randomBitLanes(from: u32, units: v128): v128 {
  return inline.always(mixLanes(i32x4.splat(from), units));
}

function mixLanes(from: v128, units: v128): v128 {
  let value = i32x4.add(from, i32x4.mul(units, i32x4.splat(GOLDEN)));
  value = i32x4.mul(v128.xor(value, i32x4.shr_u(value, 16)), i32x4.splat(FIRST_MIXER));
  value = i32x4.mul(v128.xor(value, i32x4.shr_u(value, 15)), i32x4.splat(SECOND_MIXER));
  return v128.xor(value, i32x4.shr_u(value, 15));
}

function toSigned(bits: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(PER_BITS));
}

/** As `randomSigned`, for four units. */
export function randomLanes(from: u32, units: v128): v128 {
  return toSigned(inline.always(randomBitLanes(from, units)));
}

/** The same where each unit draws from the `stream` of a moment of its own. */
export function randomLanesAt(seed: u32, purpose: Purpose, moments: v128, units: v128): v128 {
  const streams = inline.always(randomBitLanes(randomBits(mix(seed), purpose), moments));
  return toSigned(inline.always(mixLanes(streams, units)));
}
