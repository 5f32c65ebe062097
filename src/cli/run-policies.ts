/** A run with policies is the same command again in a worker, which can be ended if one of them hangs. */

import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { isNetwork, type Network } from "../engine/networks/api.js";
import type { Policy } from "../engine/policies/api.js";
import { resourceLimits } from "../engine/threads/platform.js";
import { bundleModule } from "../user-code/bundle.js";
import { compilePolicy } from "../user-code/compile.js";
import {
  type Announce,
  heartbeatMemory,
  hungPolicyMessage,
  sharedHeartbeat,
  startWatchdog,
  watchedPolicy,
} from "../user-code/watchdog.js";
import { clearProgress } from "./progress.js";
import { type Param, paramsOf } from "./run-params.js";
import { deferStopSignals } from "./signals.js";
import { logStraightToStandardError } from "./worker-log.js";

interface Watched {
  heartbeat: Int32Array;
  terminal: { isTTY: boolean; columns: number };
}

export const isWatched = !isMainThread;

export function runWatched(
  names: string[],
  seconds: number,
  writesFiles: boolean,
  describe = hungPolicyMessage,
): Promise<void> {
  const { isTTY, columns } = process.stderr;
  const watched: Watched = { heartbeat: heartbeatMemory(), terminal: { isTTY, columns } };
  const worker = new Worker(new URL(import.meta.url), {
    argv: process.argv.slice(2),
    workerData: watched,
    resourceLimits,
  });
  // Only the main thread hears signals. The worker hears this message between strides.
  if (writesFiles) {
    deferStopSignals(async () => {
      worker.postMessage("stop");
      await once(worker, "exit");
      clearProgress();
    });
  }
  return new Promise((resolve, reject) => {
    const endWatch = startWatchdog(
      sharedHeartbeat(watched.heartbeat, names),
      () => seconds,
      (call) => {
        clearProgress();
        reject(new Error(describe(call, seconds)));
        worker.removeAllListeners("exit").terminate();
      },
    );
    worker.on("error", reject).on("exit", (status) => {
      endWatch();
      process.exitCode ??= status;
      resolve();
    });
  });
}

/** In the worker: gives what tells the main thread of each call of the code of those names. */
export function enterWatch(names: string[], onStop: () => void): Announce {
  const watched = workerData as Watched;
  Object.assign(process.stderr, watched.terminal);
  logStraightToStandardError();
  parentPort?.once("message", onStop).unref();
  return sharedHeartbeat(watched.heartbeat, names).announce;
}

/** In the worker: loads the policies so that the main thread can watch them. `unused` names the code not yet called. */
export async function loadWatched(
  files: Record<string, string>,
  params: Param[],
): Promise<{ policies: Record<string, Policy | Network>; unused: Set<string>; inputs: string[] }> {
  const announce = enterWatch(Object.keys(files), () => process.exit());
  const policies: [string, Policy | Network][] = [];
  const inputs: string[] = [];
  const unused = new Set(Object.keys(files));
  for (const [name, file] of Object.entries(files)) {
    const { source, files: read } = await bundleModule(file);
    inputs.push(...read.map(({ address }) => address));
    const policy = await watchedPolicy(name, () => compilePolicy(source, file), announce);
    const values = paramsOf(name, policy, params);
    if (isNetwork(policy)) {
      policies.push([name, policy]);
      unused.delete(name);
      continue;
    }
    const decide: Policy["decide"] = (decision) => {
      unused.delete(name);
      return policy.decide(decision);
    };
    policies.push([name, { ...policy, params: values, decide }]);
  }
  return { policies: Object.fromEntries(policies), unused, inputs };
}
