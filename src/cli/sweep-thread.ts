/** One worker of a sweep, which is ended and replaced when the user's code hangs or crashes it. */
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import type { Brief } from "../lab/sweep/fight.js";
import type { Sample } from "../lab/sweep/prepare.js";
import type { Fought, Result } from "../lab/sweep/rows.js";
import { InputError, messageOf, type Problem } from "../scenario/index.js";

export type Job = { run: number } | { inspect: Sample[] };
export type Answer<Value> = { value: Value } | { error: string; problems?: Problem[] };

export interface WorkerData {
  brief: Brief;
  /** In shared memory, since a thread that is stuck sends no messages. */
  pulse: { beats: Int32Array; tick: Int32Array };
}

const LOOK_MILLISECONDS = 100;
/** However short the timeout is, a new thread on a busy machine gets this long to load. */
const LOADING_SECONDS = 120;

const sharedNumber = () => new Int32Array(new SharedArrayBuffer(4));

export class SweepThread {
  #running: { worker: Worker; pulse: WorkerData["pulse"] } | undefined;
  #settle: ((answer: Answer<unknown>) => void) | undefined;

  constructor(
    private readonly brief: Brief,
    private readonly timeoutSeconds: number,
  ) {}

  async fight(run: number): Promise<Result> {
    const answer = await this.#ask<Fought>({ run });
    if ("value" in answer) return answer.value;
    return { error: answer.error };
  }

  /** Gives the names of the user's own columns. */
  async inspect(samples: Sample[]): Promise<string[]> {
    const answer = await this.#ask<string[]>({ inspect: samples });
    if ("value" in answer) return answer.value;
    const place = [...this.brief.sources.keys()].join(", ");
    throw new InputError(answer.problems ?? [{ place, path: [], message: `while loading, ${answer.error}` }]);
  }

  /** Ends the worker. A job under way is answered with `error`, and the next job gets a new worker. */
  stop(error = "the sweep was stopped"): void {
    const running = this.#running;
    this.#running = undefined;
    void running?.worker.terminate();
    this.#settle?.({ error });
  }

  #start(): { worker: Worker; pulse: WorkerData["pulse"] } {
    const workerData: WorkerData = { brief: this.brief, pulse: { beats: sharedNumber(), tick: sharedNumber() } };
    const worker = new Worker(join(dirname(fileURLToPath(import.meta.url)), "sweep-worker.js"), { workerData });
    const isCurrent = () => this.#running?.worker === worker;
    worker.on("message", (answer) => isCurrent() && this.#settle?.(answer));
    worker.on("error", (error) => isCurrent() && this.stop(`its worker failed: ${messageOf(error)}`));
    worker.on("exit", (code) => isCurrent() && this.stop(`its worker exited with status ${code}`));
    return { worker, pulse: workerData.pulse };
  }

  async #ask<Value>(job: Job): Promise<Answer<Value>> {
    this.#running ??= this.#start();
    const { worker, pulse } = this.#running;
    // Looks are counted, not timed, so that a suspended process does not take its workers for hung.
    let [lastBeats, quietLooks] = [0, 0];
    const watchdog = setInterval(() => {
      const beats = Atomics.load(pulse.beats, 0);
      [lastBeats, quietLooks] = [beats, beats === lastBeats ? quietLooks + 1 : 0];
      const seconds = beats === 0 ? Math.max(LOADING_SECONDS, this.timeoutSeconds) : this.timeoutSeconds;
      if (quietLooks * LOOK_MILLISECONDS < 1000 * seconds) return;
      const suspects = [...this.brief.sources.keys()].join(", ");
      const stall = `it hung for ${seconds} s soon after tick ${Atomics.load(pulse.tick, 0)}`;
      this.stop(`${stall}; ${suspects ? `check ${suspects}, or ` : ""}raise --timeout`);
    }, LOOK_MILLISECONDS);
    const answer = await new Promise<Answer<unknown>>((settle) => {
      this.#settle = settle;
      worker.postMessage(job);
    });
    clearInterval(watchdog);
    this.#settle = undefined;
    return answer as Answer<Value>;
  }
}
