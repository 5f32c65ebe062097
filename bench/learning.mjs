// What one step of one living agent costs in the learning environment, resets included, in baselines: a baseline is one
// tank's tick in the melee that is written in JavaScript, timed beside each row. It fails if a row is over its limit.
//   node bench/learning.mjs [--rounds 3] [--threads 2]
import { parseArgs } from "node:util";
import { createEnvironment, tasks } from "enfilade";
import { baseline, median } from "./timing.mjs";

const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({ options: { rounds: text("3"), threads: text("2") } });
const [rounds, threads] = [values.rounds, values.threads].map(Number);

/** Agents in all battles together. */
const ROWS = 4096;
const STEPS = 300;

/** Self-play with the default observations and actions, at one tick a step. */
function duelOf(count) {
  const team = (name, left, heading) => ({
    name,
    groups: [{ count, area: [left, 15, 30, 50], heading, behavior: "policy" }],
  });
  const teams = [team("red", 10, 0), team("blue", 60, 180)];
  return [
    { tickRate: 10, map: { size: [100, 80] }, types: { default: { health: 100 } }, teams, end: { ticks: STEPS } },
    { every: 1 },
  ];
}

async function nanosPerStep([source, options], threads) {
  const { agents } = await createEnvironment(source, options);
  const environment = await createEnvironment(source, {
    ...options,
    threads,
    battles: Math.ceil(ROWS / agents.length),
  });
  const length = environment.battles * agents.length * environment.actionNames.length;
  const actions = Float32Array.from({ length }, (_, index) => Math.sin(index * index));
  let step = await environment.reset(1);
  let [milliseconds, living] = [0, 0];
  for (let turn = -30; turn < STEPS; turn++) {
    if (turn === 0) [milliseconds, living] = [0, 0];
    for (const active of step.active) living += active;
    const start = performance.now();
    step = await environment.step(actions);
    milliseconds += performance.now() - start;
  }
  environment.dispose();
  return (1e6 * milliseconds) / living;
}

async function report(what, unit, limit, measure) {
  const pairs = [];
  for (let round = 0; round < (limit ? rounds : 1); round++) pairs.push(await measure());
  const ratio = median(pairs.map(([own, other]) => own / other));
  const perSecond = (1000 / median(pairs.map(([own]) => own))).toFixed(2);
  const verdict = limit ? `, ${ratio <= limit ? "within" : "OVER"} the limit of ${limit}` : "";
  console.log(`${what}: ${perSecond} million steps a second, ${ratio.toFixed(2)} ${unit}${verdict}`);
  if (ratio > limit) process.exitCode = 1;
}

const inBaselines = (work) => async () => [await nanosPerStep(work, 1), await baseline()];

await report("32 against 32", "baselines", 1, inBaselines(duelOf(32)));
await report("5 against 5", "baselines", 2, inBaselines(duelOf(5)));
await report(`32 against 32 on ${threads} threads`, "of one thread's time", 1.14 / threads, async () => [
  await nanosPerStep(duelOf(32), threads),
  await nanosPerStep(duelOf(32), 1),
]);
for (const { name } of tasks) await report(name, "baselines", undefined, inBaselines([name, {}]));
