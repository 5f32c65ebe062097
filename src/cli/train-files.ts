/** A training that is kept in files. They are written together, so that none is ever of another run or moment. */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Network } from "../engine/networks/api.js";
import { readNetwork, writeNetwork } from "../engine/networks/file.js";
import { type Lock, takeLock } from "../experiments/sweep/lock.js";
import { readBytes } from "../input/files.js";
import { InputError, refuseIn } from "../input/index.js";
import type { Source } from "../learning/training/course.js";
import { curveCsv, curvePage } from "../learning/training/curve.js";
import type { Loader } from "../learning/training/loader.js";
import { trainWith } from "../learning/training/ppo.js";
import type { Training, TrainingProgress, TrainOptions } from "../learning/training/settings.js";
import { checkTargets, writeWhole } from "./writing.js";

type Moment = Parameters<typeof curvePage>[0] & { network: Network };

/** A network that cannot be read, or does not say, has nothing to lose. */
function stepsOfFile(path: string): number {
  try {
    return Number(JSON.parse(readNetwork(readFileSync(path)).notes?.training ?? "").steps) || 0;
  } catch {
    return 0;
  }
}

/** Within a long round, the network and its curve are written this often. */
const SAVE_MILLISECONDS = 20_000;

export const NETWORKS = "networks";

/** Where a study keeps a run's network. */
export const networkFileOf = (folder: string, run: number) => join(folder, NETWORKS, `run-${run}.safetensors`);

export class TrainingFiles {
  readonly paths: { network: string; csv: string; page: string; checkpoint: string };
  readonly #stem: string;
  #lock: Lock | undefined;
  /** The checkpoint that waits for the next save. A command that is refused or fails early so leaves nothing. */
  #pending: Uint8Array | undefined;
  /** Of this run's network on the disk. After Ctrl-C, that is ahead of the checkpoint. */
  stepsSaved = 0;

  /** `title` says what is trained on. */
  constructor(
    out: string,
    private readonly title: string,
  ) {
    const stem = out.replace(/\.safetensors$/, "");
    this.#stem = stem;
    this.paths = {
      network: out,
      csv: `${stem}.curve.csv`,
      page: `${stem}.curve.html`,
      checkpoint: `${stem}.checkpoint`,
    };
  }

  /** Refuses files that another training is writing, or that may not be replaced. Call `release` afterwards. */
  async claim(inputs: string[], force: boolean): Promise<void> {
    const targets = Object.values(this.paths).map((path) => ({ path, isStream: false }));
    checkTargets(targets, inputs, true);
    this.#lock = await takeLock(`${this.#stem}.lock`, "training");
    // The files beside a checkpoint are its run's own.
    checkTargets(targets, [], force || existsSync(this.paths.checkpoint));
  }

  /** Carries on from the checkpoint if there is one. With `force`, one of another run is replaced. */
  async train(loader: Loader, source: Source, options: TrainOptions, force: boolean): Promise<Training> {
    const { checkpoint: path } = this.paths;
    if (!existsSync(path)) return this.#train(loader, source, options);
    try {
      return await this.#train(loader, source, { ...options, checkpoint: await readBytes(path, []) });
    } catch (error) {
      const problem = error instanceof InputError && error.problems.find(({ path }) => path[0] === "checkpoint");
      if (!problem) throw error;
      if (force) return this.#train(loader, source, options);
      const further = /damaged|update/.test(problem.message)
        ? ""
        : ", or give it to --from with another --out to train its network further";
      refuseIn(path, `${problem.message}; add --force to start afresh${further}`);
    }
  }

  finish(): void {
    rmSync(this.paths.checkpoint, { force: true });
  }

  release(): void {
    this.#lock?.release();
  }

  async #train(loader: Loader, source: Source, options: TrainOptions): Promise<Training> {
    const warnings: string[] = [];
    let latest: TrainingProgress | undefined;
    let savedAt = performance.now();
    const saveSoFar = ({ steps, curve, network }: TrainingProgress) => {
      this.#save({ steps, curve: curve(), network: network(), warnings, isFinished: false, score: null });
      savedAt = performance.now();
    };
    const training = await trainWith(loader, source, {
      ...options,
      onProgress: (progress) => {
        latest = progress;
        options.onProgress?.(progress);
        if (performance.now() - savedAt > SAVE_MILLISECONDS) saveSoFar(progress);
      },
      onCheckpoint: (bytes) => {
        this.#pending = bytes;
        if (latest) saveSoFar(latest);
        // The checkpoint on the disk has turned out to be this run's, and so the network is too.
        else if (options.checkpoint) this.stepsSaved = stepsOfFile(this.paths.network);
      },
      onWarning: (warning) => {
        warnings.push(warning);
        options.onWarning?.(warning);
      },
    });
    this.#save(training);
    return training;
  }

  #save(moment: Moment): void {
    const write = (path: string, bytes: Uint8Array) => {
      this.#lock?.confirm();
      writeWhole(path, bytes, true);
    };
    if (this.#pending) write(this.paths.checkpoint, this.#pending);
    this.#pending = undefined;
    if (moment.steps < this.stepsSaved && !moment.isFinished) return;
    write(this.paths.network, writeNetwork(moment.network));
    write(this.paths.csv, Buffer.from(curveCsv(moment.curve)));
    write(this.paths.page, Buffer.from(curvePage(moment, this.title)));
    this.stepsSaved = moment.steps;
  }
}
