// What the teacher's tactics have in common.
import { ObservationBatch } from "../generated/layout";
import { bearings, wrap } from "../math/angles";
import { first, splat } from "../math/lanes";

/** Past a lever's range, so that it is still at its stop with noise. */
export const FULL: f32 = 1.5;

/** In world units. */
const NEAR_WALL: f32 = 2.5;

/** The angle from a row's heading to a direction. */
export function offHeading(batch: ObservationBatch, row: i32, x: f32, y: f32): f32 {
  return first(wrap(splat(first(bearings(splat(x), splat(y))) - batch.self.heading[row])));
}

/** For a tank that drives forward or, with `drive` below 0, in reverse. */
export function isWallAhead(batch: ObservationBatch, row: i32, drive: f32): bool {
  const rays = batch.rays.size;
  return rays > 1 && batch.rays.at[row * rays + (drive < 0 ? rays / 2 : 0)] < NEAR_WALL;
}
