/** Reads a sweep's folder. It is data: nothing that it names is opened or run. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { parseWith, reasonOf, refuseIn } from "../../scenario/index.js";
import { decodeText } from "../../scenario/input/files.js";
import { checkJsonc } from "../../scenario/input/jsonc.js";
import { checkSize, type Experiment, experimentSchema, runAt, runCount, SWEEP_FORMAT } from "./experiment.js";

export const [MANIFEST, TABLE, LOCK] = ["sweep.json", "runs.csv", "runs.lock"];

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

export const shardName = ({ index, count }: Shard) => `shard-${index}-of-${count}`;

/** Whole seeds are dealt out in turn, so that each shard has every cell and side, and a lost one tilts nothing. */
export function shardIndexOf(experiment: Experiment, run: number, count: number): number {
  const turn = experiment.shardsBy === "run" ? run - 1 : runAt(experiment, run).seed - experiment.firstSeed;
  return (turn % count) + 1;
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

/** The folder itself, and its shards. */
export function foldersUnder(folder: string): string[] {
  const shards = readdirSync(folder).filter(shardNamed).sort();
  return [folder, ...shards.map((name) => join(folder, name))];
}

function bytesOf(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    refuseIn(path, `can't read it: ${reasonOf(error)}`);
  }
}

/** Reads JSON that has a `format`, up to `newest`. Undefined if there is no such file. */
export function readVersioned<Schema extends z.ZodType>(
  file: string,
  newest: number,
  schema: Schema,
): z.output<Schema> | undefined {
  if (!existsSync(file)) return undefined;
  return checkJsonc({ file, text: decodeText(bytesOf(file), file, []) }, (data) => {
    const { format } = Object(data);
    if (format > newest)
      refuseIn(file, `it has format ${format}, and this release reads up to ${newest}; update Enfilade`);
    return parseWith(schema, data);
  });
}

/** Undefined if the folder has none. */
export function readManifest(folder: string): Experiment | undefined {
  const file = join(folder, MANIFEST);
  const experiment = readVersioned(file, SWEEP_FORMAT, experimentSchema);
  if (experiment) checkSize(experiment, file);
  return experiment;
}
