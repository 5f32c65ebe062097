/** An environment as the trainer uses it: with one team that learns, the user's own rewards, and battles fought to their end. */
import type { Outcome } from "../../engine/api.js";
import { Environment } from "../environment/environment.js";
import type { Lineup, Plan } from "../environment/plan.js";
import type { Seeds } from "../environment/seeds.js";
import type { Tallies, Transition } from "../environment/types.js";
import { applyRewards, type OwnRewards, type RewardStep } from "./own-rewards.js";

export interface Drawn {
  lineup: Lineup;
  /** Is told how the episode ends. */
  noteEnd?(hasWon: boolean): void;
}

/** The episode that one of the battles is in. */
interface Bout {
  noteEnd: Drawn["noteEnd"];
  /** How many of the battle's rows have an agent, and each one's tank. */
  agents: number;
  ids: Int32Array;
}

const PLAY_ON_TICKS = 600;

export class Match extends Environment {
  /** For each row, the first row of the same team in the same battle. It changes when an episode has other agents. */
  readonly teamRows: Int32Array;
  /** The part of an agent's reward that is known to be for its team's win. */
  readonly winReward: number;
  readonly #bouts: Bout[] = [];
  /** By battle, what the user's own rewards are given. */
  readonly #steps: (RewardStep | undefined)[] = [];

  /** `team` is the name of the one that learns. Without `draw`, every episode is the plan's own battle. */
  constructor(
    plan: Plan,
    readonly team: string,
    private readonly own: OwnRewards | undefined,
    draw?: (seed: number) => Promise<Drawn>,
  ) {
    const drawLineup = async (battle: number, seed: number) =>
      this.#seat(battle, await (draw?.(seed) as Promise<Drawn>));
    super(draw ? { ...plan, drawLineup } : plan);
    this.teamRows = new Int32Array(plan.battles * plan.agents.length);
    this.winReward = own ? 0 : plan.rewards.win;
    for (let battle = 0; battle < plan.battles; battle++) this.#seat(battle, { lineup: plan });
  }

  override async reset(seed?: Seeds): Promise<Transition> {
    this.#steps.length = 0;
    return this.#reward(await super.reset(seed));
  }

  override async step(actions: ArrayLike<number>): Promise<Transition> {
    return this.#reward(await super.step(actions));
  }

  /** In a battle's present episode. */
  agentsIn(index: number): number {
    return (this.#bouts[index] as Bout).agents;
  }

  /**
   * An episode ends with its last agent, but their allies may still win. This runs such a battle on for that many ticks,
   * and gives whether the team has won, or undefined while that is open.
   */
  verdictAfter(index: number, ticks: number): boolean | undefined {
    this.playOn(index, ticks);
    const { outcome, teams } = this.battle(index);
    if (outcome) return outcome.winner === this.team;
    const isOut = teams.some((team) => team.name === this.team && team.alive + team.buildings + team.missiles === 0);
    return isOut ? false : undefined;
  }

  /** For a battle whose episode has just ended: gives whether the team has won it. */
  conclude(index: number, outcome: Outcome | null): boolean {
    let hasWon = outcome ? outcome.winner === this.team : undefined;
    while (hasWon === undefined) hasWon = this.verdictAfter(index, PLAY_ON_TICKS);
    this.#bouts[index]?.noteEnd?.(hasWon);
    return hasWon;
  }

  #seat(battle: number, { lineup, noteEnd }: Drawn): Lineup {
    const { agents } = this;
    const ids = new Int32Array(agents.length).fill(-1);
    for (const [id, agent] of lineup.agentOf.entries()) if (agent >= 0) ids[agent] = id;
    const firsts = new Map<number, number>();
    let seated = 0;
    for (const [agent, { id, team }] of agents.entries()) {
      const row = battle * agents.length + agent;
      // A spare row is a team of its own, or it would count as a dead member in its team's mean reward.
      const isSpare = id >= 0 && ids[agent] === -1;
      if (!isSpare && !firsts.has(team)) firsts.set(team, row);
      this.teamRows[row] = isSpare ? row : (firsts.get(team) as number);
      seated += Number(!isSpare);
    }
    this.#bouts[battle] = { noteEnd, agents: seated, ids };
    return lineup;
  }

  #reward(results: Transition): Transition {
    const { own } = this;
    if (!own) return results;
    const count = this.agents.length;
    for (let battle = 0; battle < this.battles; battle++) {
      const last = this.#steps[battle];
      // Without `autoreset`, a battle that is done stays so.
      if (last?.done && results.done[battle]) continue;
      const step = last && !last.done ? last : this.#firstStep(battle, results, own);
      this.#steps[battle] = Object.assign(step, { tick: step.battle.tick, done: results.done[battle] === 1 });
      applyRewards(own, step);
      step.acted.set(results.active.subarray(battle * count, (battle + 1) * count));
    }
    return results;
  }

  #firstStep(battle: number, { rewards, tallies }: Transition, { params = {} }: OwnRewards): RewardStep {
    const count = this.agents.length;
    const ofBattle = (rows: Float32Array) => rows.subarray(battle * count, (battle + 1) * count);
    return {
      count,
      rewards: ofBattle(rewards),
      tallies: Object.fromEntries(Object.entries(tallies).map(([name, rows]) => [name, ofBattle(rows)])) as {
        [Name in keyof Tallies]: Float32Array;
      },
      acted: new Uint8Array(count),
      ids: (this.#bouts[battle] as Bout).ids,
      teams: Uint8Array.from(this.agents, ({ team }) => team),
      battle: this.battle(battle),
      tick: 0,
      done: false,
      memory: {},
      params,
    };
  }
}
