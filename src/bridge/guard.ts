/**
 * A thread that ends the process when the main one cannot. That one sees the client go only when it next reads, which a
 * long step puts off and a policy that hangs prevents.
 */
import { workerData } from "node:worker_threads";
import { hungPolicyMessage, sharedHeartbeat, startWatchdog } from "../user-code/watchdog.js";
import { writeFrame } from "./frames.js";

export interface Guarded {
  /** The client's process id. */
  client: number;
  heartbeat: Int32Array;
  policies: string[];
  /** What a policy may take over one decision. */
  seconds: number;
}

const LOOK_MILLISECONDS = 200;

const { client, heartbeat, policies, seconds } = workerData as Guarded;
const endProcess = () => process.kill(process.pid, "SIGKILL");

/** Elsewhere an orphan gets a new parent, at once, while the old one may linger as a zombie. */
function isOrphan(): boolean {
  if (process.platform !== "win32") return process.ppid !== client;
  try {
    return !process.kill(client, 0);
  } catch {
    return true;
  }
}

// The wait lets an idle main thread end by itself, and finish its recordings.
setInterval(() => isOrphan() && setTimeout(endProcess, 2 * LOOK_MILLISECONDS), LOOK_MILLISECONDS);

startWatchdog(
  sharedHeartbeat(heartbeat, policies),
  () => seconds,
  (call) => {
    try {
      writeFrame({ message: { error: "PolicyError", text: hungPolicyMessage(call, seconds), isFatal: true } });
    } finally {
      endProcess();
    }
  },
);
