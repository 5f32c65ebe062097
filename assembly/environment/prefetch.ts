// A small battle has left the cache by the time of its next step, and a tick would meet its two hundred cache lines one
// after another. WebAssembly has no prefetch, but the misses of loads that depend on nothing overlap.
import { scratchOf } from "../core/enter";
import { Battle, Environment, Ground, LINE_WORDS, ThreadScratch } from "../generated/layout";

const MOST_CELLS = 4096;

/**
 * Reads the battle's records, and the first rows of the columns that every tick uses. What it gives must be stored, or the
 * compilers would drop the loads.
 */
export function prefetch(environment: Environment, battle: Battle): i32 {
  const record = changetype<usize>(battle);
  const offsets = environment.busyColumns.at;
  let bits = loadLines(record, changetype<usize>(battle.buildingGrid) - record);
  const scratch = changetype<usize>(scratchOf(battle, 0));
  for (let index = 0, count = environment.busyColumns.count; index < count; index++)
    bits |= load<i32>(load<usize>(record + <usize>offsets[index]));
  bits |= loadLines(scratch, ThreadScratch.BYTES);
  return battle.ground.hasObstacles ? bits | prefetchMap(battle.ground) : bits;
}

/** Rays and routes read a small map all over. This takes about 5% off a step of `streets-v0`. */
function prefetchMap(ground: Ground): i32 {
  if (ground.around.count > MOST_CELLS) return 0;
  const bitmapBytes = <usize>(4 * ground.opaque.count);
  const bitmaps =
    loadLines(ground.opaque.at.address(0), bitmapBytes) | loadLines(ground.solid.at.address(0), bitmapBytes);
  return bitmaps | loadLines(ground.around.at.address(0), <usize>ground.around.count);
}

function loadLines(from: usize, bytes: usize): i32 {
  let bits = 0;
  for (let at = from; at < from + bytes; at += 4 * LINE_WORDS) bits |= load<i32>(at);
  return bits;
}
