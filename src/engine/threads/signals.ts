import { EpisodePool } from "../layout/learning.js";
import { offsetsOf } from "../layout/record.js";
import { WorkerPool } from "../layout/work.js";

/** The index of each of the pool's fields, in an `Int32Array` over it. */
export const Signal = Object.fromEntries(
  offsetsOf(WorkerPool).fields.map(({ name, offset }) => [name, offset / 4]),
) as Record<keyof typeof WorkerPool.fields, number>;

/** The same for an `EpisodePool`. */
export const EpisodeSignal = Object.fromEntries(
  offsetsOf(EpisodePool).fields.map(({ name, offset }) => [name, offset / 4]),
) as Record<keyof typeof EpisodePool.fields, number>;

export function episodeSignalsAt(memory: WebAssembly.Memory, address: number): Int32Array {
  return new Int32Array(memory.buffer, address, offsetsOf(EpisodePool).size / 4);
}

export const POOL_BYTES = offsetsOf(WorkerPool).size;

export function signalsAt(memory: WebAssembly.Memory, address: number): Int32Array {
  return new Int32Array(memory.buffer, address, POOL_BYTES / 4);
}

/** What a helper thread is started with. */
export interface HelperSetup {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  pool: number;
  thread: number;
  workspace: number;
  /** For a helper of a learning environment: the environment's address. Its `pool` is then an `EpisodePool`. */
  environment?: number;
}
