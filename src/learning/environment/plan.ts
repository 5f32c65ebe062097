/** What all the battles of an environment have in common, worked out once. */
import * as z from "zod";
import type { Network } from "../../engine/networks/api.js";
import type { Policy } from "../../engine/policies/api.js";
import { checkSpec, type Spec, specFields } from "../../engine/policies/spec.js";
import { type Squad, squadsOf, takesTeam } from "../../engine/policies/squads.js";
import { whyNoThreads } from "../../engine/threads/platform.js";
import { MOST_THREADS } from "../../engine/world.js";
import { grouped, parseWith, refuseAt } from "../../input/index.js";
import { resolveScenario, type Scenario } from "../../scenario/index.js";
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

export interface Plan extends Omit<z.output<typeof optionsSchema>, keyof Spec | "state"> {
  spec: Spec;
  scenario: Scenario;
  setup: Setup;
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

function findAgents(setup: Setup, free: Squad[], every: number): Pick<Plan, "agents" | "benches"> {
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
  return { agents, benches };
}

export const MOST_ROWS = 2 ** 23;

function checkRows(rows: number): void {
  if (rows <= MOST_ROWS) return;
  refuseAt(["battles"], `${grouped(rows)} agents in all battles together are over the limit of ${grouped(MOST_ROWS)}`);
}

export async function createPlan(scenario: Scenario, options: unknown): Promise<Plan> {
  const { observe, every, control, actions, state, ...rest } = parseWith(optionsSchema, options);
  const threads = Math.min(rest.threads, rest.battles);
  const obstacle = threads > 1 && whyNoThreads();
  if (obstacle) throw new Error(`Cannot run on ${threads} threads: ${obstacle}`);
  const setup = await resolveScenario(scenario);
  const free = squadsOf(setup).filter(
    ({ name }) => !Object.hasOwn(rest.policies, name) && !setup.networks.some((network) => network.name === name),
  );
  const { agents, benches } = findAgents(setup, free, every);
  if (agents.length === 0) {
    const message = 'there are no agents: give a group the behavior "policy", and leave its policy out of the options';
    refuseAt(["teams"], message);
  }
  checkRows(agents.length * Math.min(rest.battles, 2));
  const names = new Set(agents.map(({ policy }) => policy));
  return {
    ...rest,
    threads,
    spec: { observe, every, control, actions },
    scenario,
    setup,
    agents,
    benches,
    squads: free.filter(({ name }) => names.has(name)),
    state: state ? stateShapeOf(setup) : { numbers: [], places: 0 },
  };
}
