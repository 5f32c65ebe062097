/** The files of one `enfilade train`. They are written together, so that none is ever of another run or moment. */
import { existsSync, readFileSync, rmSync } from "node:fs";
import type { Network } from "../engine/networks/api.js";
import { readNetwork, writeNetwork } from "../engine/networks/file.js";
import { type Lock, takeLock } from "../experiments/sweep/lock.js";
import { curveCsv, curvePage } from "../learning/training/curve.js";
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

export class TrainingFiles {
  /** The checkpoint that waits for the next `save`. A command that is refused or fails early so leaves nothing. */
  pending: Uint8Array | undefined;
  /** Of this run's network on the disk. After Ctrl-C, that is ahead of the checkpoint. */
  #stepsSaved = 0;

  private constructor(
    readonly paths: { network: string; csv: string; page: string; checkpoint: string },
    private readonly title: string,
    private readonly lock: Lock,
  ) {}

  static async claim(out: string, source: string, inputs: string[], force: boolean): Promise<TrainingFiles> {
    const stem = out.replace(/\.safetensors$/, "");
    const paths = {
      network: out,
      csv: `${stem}.curve.csv`,
      page: `${stem}.curve.html`,
      checkpoint: `${stem}.checkpoint`,
    };
    const targets = Object.values(paths).map((path) => ({ path, isStream: false }));
    checkTargets(targets, [source, ...inputs], true);
    const lock = await takeLock(`${stem}.lock`, "training");
    try {
      // The files beside a checkpoint are its run's own.
      checkTargets(targets, [], force || existsSync(paths.checkpoint));
    } catch (error) {
      lock.release();
      throw error;
    }
    return new TrainingFiles(paths, source, lock);
  }

  /** The checkpoint on the disk has turned out to be this run's, and so the network is too. */
  noteResumed(): void {
    this.#stepsSaved = stepsOfFile(this.paths.network);
  }

  /** Gives the steps of the network that is then on the disk. */
  save(moment: Moment): number {
    const write = (path: string, bytes: Uint8Array) => {
      this.lock.confirm();
      writeWhole(path, bytes, true);
    };
    if (this.pending) write(this.paths.checkpoint, this.pending);
    this.pending = undefined;
    if (moment.steps >= this.#stepsSaved || moment.isFinished) {
      write(this.paths.network, writeNetwork(moment.network));
      write(this.paths.csv, Buffer.from(curveCsv(moment.curve)));
      write(this.paths.page, Buffer.from(curvePage(moment, this.title)));
      this.#stepsSaved = moment.steps;
    }
    return this.#stepsSaved;
  }

  finish(): void {
    rmSync(this.paths.checkpoint, { force: true });
  }

  release(): void {
    this.lock.release();
  }
}
