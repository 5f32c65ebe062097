/** What all the battles of an environment have in common, worked out once. */
import { group } from "d3-array";
import * as z from "zod";
import { tactics } from "../../engine/layout/enums.js";
import type { Network } from "../../engine/networks/api.js";
import { countTanks } from "../../engine/placement.js";
import type { Policy } from "../../engine/policies/api.js";
import { checkSpec, everyAt, type Spec, specFields } from "../../engine/policies/spec.js";
import { type Squad, squadsOf, takesTeam } from "../../engine/policies/squads.js";
import { whyNoThreads } from "../../engine/threads/platform.js";
import { MOST_THREADS } from "../../engine/world.js";
import { grouped, parseWith, refuseAt } from "../../input/index.js";
import type { Scenario } from "../../scenario/index.js";
import { resolveAsWritten } from "../../scenario/resolve/scenario.js";
import type { Setup, Weapon } from "../../scenario/setup.js";
import { type StateShape, stateShapeOf } from "./state.js";
import type { Agent } from "./types.js";

/** Sums of rewards with such weights stay finite. */
const weight = z.number().min(-1e12).max(1e12);

const optionsSchema = z
  .strictObject({
    ...specFields,
    battles: z.int().min(1).max(65_536).default(1),
    threads: z.int().min(1).max(MOST_THREADS).default(1),
    state: z.boolean().default(false),
    advice: z.enum(tactics).optional(),
    autoreset: z.boolean().default(true),
    rewards: z
      .strictObject({
        damage: weight.default(0.01),
        kill: weight.default(1),
        hurt: weight.default(-0.002),
        death: weight.default(-0.2),
        win: weight.default(0.25),
        teamSpirit: z.number().min(0).max(1).default(0.25),
      })
      .prefault({}),
    policies: z.record(z.string(), z.custom<Policy | Network>()).default({}),
  })
  .superRefine(checkSpec);

/** A run of agents that one team's missiles of one squad take in turn. */
export interface Bench {
  squad: number;
  team: number;
  first: number;
  seats: number;
}

/** The battle that an episode is: what the trainer may draw anew for each. */
export interface Lineup {
  scenario: Scenario;
  setup: Setup;
  policies: Record<string, Policy | Network>;
  /** By tank id: its place among the plan's agents, or -1. */
  agentOf: Int32Array;
}

export interface Plan extends Omit<z.output<typeof optionsSchema>, keyof Spec | "state">, Lineup {
  spec: Spec;
  /** Decides for the agents as it would in any battle. Their actions are then ignored. */
  pilot?: Network;
  /** How many seeds an episode may try, if their generated maps have no room for its tanks. Default 1. */
  mapTries?: number;
  /** Gives what `lineupIn` has made. Without it, every episode is the plan's own battle. */
  drawLineup?(battle: number, seed: number): Promise<Lineup>;
  agents: Agent[];
  benches: Bench[];
  /** The squads that the agents make up. */
  squads: Squad[];
  state: StateShape;
}

/** With no more shots than this in all, each missile has a seat of its own, so that no agent ever comes back. */
const MOST_OWN_SEATS = 1024;

function seatsFor(weapon: Weapon, mounts: number, every: number): number {
  const inFlight = mounts * (Math.ceil((weapon.fuelTicks + 2 * every) / weapon.reloadTicks) + 1);
  const inAll = mounts * weapon.ammo;
  return inAll <= Math.max(MOST_OWN_SEATS, inFlight) ? inAll : inFlight;
}

type Agents = Pick<Plan, "agents" | "benches" | "squads">;

export function findAgents(setup: Setup, policies: Lineup["policies"], every: number): Agents {
  const free = squadsOf(setup).filter(
    ({ name }) => !Object.hasOwn(policies, name) && !setup.networks.some((network) => network.name === name),
  );
  const agents: Agent[] = [];
  const benches: Bench[] = [];
  let tanks = 0;
  for (const { count, team, order } of setup.groups) {
    const policy = free.find(({ name, weapon }) => weapon < 0 && name === order.policy)?.name;
    for (let id = tanks; policy !== undefined && id < tanks + count; id++) agents.push({ id, team, policy });
    tanks += count;
  }
  for (const squad of free.filter(({ weapon }) => weapon >= 0)) {
    const { number, name, weapon } = squad;
    const mountsOf = (type: number) => setup.types[type]?.weapons.filter((each) => each === weapon).length ?? 0;
    for (const team of setup.teams.keys()) {
      if (!takesTeam(squad, team)) continue;
      const mounts = setup.groups.reduce(
        (sum, group) => sum + (group.team === team ? group.count * mountsOf(group.type) : 0),
        0,
      );
      const seats = mounts && seatsFor(setup.weapons[weapon] as Weapon, mounts, every);
      checkRows(agents.length + seats);
      if (seats > 0) benches.push({ squad: number, team, first: agents.length, seats });
      for (let seat = 0; seat < seats; seat++) agents.push({ id: -1, team, policy: name });
    }
  }
  const names = new Set(agents.map(({ policy }) => policy));
  return { agents, benches, squads: free.filter(({ name }) => names.has(name)) };
}

/** Each agent takes the next of the places that have its team and policy. Undefined if there are too few. */
function placeAgents(setup: Setup, agents: Agent[], places: Agent[]): Int32Array | undefined {
  const keyOf = ({ team, policy }: Agent) => `${team} ${policy}`;
  const free = group([...places.keys()].reverse(), (place) => keyOf(places[place] as Agent));
  const agentOf = new Int32Array(countTanks(setup.groups)).fill(-1);
  for (const agent of agents) {
    const place = free.get(keyOf(agent))?.pop();
    if (place === undefined) return undefined;
    if (agent.id >= 0) agentOf[agent.id] = place;
  }
  return agentOf;
}

/** Another battle for the plan's environment. The rows of the agents that it lacks are never active. */
export async function lineupIn(plan: Plan, scenario: Scenario, policies: Lineup["policies"]): Promise<Lineup> {
  const setup = await resolveAsWritten(scenario);
  const { agents, squads } = findAgents(setup, policies, plan.spec.every);
  const shapeOf = ({ teams }: Setup, ofAgents: Squad[]) => JSON.stringify([teams.map(({ name }) => name), ofAgents]);
  const agentOf = placeAgents(setup, agents, plan.agents);
  if (!agentOf || shapeOf(setup, squads) !== shapeOf(plan.setup, plan.squads))
    refuseAt([], "every episode needs the same teams, with agents in the same ones, and under the same policies");
  return { scenario, setup, policies, agentOf };
}

export const MOST_ROWS = 2 ** 23;

function checkRows(rows: number): void {
  if (rows <= MOST_ROWS) return;
  refuseAt(["battles"], `${grouped(rows)} agents in all battles together are over the limit of ${grouped(MOST_ROWS)}`);
}

export async function createPlan(scenario: Scenario, options: unknown): Promise<Plan> {
  const checked = parseWith(optionsSchema, options);
  const { version, observe, every: _, tickRate: __, control, actions, aim, state, ...rest } = checked;
  const threads = Math.min(rest.threads, rest.battles);
  const obstacle = threads > 1 && whyNoThreads();
  if (obstacle) throw new Error(`Cannot run on ${threads} threads: ${obstacle}`);
  const setup = await resolveAsWritten(scenario);
  const every = everyAt(checked, setup.tickRate);
  const { agents, benches, squads } = findAgents(setup, rest.policies, every);
  if (agents.length === 0) {
    const message = 'there are no agents: give a group the behavior "policy", and leave its policy out of the options';
    refuseAt(["teams"], message);
  }
  checkRows(agents.length * Math.min(rest.battles, 2));
  return {
    ...rest,
    threads,
    spec: { version, observe, every, tickRate: setup.tickRate, control, actions, aim },
    scenario,
    setup,
    agents,
    benches,
    squads,
    agentOf: placeAgents(setup, agents, agents) as Int32Array,
    state: state ? stateShapeOf(setup) : { numbers: [], places: 0 },
  };
}
