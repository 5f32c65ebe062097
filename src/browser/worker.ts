import { expose, proxy } from "comlink";
import { type BenchOptions, runBench } from "../bench/suite.js";
import type { Network } from "../engine/networks/api.js";
import { train } from "../learning/training/ppo.js";
import type { TrainingProgress, TrainOptions } from "../learning/training/settings.js";
import { tryOut } from "../learning/training/tryout.js";
import type { Scenario } from "../scenario/index.js";
import { carryErrors } from "./errors.js";
import { buffersOf, type Wish } from "./messages.js";
import { Runner } from "./runner.js";

/** One script runs battles, benchmarks and training, so that the kernel is embedded once. */
const stopping = new AbortController();
let job: Promise<unknown> | undefined;

function begin<Result>(work: Promise<Result>): Promise<Result> {
  job = work.catch(() => {});
  return work;
}

const side = {
  runner: proxy(
    new Runner((report) =>
      postMessage(report, { transfer: "update" in report ? [...buffersOf(report.update.news)] : [] }),
    ),
  ),
  bench(options: BenchOptions, onProgress: (share: number, what: string) => void) {
    return begin(runBench({ ...options, onProgress, signal: stopping.signal }));
  },
  train(
    source: string | Scenario,
    options: TrainOptions,
    report: (progress: Omit<TrainingProgress, "network" | "curve">, network: Network) => void,
    onWarning: TrainOptions["onWarning"],
    onScoring: TrainOptions["onScoring"],
  ) {
    const onProgress = ({ network, curve: _, ...progress }: TrainingProgress) => report(progress, network());
    return begin(train(source, { ...options, onProgress, onWarning, onScoring, signal: stopping.signal }));
  },
  tryOut,
  /** Settles once the benchmark or training has stopped, between two rounds or batches. */
  async stopJob() {
    stopping.abort();
    await job;
  },
};

export type WorkerSide = typeof side;

carryErrors();
expose(side);
addEventListener("message", ({ data }: MessageEvent<{ wish?: Wish }>) => data.wish && side.runner.wish(data.wish));
