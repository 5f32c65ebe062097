/** The standard tasks: each is a scenario in tasks/, and the options here. A released version is never edited. */
import * as z from "zod";
import { parseWith, refuseAt, unknownName } from "../../input/index.js";
import { taskScenarios } from "../../scenario/built-in.js";
import { loadScenario, type Scenario } from "../../scenario/index.js";
import type { EnvironmentOptions, Opponent, Rewards } from "./types.js";

/** What a task's other team can do, from the weakest to the strongest; or it is under a policy of its own. */
export const opponents = ["hold", "advance", "tactical", "policy"] as const satisfies Opponent[];

export type { Opponent };

export interface Task {
  readonly name: string;
  readonly description: string;
  /** The name of the agents' policy, under which a trained network is given to a battle. */
  readonly policy: string;
  readonly options: Readonly<EnvironmentOptions>;
}

const rewards: Required<Rewards> = { damage: 0.01, kill: 1, hurt: -0.002, death: -0.2, win: 0.25, teamSpirit: 0.25 };
const around = { enemies: 4, friends: 4, route: true };
const driving = { version: 0, every: 2, control: "driving", rewards } as const;

/** Those of the tasks of version 1, which are also training's defaults: five decisions a second. */
export const tankAgents = {
  observe: { enemies: 4, friends: 4, target: true, missile: true, rays: 8, route: true },
  every: 2,
  tickRate: 10,
  control: "all",
  aim: "enemy",
} as const satisfies EnvironmentOptions;

export const missileAgents = {
  ...tankAgents,
  observe: { enemies: 10, friends: 11, target: true, claims: true },
  control: ["target"],
} as const satisfies EnvironmentOptions;

/** For agents whose aim is the flag. */
export const captureRewards = { ...rewards, damage: 0, kill: 0, hurt: 0, death: -0.1, win: 1 };

const fighting = { ...tankAgents, rewards };

const optionsOf: Record<string, EnvironmentOptions> = {
  "kite-v1": fighting,
  "even-v1": fighting,
  "outnumbered-v1": fighting,
  "streets-v1": fighting,
  "armor-v1": { ...fighting, observe: { ...fighting.observe, headings: true, armor: true } },
  "flag-v1": { ...fighting, observe: { ...fighting.observe, flags: true }, rewards: captureRewards },
  "swarm-v1": { ...missileAgents, rewards },
  "army-v1": fighting,
  // Where a death costs more than running out of time, the tanks of `recall` and `rendezvous` learn to hang back.
  "recall-v1": {
    ...tankAgents,
    observe: { enemies: 4, flags: true },
    control: "driving",
    rewards: { ...captureRewards, death: 0 },
  },
  "signals-v1": { ...fighting, observe: { enemies: 2, friends: 1, radio: 2 }, control: "driving" },
  "rendezvous-v1": {
    ...fighting,
    observe: { enemies: 3, friends: 3, target: true, route: true },
    rewards: { ...rewards, hurt: 0, death: 0, win: 2 },
  },
  "kite-v0": { ...driving, observe: around },
  "even-v0": { ...driving, observe: { ...around, missile: true } },
  "outnumbered-v0": { ...driving, observe: around },
  "streets-v0": { ...driving, observe: { ...around, missile: true, rays: 8 } },
  "armor-v0": { ...driving, observe: { ...around, headings: true, armor: true } },
  "flag-v0": { ...driving, observe: { enemies: 4, rays: 8, route: true } },
  "swarm-v0": { ...driving, control: ["target"], observe: { enemies: 10, friends: 11, target: true, claims: true } },
  "army-v0": { ...driving, observe: { ...around, missile: true } },
};

export const tasks: readonly Task[] = Object.entries(optionsOf).map(([name, options]) => ({
  name,
  description: taskScenarios[name] as string,
  policy: name.startsWith("swarm") ? "swarm" : "red",
  options: structuredClone(options),
}));

const opponentSchema = z.enum(opponents).optional();

function against(scenario: Scenario, behavior: Opponent): Scenario {
  const [ours, ...theirs] = scenario.teams;
  const others = theirs.map((team) => ({ ...team, groups: team.groups?.map((group) => ({ ...group, behavior })) }));
  return { ...scenario, teams: [ours, ...others] as Scenario["teams"] };
}

/** For the options of an environment that is no task. */
export function refuseOpponent(given: EnvironmentOptions | undefined): void {
  if (given?.opponent === undefined) return;
  refuseAt(["opponent"], "only a task has one; in a scenario, give the other team's groups their behavior");
}

/** What `createEnvironment` makes of a task's name: its scenario, and its own options under those that are given. */
export async function loadTask(
  name: string,
  { opponent, ...given }: EnvironmentOptions = {},
): Promise<{ scenario: Scenario; options: EnvironmentOptions }> {
  if (!Object.hasOwn(optionsOf, name)) refuseAt([], unknownName("task", name, Object.keys(optionsOf)));
  const own = structuredClone(optionsOf[name]);
  const behavior = parseWith(opponentSchema, opponent, ["opponent"]);
  const scenario = await loadScenario(name);
  const defined = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const merged = typeof given.rewards === "object" ? { rewards: { ...own?.rewards, ...given.rewards } } : {};
  return { scenario: behavior ? against(scenario, behavior) : scenario, options: { ...own, ...defined, ...merged } };
}
