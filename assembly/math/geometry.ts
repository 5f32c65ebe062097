// Plane geometry, one value at a time.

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
  if (gapSquared === 0) return 0;
  const discriminant = <f64>away * away + (<f64>shotSpeed * shotSpeed - paceSquared) * gapSquared;
  const closing = discriminant >= 0 ? sqrt<f64>(discriminant) - away : 0;
  return closing > 1e-6 * gapSquared ? <f32>(gapSquared / closing) : Infinity;
}

/** How many seconds of its travel to aim ahead. Where no shot can meet it, that is half the gap: still toward the target. */
export function leadTime(gapSquared: f32, away: f32, paceSquared: f32, shotSpeed: f32): f32 {
  if (paceSquared < 1e-12) return 0;
  const time = meetingTime(gapSquared, away, paceSquared, shotSpeed);
  return time < Infinity ? time : 0.5 * sqrt<f32>(gapSquared / paceSquared);
}

/** Orders candidates by one comparison: those that are put last, then by a cost such as a squared distance, then by id. */
export function rankOf(isLast: bool, cost: f32, id: i32): u64 {
  return ((<u64>isLast) << 63) | ((<u64>reinterpret<u32>(cost)) << 32) | <u64>id;
}
