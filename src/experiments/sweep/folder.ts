/** Reads a sweep's folder. It is data: nothing that it names is opened or run. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { decodeText } from "../../input/files.js";
import { parseWith, reasonOf, refuseIn } from "../../input/index.js";
import { checkJsonc } from "../../input/jsonc.js";
import { checkSize, type Experiment, experimentSchema, STUDY_FORMAT } from "./experiment.js";
import { shardNamed } from "./shards.js";

export const [MANIFEST, TABLE, LOCK] = ["sweep.json", "runs.csv", "runs.lock"];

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
  const experiment = readVersioned(file, STUDY_FORMAT, experimentSchema);
  if (experiment?.format === STUDY_FORMAT && !experiment.training) {
    refuseIn(file, `it has format ${STUDY_FORMAT}, which is a study's, but no "training"`);
  }
  if (experiment) checkSize(experiment, file);
  return experiment;
}
