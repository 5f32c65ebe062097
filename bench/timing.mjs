import { runBench } from "enfilade";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds. */
export function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Nanoseconds for one tank's tick in the melee that is written in JavaScript, now. */
export async function baseline() {
  const { results } = await runBench({ workloads: ["melee"], tanks: [20_000], threads: [1], rounds: 1, limit: false });
  return results.find(({ implementation }) => implementation === "script").nanosPerTank;
}
