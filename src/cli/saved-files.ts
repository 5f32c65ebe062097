/** Reads snapshots and recordings from disk piece by piece, since a recording may be larger than memory. */

import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { type ByteSource, type FileKind, fileKindOf } from "../engine/index.js";
import { placeError, reasonOf, refuseIn } from "../input/index.js";

/** Names the file in whatever `work` finds wrong with its contents. */
export async function blaming<Result>(path: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw placeError(error, path);
  }
}

function openForReading(path: string): number {
  try {
    if (!statSync(path).isFile()) throw new Error("it is not an ordinary file");
    return openSync(path, "r");
  } catch (error) {
    refuseIn(path, `can't read it: ${reasonOf(error)}`);
  }
}

export async function withFile<Result>(
  path: string,
  use: (source: ByteSource) => Result | Promise<Result>,
): Promise<Result> {
  const file = openForReading(path);
  const read = (offset: number, length: number) => {
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length; ) {
      const count = readSync(file, bytes, done, Math.min(length - done, 2 ** 30), offset + done);
      if (count === 0) refuseIn(path, "it grew shorter while it was being read");
      done += count;
    }
    return bytes;
  };
  try {
    return await use({ size: fstatSync(file).size, read });
  } finally {
    closeSync(file);
  }
}

/** Null for anything else, such as a scenario's file, name or URL. */
export function savedKindOf(path: string): Promise<FileKind | null> {
  return withFile(path, fileKindOf).catch(() => null);
}
