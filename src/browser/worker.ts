import { expose, proxy } from "comlink";
import { type BenchOptions, runBench } from "../lab/bench/suite.js";
import { carryErrors } from "./errors.js";
import { buffersOf } from "./messages.js";
import { Runner } from "./runner.js";

/** One script does both jobs, so that the kernel is embedded once. */
const side = {
  runner: proxy(new Runner((report) => postMessage(report, { transfer: buffersOf(report) }))),
  bench: (options: BenchOptions, onProgress: (share: number, what: string) => void) =>
    runBench({ ...options, onProgress }),
  quit: () => close(),
};

export type WorkerSide = typeof side;

carryErrors();
expose(side);
