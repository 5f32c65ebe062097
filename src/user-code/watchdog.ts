/**
 * Lets one thread see that the user's code has hung on another. The thread that runs the code announces each call on a
 * heartbeat, and a watchdog on the other looks at that heartbeat ten times a second.
 */
import { isNetwork, type Network } from "../engine/networks/api.js";
import type { Policy } from "../engine/policies/api.js";
import { passOrigin } from "./origins.js";

export interface Call {
  /** Whose code it is. */
  name: string;
  /** Null while the code is being loaded. */
  tick: number | null;
}

/** Says that a call begins, or with null that it has ended. */
export type Announce = (call: Call | null) => void;

export interface Heartbeat {
  announce: Announce;
  /** The count of announcements so far, and the last of them. */
  latest(): { beats: number; call: Call | null };
}

const LOOK_MILLISECONDS = 100;
const [BEATS, NAME, TICK, WORDS] = [0, 1, 2, 3];
const LOADING = -1;

export const heartbeatMemory = () => new Int32Array(new SharedArrayBuffer(4 * WORDS));

/** Both threads make one on the same memory, and with the same names. */
export function sharedHeartbeat(memory: Int32Array, names: readonly string[]): Heartbeat {
  return {
    announce(call) {
      Atomics.store(memory, TICK, call?.tick ?? LOADING);
      Atomics.store(memory, NAME, call ? names.indexOf(call.name) + 1 : 0);
      Atomics.add(memory, BEATS, 1);
    },
    latest() {
      const name = names[Atomics.load(memory, NAME) - 1];
      const tick = Atomics.load(memory, TICK);
      const call = name === undefined ? null : { name, tick: tick === LOADING ? null : tick };
      return { beats: Atomics.load(memory, BEATS), call };
    },
  };
}

/** For a page, which may have no shared memory: its worker posts each call, and the page announces it here. */
export function relayedHeartbeat(): Heartbeat {
  let latest: ReturnType<Heartbeat["latest"]> = { beats: 0, call: null };
  return {
    announce(call) {
      latest = { beats: latest.beats + 1, call };
    },
    latest: () => latest,
  };
}

/** Calls `onHang` once, when one call has lasted for the seconds that it is allowed. Gives the function that stops it. */
export function startWatchdog(
  heartbeat: Heartbeat,
  secondsFor: (call: Call) => number,
  onHang: (call: Call, seconds: number) => void,
): () => void {
  // Looks are counted and not timed, so that a machine that has slept does not pass for a hang.
  let [lastBeats, quietLooks] = [0, 0];
  const timer = setInterval(() => {
    const { beats, call } = heartbeat.latest();
    [lastBeats, quietLooks] = [beats, beats === lastBeats ? quietLooks + 1 : 0];
    if (!call || quietLooks * LOOK_MILLISECONDS < 1000 * secondsFor(call)) return;
    clearInterval(timer);
    onHang(call, secondsFor(call));
  }, LOOK_MILLISECONDS);
  return () => clearInterval(timer);
}

/** Gives the function that does some work of the code of that name, and announces it. */
export function announcing(name: string, announce: Announce) {
  return <Result>(tick: number | null, work: () => Result): Result => {
    announce({ name, tick });
    try {
      return work();
    } finally {
      announce(null);
    }
  };
}

/** Runs `compile` and gives its policy, announcing both the loading and each decision. */
export async function watchedPolicy(
  name: string,
  compile: () => Promise<Policy | Network>,
  announce: Announce,
): Promise<Policy | Network> {
  const during = announcing(name, announce);
  const policy = await during(null, compile);
  if (isNetwork(policy)) return policy;
  const decide: Policy["decide"] = (decision) => during(decision.tick, () => policy.decide(decision));
  return { ...policy, decide: passOrigin(policy.decide, decide) };
}

export function hungPolicyMessage({ name, tick }: Call, seconds: number, kind = "policy"): string {
  const when = tick === null ? "while loading" : `at tick ${tick}`;
  return `The ${kind} ${JSON.stringify(name)} failed ${when}: it gave no answer in ${seconds} s`;
}
