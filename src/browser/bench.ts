import { proxy, wrap } from "comlink";
import type { BenchOptions, BenchReport } from "../lab/index.js";
import { carryErrors } from "./errors.js";
import type { WorkerSide } from "./worker.js";
import BattleWorker from "./worker.js?worker&inline";

export interface WorkerBenchOptions extends BenchOptions {
  signal?: AbortSignal;
}

/** Runs the library's benchmark suite in a worker, where it may use threads and leaves the page free. */
export function runBench({ onProgress = () => {}, signal, ...options }: WorkerBenchOptions = {}): Promise<BenchReport> {
  carryErrors();
  const worker: Worker = new BattleWorker({ name: "enfilade bench" });
  return new Promise<BenchReport>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(new Error(`The benchmark has stopped: ${event.message || "its worker could not start"}`));
    });
    wrap<WorkerSide>(worker).bench(options, proxy(onProgress)).then(resolve, reject);
  }).finally(() => worker.terminate());
}
