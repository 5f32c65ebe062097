/** Merges the rows of folders and their shards, with each run once. */

import { statSync } from "node:fs";
import { basename } from "node:path";
import { refuseIn } from "../../input/index.js";
import { differenceBetween, type Experiment, runCount } from "../sweep/experiment.js";
import { foldersUnder, MANIFEST, readManifest } from "../sweep/folder.js";
import type { Row } from "../sweep/row-reader.js";
import { shardNamed } from "../sweep/shards.js";
import { readTable } from "../sweep/table.js";

export interface Gathered {
  experiment: Experiment;
  /** The line of each run that has one, by the run's number less 1. */
  lines: (string | undefined)[];
  /** Runs that two tables gave different hashes. The first is kept. */
  disputed: number[];
  /** Each N of a `shard-I-of-N` that was found. */
  shardCounts: number[];
}

interface Part {
  folder: string;
  experiment: Experiment;
}

function partsUnder(root: string): Part[] {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) refuseIn(root, "there is no such folder");
  const parts = foldersUnder(root).flatMap((folder) => {
    const experiment = readManifest(folder);
    return experiment ? [{ folder, experiment }] : [];
  });
  if (parts.length === 0) refuseIn(root, `this is not a sweep's folder: it has no ${MANIFEST}`);
  return parts;
}

export async function gather(roots: string[]): Promise<Gathered> {
  const parts = roots.flatMap(partsUnder);
  const largest = parts.reduce((best, part) => (part.experiment.seeds > best.experiment.seeds ? part : best));
  const { experiment } = largest;
  const lines = Array<string | undefined>(runCount(experiment)).fill(undefined);
  const hashes = Array<string>(lines.length).fill("");
  const disputed = new Set<number>();
  const take = ({ run: { number }, line, hash }: Row) => {
    const known = hashes[number - 1];
    // A run that failed in one place, as on a timeout, may have been fought to its end in another.
    if (!known) [lines[number - 1], hashes[number - 1]] = [line, hash];
    else if (hash && hash !== known) disputed.add(number);
  };
  for (const part of parts) {
    const difference = differenceBetween(experiment, part.experiment);
    if (difference)
      refuseIn(part.folder, `it holds another experiment than ${largest.folder}: a different ${difference}`);
    const { unended } = await readTable(part.folder, experiment, take);
    if (unended) take(unended);
  }
  const shardCounts = new Set(parts.flatMap(({ folder }) => shardNamed(basename(folder))?.count ?? []));
  return { experiment, lines, disputed: [...disputed], shardCounts: [...shardCounts] };
}
