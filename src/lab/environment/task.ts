/** What all the battles of an environment have in common. */
import * as z from "zod";
import type { Observe, Policy } from "../../engine/policies/api.js";
import { policySchema } from "../../engine/policies/check.js";
import type { Shape } from "../../engine/policies/observer.js";
import { parseWith, refuseAt, resolveScenario, type Scenario } from "../../scenario/index.js";
import type { Setup } from "../../scenario/setup.js";
import { featureNames } from "./features.js";

/** What each thing adds to an agent's reward. */
export interface Rewards {
  /** For each point of health that enemies lose, shared among the team's living agents. Default 0.01. */
  damage?: number;
  /** For each enemy that the team kills, shared in the same way. Default 1. */
  kill?: number;
  /** For each point of health that the agent loses. Default -0.01. */
  hurt?: number;
  /** For its death. Default -1. */
  death?: number;
}

export interface EnvironmentOptions {
  /** How many battles run side by side. Default 1. */
  battles?: number;
  /** As a policy's. Default: four enemies and four friends. */
  observe?: Observe;
  /** Ticks in a step. Default 6. */
  every?: number;
  /** What the actions control; the built-in rules do the rest. Default "all". */
  control?: "all" | "driving" | "gun";
  rewards?: Rewards;
  /** Fixed policies, such as opponents. The tanks of every other policy are the agents. */
  policies?: Record<string, Policy>;
}

export interface Agent {
  /** The tank's id, the same in every battle. */
  readonly id: number;
  readonly team: number;
  readonly policy: string;
}

const optionsSchema = z.strictObject({
  battles: z.int().min(1).max(65_536).default(1),
  observe: policySchema.shape.observe.unwrap().prefault({ enemies: 4, friends: 4 }),
  every: z.int().min(1).default(6),
  control: z.enum(["all", "driving", "gun"]).default("all"),
  rewards: z
    .strictObject({
      damage: z.number().default(0.01),
      kill: z.number().default(1),
      hurt: z.number().default(-0.01),
      death: z.number().default(-1),
    })
    .prefault({}),
  policies: z.record(z.string(), z.custom<Policy>()).default({}),
});

export interface Task extends z.output<typeof optionsSchema> {
  scenario: Scenario;
  setup: Setup;
  observe: Shape;
  agents: Agent[];
  /** By tank id: its place among the agents, or -1. */
  agentOf: Int32Array;
  /** The policies whose tanks are the agents. */
  learners: string[];
  observationNames: string[];
  actionNames: string[];
}

export async function createTask(scenario: Scenario, options: EnvironmentOptions): Promise<Task> {
  const checked = parseWith(optionsSchema, options);
  const { control, observe, policies } = checked;
  const setup = await resolveScenario(scenario);
  const agents: Agent[] = [];
  let tanks = 0;
  for (const { count, team, order } of setup.groups) {
    const { policy } = order;
    if (policy !== undefined && !Object.hasOwn(policies, policy)) {
      for (let id = tanks; id < tanks + count; id++) agents.push({ id, team, policy });
    }
    tanks += count;
  }
  if (agents.length === 0) {
    const message = 'there are no agents: give a group the behavior "policy", and leave its policy out of the options';
    refuseAt(["teams"], message);
  }
  const agentOf = new Int32Array(tanks).fill(-1);
  for (const [agent, { id }] of agents.entries()) agentOf[id] = agent;
  const actionNames = [
    ...(control === "gun" ? [] : ["throttle", "turn"]),
    ...(control === "driving" ? [] : ["aim", "fire"]),
    ...Array.from({ length: observe.radio }, (_, word) => `radio.${word}`),
  ];
  const learners = [...new Set(agents.map(({ policy }) => policy))];
  return {
    ...checked,
    scenario,
    setup,
    agents,
    agentOf,
    learners,
    actionNames,
    observationNames: featureNames(observe),
  };
}
