/** One writer for each table or training, also across machines that share the folder. */

import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { refuseIn } from "../../input/index.js";

const BEAT_MILLISECONDS = 250;
/** A lock that has missed this many beats was left by a sweep that was killed. */
const MISSED_BEATS = 40;

export interface Lock {
  /** Throws if the lock has been taken over, as it may be from a sweep that was suspended. */
  confirm(): void;
  release(): void;
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

function contentsOf(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

function isKnownDead(host: string | undefined, pid: number): boolean {
  if (host !== hostname() || !(pid > 0)) return false;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** Watches for a change and not for a date, since the clocks of two machines need not agree. */
async function clearIfAbandoned(path: string, work: string): Promise<void> {
  const first = contentsOf(path);
  if (first === undefined) return;
  const [host, pid] = first.split(" ");
  for (let missed = 0; missed < MISSED_BEATS && !isKnownDead(host, Number(pid)); missed++) {
    await sleep(BEAT_MILLISECONDS);
    const now = contentsOf(path);
    if (now === undefined) return;
    if (now !== first)
      refuseIn(path, `another ${work} is writing here, as process ${now.split(" ", 2).reverse().join(" on ")}`);
  }
  if (contentsOf(path) === first) rmSync(path, { force: true });
}

/** `work` says in messages what kind of thing holds it. */
export async function takeLock(path: string, work = "sweep"): Promise<Lock> {
  const owner = `${hostname()} ${process.pid} ${randomUUID()}`;
  for (;;) {
    try {
      writeFileSync(path, `${owner} 0`, { flag: "wx" });
      break;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      await clearIfAbandoned(path, work);
    }
  }
  const isOurs = () => contentsOf(path)?.startsWith(owner);
  let beats = 0;
  const heart = setInterval(() => {
    try {
      if (isOurs()) writeFileSync(path, `${owner} ${++beats}`, { flag: "r+" });
    } catch {
      // Whatever is wrong with the disk, the next row meets it too, and reports it.
    }
  }, BEAT_MILLISECONDS).unref();
  return {
    confirm() {
      if (!isOurs()) throw new Error(`another ${work} has taken it over`);
    },
    release() {
      clearInterval(heart);
      if (isOurs()) rmSync(path);
    },
  };
}
