import { proxy, wrap } from "comlink";
import type { BenchOptions, BenchReport } from "../lab/index.js";
import { carryErrors } from "./errors.js";
import { retire } from "./retire.js";
import type { WorkerSide } from "./worker.js";
import BattleWorker from "./worker.js?worker&inline";

/** Runs the library's benchmark suite in a worker, where it may use threads and leaves the page free. */
export function runBench({ onProgress = () => {}, signal, ...options }: BenchOptions = {}): Promise<BenchReport> {
  carryErrors();
  const worker: Worker = new BattleWorker({ name: "enfilade bench" });
  const side = wrap<WorkerSide>(worker);
  const quit = () => retire(worker, side.stopBench());
  return new Promise<BenchReport>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(new Error(`The benchmark has stopped: ${event.message || "its worker could not start"}`));
    });
    side.bench(options, proxy(onProgress)).then(resolve, reject);
  }).finally(quit);
}
