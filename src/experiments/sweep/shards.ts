/** Which runs each of several machines does. */
import { type Experiment, runAt, runCount } from "./experiment.js";
import { shardIndexUnderRules1 } from "./shards-rules-1.js";

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

export const shardName = ({ index, count }: Shard) => `shard-${index}-of-${count}`;

/** Whole seeds are dealt out in turn, so that each shard has every cell and side, and a lost one tilts nothing. */
export function shardIndexOf(experiment: Experiment, run: number, count: number): number {
  if (experiment.rules === 1) return shardIndexUnderRules1(run, count);
  return ((runAt(experiment, run).seed - experiment.firstSeed) % count) + 1;
}

/** The numbers of a shard's runs or, with none, of all. */
export function runsOf(experiment: Experiment, shard: Shard | undefined): Uint32Array {
  const all = Uint32Array.from({ length: runCount(experiment) }, (_, index) => index + 1);
  return shard ? all.filter((run) => shardIndexOf(experiment, run, shard.count) === shard.index) : all;
}

export function shardNamed(name: string): Shard | undefined {
  const [, index, count] = /^shard-([1-9]\d*)-of-([1-9]\d*)$/.exec(name) ?? [];
  return index === undefined ? undefined : { index: Number(index), count: Number(count) };
}
