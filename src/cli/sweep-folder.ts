/** Writes a sweep's folder, such that it can be stopped at any moment and carried on. */

import * as fs from "node:fs";
import { join } from "node:path";
import { differenceBetween, type Experiment, runCount } from "../experiments/sweep/experiment.js";
import { foldersUnder, LOCK, MANIFEST, readManifest, TABLE } from "../experiments/sweep/folder.js";
import { type Lock, takeLock } from "../experiments/sweep/lock.js";
import { columnsOf, csvLine, type Result, rowLine } from "../experiments/sweep/rows.js";
import { type Shard, shardName } from "../experiments/sweep/shards.js";
import { readTable } from "../experiments/sweep/table.js";
import { TOURNAMENT } from "../experiments/tournament/manifest.js";
import { InputError, reasonOf, refuseIn } from "../input/index.js";
import { makeFolder, writeWhole } from "./writing.js";

export enum RunState {
  missing,
  done,
  failed,
}

export interface OpenTable {
  path: string;
  /** A `RunState` for each run's number. */
  states: Uint8Array;
  add(run: number, result: Result): void;
  close(): void;
}

function checkIsSame(folder: string, ours: Experiment): Experiment | undefined {
  // In this order, because a sweep that starts at the same moment writes them in the other.
  const hasTable = fs.existsSync(join(folder, TABLE));
  const theirs = readManifest(folder);
  const difference = theirs && differenceBetween(ours, theirs);
  if (difference) refuseIn(folder, `it holds another experiment, with a different ${difference}; choose another --out`);
  if (!theirs && hasTable) refuseIn(folder, `it holds a ${TABLE} that has no ${MANIFEST}; choose another --out`);
  return theirs;
}

/** Makes the folder this experiment's, and gives that with the most seeds that it has been asked for. */
function claim(folder: string, experiment: Experiment): Experiment {
  makeFolder(folder);
  const found = checkIsSame(folder, experiment);
  if (found && found.seeds >= experiment.seeds) return found;
  // Shards that were gathered from other machines have no manifest above them.
  if (!found) for (const shard of foldersUnder(folder)) checkIsSame(shard, experiment);
  try {
    writeWhole(join(folder, MANIFEST), Buffer.from(`${JSON.stringify(experiment, null, 2)}\n`), found !== undefined);
  } catch (error) {
    // The tasks of a job array all start together, and one of them wins.
    if (found || !checkIsSame(folder, experiment)) throw error;
  }
  return experiment;
}

async function dropFailed(folder: string, experiment: Experiment): Promise<void> {
  const lines = [csvLine(columnsOf(experiment))];
  await readTable(folder, experiment, ({ error, line }) => error || lines.push(line));
  writeWhole(join(folder, TABLE), Buffer.from(lines.join("")), true);
}

async function openLocked(folder: string, experiment: Experiment, lock: Lock): Promise<OpenTable> {
  const path = join(folder, TABLE);
  const states = new Uint8Array(runCount(experiment) + 1);
  const { wholeBytes } = await readTable(folder, experiment, ({ run, error }) => {
    states[run.number] = error ? RunState.failed : RunState.done;
  });
  // By its name, since Windows cannot shorten a file through a handle that is open for appending.
  if (fs.existsSync(path)) fs.truncateSync(path, wholeBytes);
  const file = fs.openSync(path, "a");
  if (wholeBytes === 0) fs.writeFileSync(file, csvLine(columnsOf(experiment)));
  // After a failed write, another would join on to its half line.
  let isWritable = true;
  return {
    path,
    states,
    add(run, result) {
      if (!isWritable) throw new Error(`${path} is closed`);
      try {
        lock.confirm();
        fs.writeFileSync(file, rowLine(experiment, run, result));
      } catch (cause) {
        isWritable = false;
        throw new Error(`can't write ${path}: ${reasonOf(cause)}. The same command carries on from here`, { cause });
      }
      states[run] = "error" in result ? RunState.failed : RunState.done;
    },
    close() {
      isWritable = false;
      try {
        fs.closeSync(file);
      } finally {
        lock.release();
      }
    },
  };
}

export async function openTable(
  asked: Experiment,
  { out, shard, retry }: { out: string; shard?: Shard; retry?: boolean },
): Promise<OpenTable> {
  const folder = shard ? join(out, shardName(shard)) : out;
  if (fs.existsSync(join(out, TOURNAMENT))) refuseIn(out, "it holds a tournament; choose another --out");
  if (shard) claim(out, asked);
  const experiment = claim(folder, asked);
  let lock: Lock | undefined;
  try {
    lock = await takeLock(join(folder, LOCK));
    if (retry) await dropFailed(folder, experiment);
    return await openLocked(folder, experiment, lock);
  } catch (cause) {
    lock?.release();
    throw cause instanceof InputError ? cause : new Error(`can't write in ${folder}: ${reasonOf(cause)}`, { cause });
  }
}
