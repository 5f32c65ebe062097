/** One worker of a sweep, which is ended and replaced when the user's code hangs or crashes it. */
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { range } from "d3-array";
import { resourceLimits } from "../engine/threads/platform.js";
import { runAt } from "../experiments/sweep/experiment.js";
import type { Brief } from "../experiments/sweep/fight.js";
import type { Sample } from "../experiments/sweep/prepare.js";
import { failureOf, type Result } from "../experiments/sweep/rows.js";
import { settingOf } from "../experiments/sweep/setting.js";
import { InputError, messageOf, type Problem } from "../input/index.js";
import { type Call, type Heartbeat, heartbeatMemory, sharedHeartbeat, startWatchdog } from "../user-code/watchdog.js";

/** A worker keeps its brief until it is sent another. */
export type Job = ({ run: number; folder: string } | { inspect: Sample[] }) & { brief?: Brief };
export type Answer<Value> = { value: Value } | { error: string; problems?: Problem[] };

export interface WorkerData {
  heartbeat: Int32Array;
  /** What the worker announces its work as: the run as a whole, and then each policy by its place in the setting. */
  names: string[];
}

const RUN = "run";
/** The work of any policy past these counts as the run's. */
const NAMED_POLICIES = 1000;
const names = [RUN, ...range(NAMED_POLICIES).map(String)];

/** However short the timeout is, a new thread on a busy machine gets this long to load. */
const LOADING_SECONDS = 120;

interface Running {
  worker: Worker;
  heartbeat: Heartbeat;
  brief?: Brief;
}

const suspectsIn = ({ sources }: Brief) => [...sources.keys()].join(", ");

/** Says whose fault an error is, if it came while a policy's code was running. */
function blamed(error: string, call: Call | null, { design }: Brief, job: Job): string {
  if (!call || call.name === RUN || !("run" in job)) return error;
  const holder = [...settingOf(design, runAt(design, job.run)).policies.keys()][Number(call.name)] as string;
  return `${failureOf(holder)} at tick ${call.tick}: ${error}`;
}

export class SweepThread {
  #running: Running | undefined;
  #settle: ((answer: Answer<unknown>) => void) | undefined;

  constructor(private readonly timeoutSeconds: number) {}

  /** `folder` is where a run of a study keeps its files. */
  async fight(brief: Brief, run: number, folder: string): Promise<Result> {
    const answer = await this.#ask<Result>(brief, { run, folder });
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
    const workerData: WorkerData = { heartbeat: heartbeatMemory(), names };
    const heartbeat = sharedHeartbeat(workerData.heartbeat, names);
    heartbeat.announce({ name: RUN, tick: null });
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
    if ("value" in answer) return answer as Answer<Value>;
    return { ...answer, error: blamed(answer.error, heartbeat.latest().call, brief, job) };
  }
}
