import { createEnvironment } from "enfilade";
import { onTestFinished } from "vitest";
import { seededRandom } from "./random.js";

/** An environment that is disposed when the test ends. */
export async function open(source, options) {
  const environment = await createEnvironment(source, options);
  onTestFinished(() => environment.dispose());
  return environment;
}

/** Gives a function that draws a step's actions. */
export function randomPlayer({ battles, agents, actionNames, actionCount }, seed = 1) {
  const random = seededRandom(seed);
  const draw = () => (actionCount > 0 ? Math.floor(actionCount * random()) : 2 * random() - 1);
  return () => Float32Array.from({ length: battles * agents.length * actionNames.length }, draw);
}

/** Repeats the same actions to the end of the first battle's episode, and sums each agent's rewards and tallies. */
export async function playOut(environment, actions) {
  const sums = {};
  for (let step = await environment.reset(1); ; ) {
    step = await environment.step(actions);
    for (const [name, values] of Object.entries({ rewards: step.rewards, ...step.tallies })) {
      sums[name] = Array.from(values, (value, row) => Number(((sums[name]?.[row] ?? 0) + value).toFixed(5)));
    }
    if (step.done[0]) return { ...step, sums };
  }
}
