/** Threads, in Node and in browsers. */
import { helperSource } from "../generated/embedded.js";
import type { HelperSetup } from "./signals.js";

export interface Helper {
  ready: Promise<unknown>;
  stop(): void;
}

const node = globalThis.process?.getBuiltinModule as typeof process.getBuiltinModule | undefined;

/** For every worker in Node. V8 would reserve 512 MB of address space in each for compiled JavaScript. */
export const resourceLimits = { codeRangeSizeMb: 64 };

/** Why this thread cannot lead others, or null if it can. */
export function whyNoThreads(): string | null {
  if (node) return null;
  if (!("WorkerGlobalScope" in globalThis))
    return "a page's main thread may not wait for others; run the battle in a worker";
  if (!crossOriginIsolated) {
    return 'the page is not cross-origin isolated; serve it with "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"';
  }
  // WebKitGTK isolates a page, and still shares no memory.
  return "SharedArrayBuffer" in globalThis ? null : "this browser has no SharedArrayBuffer";
}

export function coreCount(): number {
  return node ? node("node:os").availableParallelism() : navigator.hardwareConcurrency;
}

export const failedToStart = (reason: string) => new Error(`A helper thread could not start: ${reason}`);

/** `onDeath` is called if the thread ends or throws, whether or not it had become ready. */
export function startHelper(setup: HelperSetup, onDeath: () => void): Helper {
  if (node) {
    const worker = new (node("node:worker_threads").Worker)(helperSource, { eval: true, execArgv: [], resourceLimits });
    const ready = new Promise((resolve, reject) => {
      worker.once("message", resolve);
      worker.once("error", ({ message }) => reject(failedToStart(message)));
      worker.once("exit", () => reject(failedToStart("it ended")));
    });
    worker.once("exit", onDeath).postMessage(setup);
    // A forgotten battle must not keep the process alive.
    return { ready: ready.then(() => worker.unref()), stop: () => void worker.terminate() };
  }
  const url = URL.createObjectURL(new Blob([helperSource], { type: "text/javascript" }));
  const worker = new Worker(url);
  const ready = new Promise((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = (event) => {
      // Or it would also be reported as uncaught, in every thread above this one.
      event.preventDefault();
      reject(failedToStart(event.message || "its script did not load"));
      onDeath();
    };
  });
  worker.postMessage(setup);
  return { ready: ready.finally(() => URL.revokeObjectURL(url)), stop: () => worker.terminate() };
}
