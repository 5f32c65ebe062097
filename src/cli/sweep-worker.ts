/** A thread of `enfilade sweep`, `tournament` or `study`. It is built on its own, as dist/sweep-worker.js. */
import { parentPort, workerData } from "node:worker_threads";
import { type Beat, type Brief, fight, inspectCode } from "../experiments/sweep/fight.js";
import { InputError, messageOf } from "../input/index.js";
import { type Announce, sharedHeartbeat } from "../user-code/watchdog.js";
import { inspectStudy, trainRun } from "./study-run.js";
import type { Answer, Job, WorkerData } from "./sweep-thread.js";
import { logStraightToStandardError } from "./worker-log.js";

const { heartbeat, names } = workerData as WorkerData;
const { announce } = sharedHeartbeat(heartbeat, names);
const beat: Beat = (tick, policy = -1) => announce({ name: (names[policy + 1] ?? names[0]) as string, tick });

logStraightToStandardError();
Object.assign(process.stdout, { write: process.stderr.write });
// What the user's code throws from a timer or a promise comes after its run. Ending the worker would fail the next one.
process.on("uncaughtException", (error) => console.error(error));

let brief: Brief;

/** Of a training, only the calls of the user's code are watched. */
const watch: Announce = (call) => (call ? beat(call.tick ?? 0) : announce(null));

function work(job: Job): Promise<unknown> {
  if (!brief.design.training) return "run" in job ? fight(brief, job.run, beat) : inspectCode(brief, job.inspect, beat);
  watch(null);
  return "run" in job ? trainRun(brief, job.run, job.folder, watch) : inspectStudy(brief, job.inspect, watch);
}

async function answer(job: Job): Promise<Answer<unknown>> {
  beat(0);
  brief = job.brief ?? brief;
  try {
    return { value: await work(job) };
  } catch (error) {
    return { error: messageOf(error), problems: error instanceof InputError ? error.problems : undefined };
  }
}

parentPort?.on("message", async (job: Job) => parentPort?.postMessage(await answer(job)));
