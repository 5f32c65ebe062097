/** Writes files without replacing any unasked. Writes are synchronous, so what a stopped run has written is there. */

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { reasonOf, refuseIn } from "../input/index.js";

export interface Target {
  path: string;
  /** It is written as the run goes, so it may be a pipe or device. */
  isStream: boolean;
}

/** The same for every name of one file. */
function identityOf(path: string): string {
  const stats = fs.statSync(path, { throwIfNoEntry: false, bigint: true });
  if (stats) return `${stats.dev}:${stats.ino}`;
  const real = join(fs.realpathSync(dirname(path)), basename(path));
  // The disks of Windows and macOS usually tell neither case nor the spellings of an accent apart.
  return process.platform === "linux" ? real : real.normalize().toLowerCase();
}

function checkTarget({ path, isStream }: Target, force: boolean, taken: Set<string>): void {
  if (path === "") throw new Error("the name of a file is empty");
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new Error("it is a folder");
  if (stats && !stats.isFile()) {
    if (isStream) return;
    throw new Error("it is not an ordinary file");
  }
  if (taken.has(identityOf(path))) throw new Error("this command already reads or writes it");
  taken.add(identityOf(path));
  if (stats && !force) throw Object.assign(new Error(), { code: "EEXIST" });
  fs.accessSync(stats && isStream ? path : dirname(path), fs.constants.W_OK);
}

/** Before any work is done, so that a long run is not lost at its end. */
export function checkTargets(targets: Target[], inputs: string[], force: boolean): void {
  const taken = new Set(inputs.filter((path) => fs.existsSync(path)).map(identityOf));
  for (const target of targets) {
    try {
      checkTarget(target, force, taken);
    } catch (error) {
      refuseIn(target.path, `can't write it: ${reasonOf(error)}`);
    }
  }
}

/** Makes the folder if need be, and refuses one that cannot be written to. */
export function makeFolder(folder: string): void {
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.accessSync(folder, fs.constants.W_OK);
  } catch (error) {
    const isFile = (error as NodeJS.ErrnoException).code === "EEXIST";
    refuseIn(folder, `can't write there: ${isFile ? "it is not a folder" : reasonOf(error)}`);
  }
}

function writing<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new Error(`can't write ${path}: ${reasonOf(cause)}`, { cause });
  }
}

export const isPipeOrDevice = (path: string) => fs.existsSync(path) && !fs.statSync(path).isFile();

/** Gives the function that adds to the file, which stays open until the command ends. */
export function openStream(path: string, force: boolean): (data: string | Uint8Array) => void {
  const file = writing(path, () => fs.openSync(path, force || isPipeOrDevice(path) ? "w" : "wx"));
  return (data) => writing(path, () => fs.writeFileSync(file, data));
}

/** Unlike a rename, a link fails if the name has been taken meanwhile. Some file systems have no links. */
function nameIfFree(draft: string, path: string): void {
  try {
    fs.linkSync(draft, path);
  } catch (error) {
    if (fs.existsSync(path)) throw error;
    fs.renameSync(draft, path);
  }
}

/** Windows replaces no file that is open, and a viewer or a virus scanner may have it open for a moment. */
function replace(draft: string, path: string, triesLeft = process.platform === "win32" ? 20 : 0): void {
  try {
    fs.renameSync(draft, path);
  } catch (error) {
    if (triesLeft === 0) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    replace(draft, path, triesLeft - 1);
  }
}

/** The file gets its name only once it is whole and on the disk. */
export function writeWhole(path: string, bytes: Uint8Array, force: boolean): void {
  const real = fs.existsSync(path) ? fs.realpathSync(path) : path;
  const draft = join(dirname(real), `.enfilade-${randomUUID()}.partial`);
  writing(path, () => {
    try {
      fs.writeFileSync(draft, bytes, { flag: "wx", flush: true });
      if (force) replace(draft, real);
      else nameIfFree(draft, real);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  });
}
