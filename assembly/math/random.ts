// A random number is a hash of the seed, a purpose, a moment and a unit, so no draw disturbs any other.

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
}

const GOLDEN: u32 = 0x9e3779b9;

function mix(value: u32): u32 {
  value = (value ^ (value >> 16)) * 0x7feb352d;
  value = (value ^ (value >> 15)) * 0x846ca68b;
  return value ^ (value >> 16);
}

/** What all draws for one purpose at one moment share. */
export function stream(seed: u32, purpose: Purpose, moment: i32): u32 {
  return mix(mix(mix(seed) + <u32>purpose * GOLDEN) + <u32>moment * GOLDEN);
}

export function randomBits(from: u32, unit: i32): u32 {
  return mix(from + <u32>unit * GOLDEN);
}

/** From 0 up to, but not including, `count`. */
export function randomBelow(from: u32, unit: i32, count: i32): i32 {
  return <i32>((<u64>randomBits(from, unit) * <u64>count) >> 32);
}

/** From -1 to 1. */
export function randomSigned(from: u32, unit: i32): f32 {
  return <f32>(<i32>randomBits(from, unit)) * <f32>(1.0 / 2147483648.0);
}
