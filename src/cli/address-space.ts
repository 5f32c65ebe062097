/**
 * Lives within `ulimit -v`, which clusters set. V8 reserves 10 GB of address space for each WebAssembly memory, to catch
 * stray accesses, unless Node was started with a flag. With the flag, a memory still reserves its whole maximum.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { endBySignal, STOP_SIGNALS } from "./signals.js";

const NO_GUARD_PAGES = "--disable-wasm-trap-handler";
/** Only Linux enforces the limit. */
const LIMITS = "/proc/self/limits";

/** In megabytes of address space: what Node takes, what a worker adds, and the least that its battles should have. */
const [NODE, WORKER, LEAST_SHARE] = [1200, 256, 256];

function limitInMegabytes(): number {
  const [, bytes] = /^Max address space +(\d+)/m.exec(existsSync(LIMITS) ? readFileSync(LIMITS, "utf8") : "") ?? [];
  return bytes === undefined ? Number.POSITIVE_INFINITY : Number(bytes) / 2 ** 20;
}

/** How many workers with battles of their own there is room for. */
export const mostWorkers = () => Math.max(1, Math.floor((limitInMegabytes() - NODE) / (WORKER + LEAST_SHARE)));

/** Keeps the first workers' memories from taking the room of the rest. Each may have two: for small and large battles. */
export function shareAddressSpace(workers: number): void {
  const share = ((limitInMegabytes() - NODE) / workers - WORKER) / 2;
  if (Number.isFinite(share)) process.env.ENFILADE_MEMORY_MB = String(Math.floor(Math.max(share, LEAST_SHARE / 2)));
}

export const needsRelaunch = () => !process.execArgv.includes(NO_GUARD_PAGES) && Number.isFinite(limitInMegabytes());

/** Runs this command again with the flag, and ends as that does. */
export async function relaunch(): Promise<void> {
  shareAddressSpace(1);
  const words = [NO_GUARD_PAGES, ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn(process.execPath, words, { stdio: ["inherit", "inherit", "inherit", "ipc"] });
  // A terminal sends Ctrl-C to both, and a second one would cut the tidying up short.
  const passOn = (signal: NodeJS.Signals) => (signal === "SIGINT" && process.stderr.isTTY) || child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  const [status, signal] = await once(child, "exit");
  for (const each of STOP_SIGNALS) process.off(each, passOn);
  if (signal) endBySignal(signal);
  process.exitCode = status ?? 1;
}

/** In the command that was launched again: ends with its parent, which may be killed with no chance to say so. */
export function followParent(): void {
  if (!process.channel || !process.execArgv.includes(NO_GUARD_PAGES)) return;
  process.once("disconnect", () => process.kill(process.pid, "SIGTERM"));
  process.channel.unref();
}
