/** Reads a sweep's folder. It is data: nothing that it names is opened or run. */
import { createReadStream, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf, parseWith, refuseIn } from "../../scenario/index.js";
import { checkSize, type Experiment, experimentSchema, SWEEP_FORMAT } from "./experiment.js";
import { columnsOf, csvLine, type Row, rowReader } from "./rows.js";

export const [MANIFEST, TABLE, LOCK] = ["sweep.json", "runs.csv", "runs.lock"];

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

export const shardName = ({ index, count }: Shard) => `shard-${index}-of-${count}`;

/** Runs are dealt out in turn, like cards. */
export const shardIndexOf = (run: number, count: number) => ((run - 1) % count) + 1;

export function shardNamed(name: string): Shard | undefined {
  const [, index, count] = /^shard-([1-9]\d*)-of-([1-9]\d*)$/.exec(name) ?? [];
  return index === undefined ? undefined : { index: Number(index), count: Number(count) };
}

/** The folder itself, and its shards. */
export function foldersUnder(folder: string): string[] {
  const shards = readdirSync(folder).filter(shardNamed).sort();
  return [folder, ...shards.map((name) => join(folder, name))];
}

/** Undefined if the folder has none. */
export function readManifest(folder: string): Experiment | undefined {
  const path = join(folder, MANIFEST);
  if (!existsSync(path)) return undefined;
  try {
    const data = JSON.parse(readFileSync(path, "utf8"));
    if (data?.format > SWEEP_FORMAT) {
      refuseIn(path, `it has format ${data.format}, and this release reads up to ${SWEEP_FORMAT}; update Enfilade`);
    }
    const experiment = parseWith(experimentSchema, data);
    checkSize(experiment, path);
    return experiment;
  } catch (error) {
    if (!(error instanceof InputError)) refuseIn(path, `can't read it: ${messageOf(error)}`);
    throw new InputError(error.problems.map((problem) => ({ place: path, ...problem })));
  }
}

/** Passes over a last line that has no end, which is what a kill or a full disk leaves. Gives the bytes before it. */
export async function readTable(folder: string, experiment: Experiment, take: (row: Row) => void): Promise<number> {
  const path = join(folder, TABLE);
  if (!existsSync(path)) return 0;
  const readRow = rowReader(experiment);
  let [rest, wholeBytes, lineNumber] = [Buffer.alloc(0), 0, 0];
  for await (const chunk of createReadStream(path)) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf("\n") + 1; end > 0; end = rest.indexOf("\n") + 1) {
      const line = rest.toString("utf8", 0, end).replace(/\r\n$/, "\n");
      [rest, wholeBytes] = [rest.subarray(end), wholeBytes + end];
      if (++lineNumber > 1) {
        take(readRow(line) ?? refuseIn(`${path}:${lineNumber}`, "this row is damaged; delete it, and sweep again"));
      } else if (line !== csvLine(columnsOf(experiment))) {
        refuseIn(`${path}:1`, `these are not the columns of the experiment in ${MANIFEST}`);
      }
    }
  }
  return wholeBytes;
}
