/** Which of the teacher's tactics a training copies at first, and for how long. */
import { maxIndex } from "d3-array";
import { Environment } from "../environment/environment.js";
import type { Plan } from "../environment/plan.js";
import { captureRewards } from "../environment/tasks.js";
import type { EnvironmentOptions } from "../environment/types.js";
import type { Settings } from "./settings.js";

/** For each tactic: at most so many episodes, of so many agents together, for so many steps. */
const TRIAL = { battles: 12, agents: 200, steps: 1500 };
const DEEP_TRIAL_STEPS = 500;

const FOR_FLAGS = ["fight", "rush", "sneak"] as const;

/** Training's battles have larger seeds, and scores smaller ones. */
const FIRST_TRIAL_SEED = 2 ** 29;

async function winsOf(plan: Plan, steps = TRIAL.steps): Promise<number> {
  const environment = new Environment(plan);
  try {
    let step = await environment.reset(FIRST_TRIAL_SEED);
    for (let turn = 0; turn < steps && step.done.includes(0); turn++) step = await environment.step(step.advice);
    const team = environment.teams[plan.agents[0]?.team ?? 0];
    return step.outcomes.filter((outcome) => outcome?.winner === team).length;
  } finally {
    environment.dispose();
  }
}

/**
 * Where a flag can be taken, the teacher plays some episodes by each tactic. If making for the flag wins more than
 * fighting, damage earns nothing either, or the agents would learn to fight after all. `given` come first.
 */
export async function withTeacher(plan: Plan, given: EnvironmentOptions): Promise<EnvironmentOptions> {
  const { agents, setup } = plan;
  const [first] = agents;
  const hasFlagToTake = setup.end.capture && setup.teams.some(({ flag }, team) => flag && team !== first?.team);
  if (given.advice || !hasFlagToTake || first?.id === -1) return { ...given, advice: given.advice ?? "fight" };
  const battles = Math.min(TRIAL.battles, Math.ceil(TRIAL.agents / agents.length));
  const wins: number[] = [];
  for (const advice of FOR_FLAGS) {
    if (!wins.includes(battles)) wins.push(await winsOf({ ...plan, advice, battles, autoreset: false }));
  }
  const advice = FOR_FLAGS[maxIndex(wins)];
  return { ...given, advice, ...(advice !== "fight" && { rewards: { ...captureRewards, ...given.rewards } }) };
}

/**
 * A deep army has no room to dodge, and loses by the tactic that wins in a small copy. It does better by giving ground,
 * which keeps all but the enemy's front out of range. Whether that is so takes one episode of each.
 */
export async function mustRetreat(plan: Plan): Promise<boolean> {
  const wins = (advice: Plan["advice"]) => winsOf({ ...plan, advice, battles: 1, autoreset: false }, DEEP_TRIAL_STEPS);
  return (await wins("fight")) === 0 && (await wins("retreat")) > 0;
}

/** At first the advice outweighs all else, and in the last third of the imitation it hardly counts. */
export function adviceWeightAt(steps: number, { imitation = 0 }: Settings): number {
  const left = steps < imitation ? 1 - steps / imitation : 0;
  return 8 * left * left * left;
}

/**
 * Advice has far less noise than rewards, so it takes more and longer steps of Adam. With mixed arms, where the teacher
 * wins 95%, that took the copy from 13% to 81% after 200,000 steps.
 */
export function paceAt(steps: number, settings: Settings): Settings {
  if (adviceWeightAt(steps, settings) < 0.5) return settings;
  return { ...settings, minibatch: settings.minibatch / 4, learningRate: 2 * settings.learningRate };
}
