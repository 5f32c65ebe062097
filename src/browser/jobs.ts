/** The library's long jobs, each in a worker of its own, where it may use threads and leaves the page free. */
import { proxy, type Remote, wrap } from "comlink";
import type { BenchReport } from "../bench/report.js";
import type { BenchOptions } from "../bench/suite.js";
import type { Network } from "../engine/networks/api.js";
import type { CurvePoint, Training, TrainingProgress, TrainOptions } from "../learning/training/settings.js";
import type { Tryout } from "../learning/training/tryout.js";
import type { Scenario } from "../scenario/index.js";
import { carryErrors } from "./errors.js";
import { retire } from "./retire.js";
import type { WorkerSide } from "./worker.js";
import BattleWorker from "./worker.js?worker&inline";

function inWorker<Result>(what: string, job: (side: Remote<WorkerSide>) => Promise<Result>): Promise<Result> {
  carryErrors();
  const worker: Worker = new BattleWorker({ name: `enfilade ${what}` });
  const side = wrap<WorkerSide>(worker);
  return new Promise<Result>((resolve, reject) => {
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(new Error(`The ${what} has stopped: ${event.message || "its worker could not start"}`));
    });
    job(side).then(resolve, reject);
  }).finally(() => retire(worker, side.stopJob()));
}

export async function runBench({ onProgress = () => {}, signal, ...options }: BenchOptions = {}): Promise<BenchReport> {
  signal?.throwIfAborted();
  const aborted = new Promise<never>((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
  return inWorker("benchmark", (side) => Promise.race([side.bench(options, proxy(onProgress)), aborted]));
}

/** As the library's, but for `onCheckpoint`, and for policies and rewards that are code: neither can cross to a worker. */
export function train(source: string | Scenario, options: Omit<TrainOptions, "onCheckpoint"> = {}): Promise<Training> {
  const { onProgress, onWarning = () => {}, onScoring = () => {}, signal, ...settings } = options;
  const curve: CurvePoint[] = [];
  const report = (progress: Omit<TrainingProgress, "network" | "curve">, network: Network) => {
    curve.push(progress);
    onProgress?.({ ...progress, network: () => network, curve: () => [...curve] });
  };
  return inWorker("training", (side) => {
    const training = side.train(source, settings, proxy(report), proxy(onWarning), proxy(onScoring));
    if (signal?.aborted) side.stopJob();
    signal?.addEventListener("abort", () => side.stopJob());
    return training;
  });
}

/** How a network does as the scenario's agents, in a few seconds' worth of a small copy of it. */
export const tryOut = (scenario: Scenario, network: Network): Promise<Tryout> =>
  inWorker("tryout", (side) => side.tryOut(scenario, network));
