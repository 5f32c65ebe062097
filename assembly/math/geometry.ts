// Plane geometry, one value at a time.

/** A share of a tick that stands for "not in this tick". */
export const NEVER: f32 = 2;

export function lengthSquared(x: f32, y: f32): f32 {
  return x * x + y * y;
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
 * How many seconds of a target's travel to aim ahead of it. `gapSquared` is the squared distance to it, `away` the
 * dot product of that offset with its velocity, and `paceSquared` its squared speed. When no shot can meet it, the
 * lead is half of the gap, so that the aim is still toward the target.
 */
export function leadTime(gapSquared: f32, away: f32, paceSquared: f32, shotSpeed: f32): f32 {
  if (paceSquared < 1e-12) return 0;
  const discriminant = <f64>away * away + (<f64>shotSpeed * shotSpeed - paceSquared) * gapSquared;
  const closing = discriminant >= 0 ? sqrt<f64>(discriminant) - away : 0;
  const meets = closing > 1e-6 * gapSquared;
  return meets ? <f32>(gapSquared / closing) : 0.5 * sqrt<f32>(gapSquared / paceSquared);
}
