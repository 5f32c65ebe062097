import { expose, proxy } from "comlink";
import { type BenchOptions, runBench } from "../lab/bench/suite.js";
import { carryErrors } from "./errors.js";
import { buffersOf } from "./messages.js";
import { Runner } from "./runner.js";

/** One script does both jobs, so that the kernel is embedded once. */
const stopping = new AbortController();
let benchmark: Promise<unknown> | undefined;

const side = {
  runner: proxy(new Runner((report) => postMessage(report, { transfer: buffersOf(report) }))),
  bench(options: BenchOptions, onProgress: (share: number, what: string) => void) {
    const report = runBench({ ...options, onProgress, signal: stopping.signal });
    benchmark = report.catch(() => {});
    return report;
  },
  /** Settles once the benchmark has stopped, between two rounds. */
  async stopBench() {
    stopping.abort();
    await benchmark;
  },
};

export type WorkerSide = typeof side;

carryErrors();
expose(side);
