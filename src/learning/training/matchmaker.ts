/** Who plays whom. With agents on several teams, the teams take turns to learn, against past copies of the network. */
import type { Network } from "../../engine/networks/api.js";
import { handToBuiltInRules } from "../../scenario/holders.js";
import type { Scenario } from "../../scenario/index.js";
import { createEnvironment, type Environment } from "../environment/environment.js";
import type { EnvironmentOptions } from "../environment/types.js";
import type { History } from "./checkpoint.js";

/** A scenario, or a task's name. */
export type Source = Scenario | string;

export interface Match {
  environment: Environment;
  /** The name of the team that learns. */
  team: string;
  /** For each row of the environment, the first row of the same team in the same battle. */
  teamRows: Int32Array;
  winReward: number;
}

interface Side {
  team: string;
  policies: Set<string>;
  agents: number;
}

/** Enough agents at once to keep several threads busy, and few enough that a batch follows each for a good while. */
const AGENTS_AT_ONCE = 256;
const LEAST_BATTLES = 4;
const MOST_RIVALS = 20;

/** Teams that share a policy cannot be played apart, so they are one side, which goes by the first of them. */
function sidesOf(probe: Environment): Side[] {
  const { teams } = probe.battle(0);
  const byTeam = new Map<number, Side>();
  const byPolicy = new Map<string, Side>();
  for (const { team, policy } of probe.agents) {
    const side = byPolicy.get(policy) ??
      byTeam.get(team) ?? { team: teams[team]?.name ?? "", policies: new Set(), agents: 0 };
    byTeam.set(team, side);
    byPolicy.set(policy, side);
    side.policies.add(policy);
    side.agents++;
  }
  return [...new Set(byPolicy.values())];
}

function teamRowsOf({ battles, agents }: Environment): Int32Array {
  const firsts = new Map(agents.map(({ team }, agent) => [team, agent] as const).reverse());
  return Int32Array.from({ length: battles * agents.length }, (_, row) => {
    const agent = row % agents.length;
    return row - agent + (firsts.get(agents[agent]?.team ?? 0) ?? 0);
  });
}

/** A policy for a task's other team is meant to play it. */
export const withOpponent = (options: EnvironmentOptions): EnvironmentOptions =>
  options.policies?.blue && !options.opponent ? { ...options, opponent: "policy" } : options;

/** Noise hardly ever aims a gun, so PPO would learn only to flee. Discrete actions can name the enemy to fire at. */
const withControl = (options: EnvironmentOptions): EnvironmentOptions =>
  options.actions === "discrete" ? options : { ...options, control: options.control ?? "driving" };

export class Matchmaker {
  #match: Match | undefined;

  private constructor(
    private readonly source: Source,
    private readonly options: EnvironmentOptions,
    private readonly sides: readonly Side[],
    /** One battle, no longer running, for what the environment says of itself. */
    readonly probe: Environment,
  ) {}

  static async open(source: Source, given: EnvironmentOptions): Promise<Matchmaker> {
    const options = typeof source === "string" ? withOpponent(given) : withControl(given);
    const probe = await createEnvironment(source, { ...options, battles: 1, threads: 1 });
    try {
      await probe.reset(1);
      return new Matchmaker(source, options, sidesOf(probe), probe);
    } finally {
      probe.dispose();
    }
  }

  get isSelfPlay(): boolean {
    return this.sides.length > 1;
  }

  /** Keeps a copy for later rounds to play against. */
  remember(rivals: Network[], network: Network): void {
    if (this.isSelfPlay && rivals.push(network) > MOST_RIVALS) rivals.shift();
  }

  /** Half of all rounds are against the newest copy. The others are against any, so that old lessons are kept. */
  async matchFor({ rounds, rivals }: History, newest: Network, random: number): Promise<Match> {
    if (this.#match && !this.isSelfPlay) return this.#match;
    const side = this.sides[rounds % this.sides.length] as Side;
    const rival = (random & 1 ? rivals[(random >>> 1) % rivals.length] : undefined) ?? newest;
    const policies = Object.fromEntries(this.#policiesAgainst(side).map((name) => [name, rival]));
    return this.#open(this.source, side, { policies: { ...this.options.policies, ...policies } });
  }

  /** A copy of itself would be no yardstick, so self-play is scored against a task's opponent, or the built-in rules. */
  async matchForScore(episodes: number): Promise<Match> {
    const side = this.sides[0] as Side;
    const battles = Math.min(episodes, this.#battlesFor(side));
    const options = { battles, autoreset: false };
    if (!this.isSelfPlay) return this.#open(this.source, side, options);
    if (typeof this.source === "string") return this.#open(this.source, side, { ...options, opponent: undefined });
    const scenario = structuredClone(this.source);
    for (const name of this.#policiesAgainst(side)) handToBuiltInRules(scenario, name);
    return this.#open(scenario, side, options);
  }

  dispose(): void {
    this.#match?.environment.dispose();
    this.#match = undefined;
  }

  #policiesAgainst(side: Side): string[] {
    return this.sides.flatMap((other) => (other === side ? [] : [...other.policies]));
  }

  #battlesFor({ agents }: Side): number {
    return this.options.battles ?? Math.max(LEAST_BATTLES, Math.round(AGENTS_AT_ONCE / agents));
  }

  async #open(source: Source, side: Side, options: EnvironmentOptions): Promise<Match> {
    this.dispose();
    const environment = await createEnvironment(source, {
      ...this.options,
      autoreset: true,
      battles: this.#battlesFor(side),
      ...options,
    });
    this.#match = {
      environment,
      team: side.team,
      teamRows: teamRowsOf(environment),
      winReward: environment.rewards.win,
    };
    return this.#match;
  }
}
