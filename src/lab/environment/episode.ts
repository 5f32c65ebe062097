/** One battle of an environment, from its first observation to its end. It writes into its own rows of the results. */
import type { Battle, Outcome, TeamStats } from "../../engine/api.js";
import { createBattle, observeBattle } from "../../engine/battle.js";
import type { Decision, Policy } from "../../engine/policies/api.js";
import { writeFeatures } from "./features.js";
import type { Task } from "./task.js";

/** Arrays have a row for each battle and agent, battle by battle, unless noted. The next step overwrites them. */
export interface Transition {
  /** `observationNames.length` numbers a row; all 0 for an agent that is dead. */
  readonly observations: Float32Array;
  readonly rewards: Float32Array;
  /** 1 in the step in which the agent dies, or the battle is won or lost. */
  readonly terminated: Uint8Array;
  /** 1 in the step in which time runs out for an agent that still lives. */
  readonly truncated: Uint8Array;
  /** 1 for the agents whose next action counts. */
  readonly active: Uint8Array;
  /** For each battle: 1 if its episode has just ended. The next step starts another, and ignores its actions. */
  readonly done: Uint8Array;
  /** For each battle: how it ended, or null if it goes on or has only run out of agents. */
  readonly outcomes: (Outcome | null)[];
}

const ALL_WEAPONS = 7;

/** Turns the actions at hand into orders. It observes next to nothing, as the episode has done that already. */
function obeying(
  { control, every, observe: { radio }, actionNames, agentOf }: Task,
  first: number,
  hand: Hand,
): Policy {
  const decide = ({ count, ids, obs, orders }: Decision) => {
    const { actions } = hand;
    orders.autoDrive.fill(Number(control === "gun"));
    orders.autoGun.fill(Number(control === "driving"));
    for (let row = 0; row < count; row++) {
      let at = (first + (agentOf[ids[row] as number] as number)) * actionNames.length;
      if (control !== "gun") {
        orders.throttle[row] = actions[at++] as number;
        orders.turn[row] = actions[at++] as number;
      }
      if (control !== "driving") {
        orders.aim[row] = (obs.self.heading[row] as number) + Math.PI * (actions[at++] as number);
        orders.fire[row] = (actions[at++] as number) > 0 ? ALL_WEAPONS : 0;
      }
      for (let word = 0; word < radio; word++) orders.radio[row * radio + word] = actions[at++] as number;
    }
  };
  return { every, observe: { radio, friends: Math.min(radio, 1) }, decide };
}

/** Holds the actions of the step under way. */
export interface Hand {
  actions: ArrayLike<number>;
}

export class Episode {
  /** By agent, as last observed; 0 for the dead. */
  readonly #health: Float32Array;
  readonly #healthBefore: Float32Array;
  #teams: TeamStats[];

  private constructor(
    readonly battle: Battle,
    readonly seed: number,
    private readonly task: Task,
    private readonly index: number,
    private readonly out: Transition,
  ) {
    this.#health = new Float32Array(task.agents.length);
    this.#healthBefore = new Float32Array(task.agents.length);
    this.#teams = battle.teams;
    const [first, end] = [this.#first, this.#first + task.agents.length];
    for (const column of [out.rewards, out.terminated, out.truncated]) column.fill(0, first, end);
    out.active.fill(1, first, end);
    out.done[index] = 0;
    out.outcomes[index] = null;
    this.#observe();
  }

  static async begin(task: Task, index: number, seed: number, hand: Hand, out: Transition): Promise<Episode> {
    const learner = obeying(task, index * task.agents.length, hand);
    const policies = { ...task.policies, ...Object.fromEntries(task.learners.map((name) => [name, learner])) };
    return new Episode(await createBattle({ ...task.scenario, seed }, { policies }), seed, task, index, out);
  }

  get #first(): number {
    return this.index * this.task.agents.length;
  }

  step(): void {
    const { battle, task, out, index } = this;
    battle.run(task.every);
    this.#healthBefore.set(this.#health);
    this.#observe();
    const { outcome } = battle;
    const shares = this.#takeShares();
    const first = this.#first;
    let isOver = true;
    for (const [agent, { team }] of task.agents.entries()) {
      const before = this.#healthBefore[agent] as number;
      const now = this.#health[agent] as number;
      const own = (before - now) * task.rewards.hurt + (now > 0 ? 0 : task.rewards.death);
      const isTerminal = now === 0 || (outcome !== null && outcome.reason !== "time");
      out.rewards[first + agent] = before > 0 ? own + (shares[team] as number) : 0;
      out.terminated[first + agent] = Number(before > 0 && isTerminal);
      out.truncated[first + agent] = Number(!isTerminal && outcome !== null);
      out.active[first + agent] = Number(now > 0 && !outcome);
      if (out.active[first + agent]) isOver = false;
    }
    out.done[index] = Number(isOver);
    out.outcomes[index] = outcome;
  }

  /** For each team, what each of its agents has earned by the team's deeds since the last call. */
  #takeShares(): number[] {
    const { agents, rewards } = this.task;
    const before = this.#teams;
    this.#teams = this.battle.teams;
    const lost = this.#teams.map(({ health }, team) => (before[team] as TeamStats).health - health);
    const lostByAll = lost.reduce((sum, health) => sum + health, 0);
    return this.#teams.map(({ kills }, team) => {
      const living = agents.reduce(
        (sum, agent, index) => sum + Number(agent.team === team && this.#healthBefore[index] !== 0),
        0,
      );
      const killed = kills - (before[team] as TeamStats).kills;
      return ((lostByAll - (lost[team] as number)) * rewards.damage + killed * rewards.kill) / Math.max(living, 1);
    });
  }

  #observe(): void {
    const { setup, observe, learners, agents, agentOf, observationNames } = this.task;
    const { observations } = this.out;
    const first = this.#first;
    const size = observationNames.length;
    observations.fill(0, first * size, (first + agents.length) * size);
    this.#health.fill(0);
    for (const name of learners) {
      const { count, ids, obs } = observeBattle(this.battle, name, observe);
      for (let row = 0; row < count; row++) {
        const agent = agentOf[ids[row] as number] as number;
        this.#health[agent] = obs.self.health[row] as number;
        writeFeatures(setup, observe, obs, row, observations, (first + agent) * size);
      }
    }
  }
}
