/** Who plays whom. With agents on several teams, the teams take turns to learn, against past copies of the network. */
import type { Network } from "../../engine/networks/api.js";
import { refuseAt } from "../../input/index.js";
import { draw, foldSeed, Random } from "../../scenario/random.js";
import { Arena } from "../environment/arena.js";
import { Environment } from "../environment/environment.js";
import { lineupIn, type Plan } from "../environment/plan.js";
import { loadTask } from "../environment/tasks.js";
import type { EnvironmentOptions } from "../environment/types.js";
import type { History } from "./checkpoint.js";
import { Course, type Purpose, type Source } from "./course.js";
import { Fixtures } from "./league.js";
import type { Loader } from "./loader.js";
import { type Drawn, Match } from "./match.js";
import type { Levels } from "./mix.js";
import {
  changed,
  handOver,
  type Opponent,
  opponentOf,
  ownOpponent,
  readOpponents,
  type Side,
  type Stage,
  teamsAgainst,
} from "./opponents.js";
import type { OwnRewards } from "./own-rewards.js";
import type { TrainOptions } from "./settings.js";

/** Where a match's opponents come from. */
interface Pool {
  opponents: Opponent[];
  draw(random: Random): Opponent;
  note?(opponent: Opponent, hasWon: boolean): void;
}

/** Enough agents at once to keep several threads busy, and few enough that a batch follows each for a good while. */
const AGENTS_AT_ONCE = 256;
/** For the threads' sake, unless the battles are so large that none would get far. */
const LEAST_BATTLES = { battles: 4, upToTanks: 20_000 };
const MOST_RIVALS = 20;
/** Each has a map of its own. */
const MOST_KEPT_LINEUPS = 512;
/** One map in thousands that has no room for the tanks must not end a long training. */
const MAP_TRIES = 30;
const [FOR_MIX, FOR_OPPONENT] = [1, 2];

/** Teams that share a policy cannot be played apart, so they are one side, which goes by the first of them. */
function sidesOf({ agents, teams }: Environment): Side[] {
  const byTeam = new Map<number, Side>();
  const byPolicy = new Map<string, Side>();
  for (const { team, policy } of agents) {
    const side = byPolicy.get(policy) ?? byTeam.get(team) ?? { team: teams[team] as string, policies: new Set() };
    byTeam.set(team, side);
    byPolicy.set(policy, side);
    side.policies.add(policy);
  }
  return [...new Set(byPolicy.values())];
}

const evenly = (opponents: Opponent[]): Pool => ({
  opponents,
  draw: (random) => opponents[random.between(0, opponents.length - 1)] as Opponent,
});

/** A network that decides for the agents of those sides. */
const standIn = (network: Network, sides: Side[]): Opponent => ({
  name: "itself",
  enter: ({ scenario, policies }) => ({
    scenario,
    policies: {
      ...policies,
      ...Object.fromEntries(sides.flatMap((side) => [...side.policies].map((name) => [name, network]))),
    },
  }),
});

export class Matchmaker {
  #match: Match | undefined;

  private constructor(
    readonly course: Course,
    /** One battle that never runs, for what the environment says of itself. */
    readonly probe: Environment,
    private readonly sides: Side[],
    /** What it always trains against: none in self-play. */
    readonly fixed: Opponent[],
    /** What it is scored against. */
    readonly yardsticks: Opponent[],
    private readonly isLeague: boolean,
    readonly rewards: OwnRewards | undefined,
  ) {}

  static async open(source: Source, environment: EnvironmentOptions, options: TrainOptions, loader: Loader) {
    const { against = [], league = false, rewards } = options;
    const course = await Course.open(source, environment, options, loader);
    const stage = await course.stageAt(course.widest.training, "training");
    const probe = new Environment(await course.planOf(stage));
    const [first, ...others] = sidesOf(probe) as [Side, ...Side[]];
    for (const key of ["against", "league"] as const) {
      if ((key === "league" ? league : against.length > 0) && teamsAgainst(stage.scenario, first.team).length === 0)
        refuseAt([key], "no other team has tanks for an opponent to command");
    }
    if (league && probe.agents.some(({ id }) => id < 0))
      refuseAt(["league"], "its agents are missiles, and a missile's network cannot command the other team's tanks");

    const given = await readOpponents(against, loader);
    const isSelfPlay = given.length === 0 && others.length > 0;
    const own = ownOpponent(
      [stage, ...(await Promise.all(course.mix.lines.flat().map((levels) => course.mix.stageAt(levels))))],
      first.team,
      others.flatMap(({ policies }) => [...policies]),
    );
    const fixed = isSelfPlay ? [] : given.length > 0 ? given : [own];
    // A copy of itself would be no yardstick, and nor would `advance` alone, which a poor network beats.
    const usual = isSelfPlay && typeof source === "string" ? opponentOf(await usualOpponentOf(source)) : own;
    const yardsticks = isSelfPlay ? [usual, ...(usual.name === "tactical" ? [] : [opponentOf("tactical")])] : fixed;
    const sides = isSelfPlay ? [first, ...others] : [first];
    const module = typeof rewards === "string" ? await loader.rewards(rewards) : rewards;
    return new Matchmaker(course, probe, sides, fixed, yardsticks, league, module);
  }

  get isSelfPlay(): boolean {
    return this.sides.length > 1;
  }

  /** Whether the win rate of training is against a changing crowd, and so says little. */
  get hasManyOpponents(): boolean {
    return this.isLeague || this.fixed.length !== 1;
  }

  /** Keeps a copy for later rounds of plain self-play. */
  remember(rivals: Network[], network: Network): void {
    if (this.isSelfPlay && !this.isLeague && rivals.push(network) > MOST_RIVALS) rivals.shift();
  }

  /** In plain self-play, half of all rounds are against the newest copy, and the others against any, so that old lessons are kept. */
  async matchFor({ rounds, rivals, league }: History, newest: Network, random: number): Promise<Match> {
    const side = this.sides[rounds % this.sides.length] as Side;
    if (league) return this.#keep(this.#open(side.team, new Fixtures(league, this.fixed), "training"));
    if (!this.isSelfPlay) return this.#match ?? this.#keep(this.#open(side.team, evenly(this.fixed), "training"));
    const rival = (random & 1 ? rivals[(random >>> 1) % rivals.length] : undefined) ?? newest;
    const others = this.sides.filter((other) => other !== side);
    return this.#keep(this.#open(side.team, evenly([standIn(rival, others)]), "training"));
  }

  /** The next team's tanks are the agents, and the network has the first's. */
  async matchForExploiter(network: Network): Promise<Match> {
    const { scenario } = this.course.mix.base;
    const team = teamsAgainst(scenario, (this.sides[0] as Side).team)[0] as string;
    const held = standIn(
      network,
      this.sides.filter((side) => side.team !== team),
    );
    const enter = (stage: Stage) => changed(held.enter(stage, team), (draft) => handOver(draft, team, "policy"));
    return this.#keep(this.#open(team, evenly([{ name: held.name, enter }]), "training"));
  }

  /** The network decides in it as in any battle. It is the caller's to dispose. */
  matchForScore(network: Network, opponent: Opponent, episodes: number, purpose: Purpose): Promise<Match> {
    return this.#open((this.sides[0] as Side).team, evenly([opponent]), purpose, { network, episodes });
  }

  dispose(): void {
    this.#match?.dispose();
    this.#match = undefined;
  }

  async #keep(opening: Promise<Match>): Promise<Match> {
    this.dispose();
    this.#match = await opening;
    return this.#match;
  }

  async #open(team: string, pool: Pool, purpose: Purpose, scored?: { network: Network; episodes: number }) {
    const { course } = this;
    const { mix, options } = course;
    const [first] = pool.opponents as [Opponent];
    const stageOf = async (levels: Levels, opponent: Opponent) =>
      opponent.enter(await course.stageAt(levels, purpose), team);
    const widest = await stageOf(course.widest[purpose], first);

    const agents = (await course.planOf(widest)).agents.length * course.meanShare[purpose];
    const fitting = Math.ceil(LEAST_BATTLES.upToTanks / course.tanks[purpose]);
    const least = Math.min(LEAST_BATTLES.battles, scored ? Math.max(2, fitting) : fitting);
    const usual = Math.max(least, Math.min(Math.round(AGENTS_AT_ONCE / agents), fitting));
    // The battles that the user asks for are training's, and as many large ones might not fit.
    const asked = course.tanks[purpose] === course.tanks.training ? options.battles : undefined;
    const battles = scored ? Math.min(scored.episodes, asked ?? usual) : (asked ?? usual);
    const sized = await course.planOf(widest, { battles, threads: options.threads, autoreset: !scored });
    const plan: Plan = { ...sized, pilot: scored?.network, mapTries: MAP_TRIES };
    await Arena.checkFit(plan);
    if (mix.isPlain && pool.opponents.length === 1) return new Match(plan, team, this.rewards);

    const kept = new Map<string, Drawn>();
    const drawnAt = async (levels: Levels, opponent: Opponent): Promise<Drawn> => {
      const key = `${levels} ${pool.opponents.indexOf(opponent)}`;
      if (!kept.has(key)) {
        if (kept.size >= MOST_KEPT_LINEUPS) kept.clear();
        const lineup = await mix.about(levels, async () => {
          const { scenario, policies } = await stageOf(levels, opponent);
          return lineupIn(plan, scenario, policies);
        });
        kept.set(key, { lineup, noteEnd: (hasWon) => pool.note?.(opponent, hasWon) });
      }
      return kept.get(key) as Drawn;
    };
    for (const opponent of pool.opponents) await drawnAt(mix.first, opponent);
    return new Match(plan, team, this.rewards, (seed) =>
      drawnAt(mix.draw(draw(foldSeed(seed), FOR_MIX)), pool.draw(new Random(draw(foldSeed(seed), FOR_OPPONENT)))),
    );
  }
}

/** The behaviour that a task's other team has by default. */
async function usualOpponentOf(task: string): Promise<string> {
  return (await loadTask(task)).scenario.teams[1]?.groups?.[0]?.behavior ?? "advance";
}
