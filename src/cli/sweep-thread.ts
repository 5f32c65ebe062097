/** One worker of a sweep, which is ended and replaced when the user's code hangs or crashes it. */
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { resourceLimits } from "../engine/threads/platform.js";
import type { Brief } from "../experiments/sweep/fight.js";
import type { Sample } from "../experiments/sweep/prepare.js";
import type { Fought, Result } from "../experiments/sweep/rows.js";
import { InputError, messageOf, type Problem } from "../input/index.js";
import { type Call, type Heartbeat, heartbeatMemory, sharedHeartbeat, startWatchdog } from "../user-code/watchdog.js";

/** A worker keeps its brief until it is sent another. */
export type Job = ({ run: number } | { inspect: Sample[] }) & { brief?: Brief };
export type Answer<Value> = { value: Value } | { error: string; problems?: Problem[] };

export interface WorkerData {
  heartbeat: Int32Array;
  /** What the worker announces its work as. A whole run is watched, and not each call of the user's code. */
  name: string;
}

/** However short the timeout is, a new thread on a busy machine gets this long to load. */
const LOADING_SECONDS = 120;

interface Running {
  worker: Worker;
  heartbeat: Heartbeat;
  brief?: Brief;
}

const suspectsIn = ({ sources }: Brief) => [...sources.keys()].join(", ");

export class SweepThread {
  #running: Running | undefined;
  #settle: ((answer: Answer<unknown>) => void) | undefined;

  constructor(private readonly timeoutSeconds: number) {}

  async fight(brief: Brief, run: number): Promise<Result> {
    const answer = await this.#ask<Fought>(brief, { run });
    if ("value" in answer) return answer.value;
    return { error: answer.error };
  }

  /** Gives the names of the user's own columns. */
  async inspect(brief: Brief, samples: Sample[]): Promise<string[]> {
    const answer = await this.#ask<string[]>(brief, { inspect: samples });
    if ("value" in answer) return answer.value;
    const place = suspectsIn(brief);
    throw new InputError(answer.problems ?? [{ place, path: [], message: `while loading, ${answer.error}` }]);
  }

  /** Ends the worker. A job under way is answered with `error`, and the next job gets a new worker. */
  stop(error = "the sweep was stopped"): void {
    const running = this.#running;
    this.#running = undefined;
    void running?.worker.terminate();
    this.#settle?.({ error });
  }

  #start(): Running {
    const name = "run";
    const workerData: WorkerData = { heartbeat: heartbeatMemory(), name };
    const heartbeat = sharedHeartbeat(workerData.heartbeat, [name]);
    heartbeat.announce({ name, tick: null });
    const worker = new Worker(join(dirname(fileURLToPath(import.meta.url)), "sweep-worker.js"), {
      workerData,
      resourceLimits,
    });
    const isCurrent = () => this.#running?.worker === worker;
    worker.on("message", (answer) => isCurrent() && this.#settle?.(answer));
    worker.on("error", (error) => isCurrent() && this.stop(`its worker failed: ${messageOf(error)}`));
    worker.on("exit", (code) => isCurrent() && this.stop(`its worker exited with status ${code}`));
    return { worker, heartbeat };
  }

  async #ask<Value>(brief: Brief, job: Job): Promise<Answer<Value>> {
    this.#running ??= this.#start();
    const { worker, heartbeat, brief: known } = this.#running;
    this.#running.brief = brief;
    const secondsFor = ({ tick }: Call) => Math.max(this.timeoutSeconds, tick === null ? LOADING_SECONDS : 0);
    const endWatch = startWatchdog(heartbeat, secondsFor, ({ tick }, seconds) => {
      const suspects = suspectsIn(brief);
      const stall = `it hung for ${seconds} s soon after tick ${tick ?? 0}`;
      this.stop(`${stall}; ${suspects ? `check ${suspects}, or ` : ""}raise --timeout`);
    });
    const answer = await new Promise<Answer<unknown>>((settle) => {
      this.#settle = settle;
      worker.postMessage(brief === known ? job : { ...job, brief });
    });
    endWatch();
    this.#settle = undefined;
    return answer as Answer<Value>;
  }
}
