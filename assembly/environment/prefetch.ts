// A small battle has left the cache by the time of its next step, and a tick would meet its two hundred cache lines one
// after another. WebAssembly has no prefetch, but the misses of loads that depend on nothing overlap.
import { scratchOf } from "../core/enter";
import { Battle, Environment, LINE_WORDS, ThreadScratch } from "../generated/layout";

/**
 * Reads the battle's records, and the first rows of the columns that every tick uses. What it gives must be stored, or the
 * compilers would drop the loads.
 */
export function prefetch(environment: Environment, battle: Battle): i32 {
  const record = changetype<usize>(battle);
  const offsets = environment.busyColumns.at;
  let bits = loadLines(record, Battle.BYTES);
  const scratch = changetype<usize>(scratchOf(battle, 0));
  for (let index = 0, count = environment.busyColumns.count; index < count; index++)
    bits |= load<i32>(load<usize>(record + <usize>offsets[index]));
  return bits | loadLines(scratch, ThreadScratch.BYTES);
}

function loadLines(from: usize, bytes: usize): i32 {
  let bits = 0;
  for (let at = from; at < from + bytes; at += 4 * LINE_WORDS) bits |= load<i32>(at);
  return bits;
}
