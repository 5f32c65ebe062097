/** Lets one thread see that a policy on another has hung. The two share a few words of memory. */
import type { Policy } from "../engine/policies/api.js";

const [CALLS, RUNNING, TICK, WORDS] = [0, 1, 2, 3];
const LOOK_MILLISECONDS = 100;

/** In place of a tick, while a policy's module is being run. */
const LOADING = -1;

export function createPulse(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * WORDS));
}

function during<Result>(pulse: Int32Array, number: number, tick: number, work: () => Result): Result {
  Atomics.add(pulse, CALLS, 1);
  Atomics.store(pulse, TICK, tick);
  Atomics.store(pulse, RUNNING, number + 1);
  try {
    return work();
  } finally {
    Atomics.store(pulse, RUNNING, 0);
  }
}

/** Runs `compile`, and gives its policy, with both showing on the pulse as the policy with that number. */
export async function withPulse(pulse: Int32Array, number: number, compile: () => Promise<Policy>): Promise<Policy> {
  const policy = await during(pulse, number, LOADING, compile);
  return { ...policy, decide: (decision) => during(pulse, number, decision.tick, () => policy.decide(decision)) };
}

/** Calls `onHang` once, when one call of a policy has lasted that long. Gives the function that ends the watch. */
export function watchPulse(
  pulse: Int32Array,
  names: readonly string[],
  seconds: number,
  onHang: (error: Error) => void,
): () => void {
  let calls = 0;
  // Looks are counted and not timed, so that a machine that has slept does not pass for a hang.
  let looks = 0;
  const timer = setInterval(() => {
    const name = names[Atomics.load(pulse, RUNNING) - 1];
    looks = name !== undefined && calls === Atomics.load(pulse, CALLS) ? looks + 1 : 0;
    calls = Atomics.load(pulse, CALLS);
    if (looks * LOOK_MILLISECONDS < 1000 * seconds) return;
    clearInterval(timer);
    const tick = Atomics.load(pulse, TICK);
    const when = tick === LOADING ? "while loading" : `at tick ${tick}`;
    onHang(new Error(`The policy ${JSON.stringify(name)} failed ${when}: it gave no answer in ${seconds} s`));
  }, LOOK_MILLISECONDS);
  return () => clearInterval(timer);
}
