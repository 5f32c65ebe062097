/** Many battles behind `reset` and `step`, with every agent acting at once and ended battles starting anew. */
import type { BattleView } from "../../engine/api.js";
import { refuseAt, type Scenario } from "../../scenario/index.js";
import { Episode, type Hand, type Transition } from "./episode.js";
import { type Agent, createTask, type EnvironmentOptions, type Task } from "./task.js";

export class Environment {
  readonly battles: number;
  /** Of one battle. */
  readonly agents: readonly Agent[];
  readonly observationNames: readonly string[];
  readonly actionNames: readonly string[];
  readonly #task: Task;
  readonly #out: Transition;
  readonly #hand: Hand = { actions: [] };
  #episodes: Episode[] = [];
  #isBusy = false;

  constructor(task: Task) {
    this.#task = task;
    this.battles = task.battles;
    this.agents = task.agents;
    this.observationNames = task.observationNames;
    this.actionNames = task.actionNames;
    const rows = task.battles * task.agents.length;
    this.#out = {
      observations: new Float32Array(rows * task.observationNames.length),
      rewards: new Float32Array(rows),
      terminated: new Uint8Array(rows),
      truncated: new Uint8Array(rows),
      active: new Uint8Array(rows),
      done: new Uint8Array(task.battles),
      outcomes: Array(task.battles).fill(null),
    };
  }

  /** Battle `i` gets `seed + i`, or the `i`th of a list. Each later episode adds the number of battles to its seed. */
  reset(seed: number | ArrayLike<number> = this.#task.scenario.seed ?? 1): Promise<Transition> {
    return this.#alone(async () => {
      if (typeof seed !== "number" && seed.length !== this.battles) {
        refuseAt(["seed"], `expected one seed, or one for each of the ${this.battles} battles; found ${seed.length}`);
      }
      this.dispose();
      const episodes: Episode[] = [];
      try {
        for (let index = 0; index < this.battles; index++) {
          episodes.push(await this.#begin(index, typeof seed === "number" ? seed + index : (seed[index] as number)));
        }
      } catch (error) {
        for (const { battle } of episodes) battle.dispose();
        throw error;
      }
      this.#episodes = episodes;
    });
  }

  /** `actions` has `actionNames.length` numbers from -1 to 1 for each battle and agent. */
  step(actions: ArrayLike<number>): Promise<Transition> {
    return this.#alone(async () => {
      if (this.#episodes.length === 0) throw new Error("Call reset before step");
      this.#checkActions(actions);
      this.#hand.actions = actions;
      for (const [index, episode] of this.#episodes.entries()) {
        if (this.#out.done[index]) {
          episode.battle.dispose();
          this.#episodes[index] = await this.#begin(index, episode.seed + this.battles);
        } else episode.step();
      }
    });
  }

  /** One of the battles, to read or draw until its episode is replaced. */
  battle(index: number): BattleView {
    return (
      this.#episodes[index]?.battle ??
      refuseAt(["index"], `there is no battle ${index}; ${this.#episodes.length} are running`)
    );
  }

  /** Frees the battles. `reset` starts new ones. */
  dispose(): void {
    for (const { battle } of this.#episodes.splice(0)) battle.dispose();
  }

  #begin(index: number, seed: number): Promise<Episode> {
    return Episode.begin(this.#task, index, seed, this.#hand, this.#out);
  }

  /** Before any battle moves, so that a refused step changes nothing. */
  #checkActions(actions: ArrayLike<number>): void {
    const { active } = this.#out;
    const size = this.actionNames.length;
    if (actions.length !== active.length * size) {
      refuseAt(
        ["actions"],
        `expected ${active.length * size} numbers, ${size} for each agent; found ${actions.length}`,
      );
    }
    for (let at = 0; at < actions.length; at++) {
      if (Number.isFinite(actions[at])) continue;
      const row = Math.floor(at / size);
      const whose = `agent ${row % this.agents.length} of battle ${Math.floor(row / this.agents.length)}`;
      if (active[row]) refuseAt(["actions"], `the ${this.actionNames[at % size]} of ${whose} is ${actions[at]}`);
    }
  }

  async #alone(work: () => Promise<void>): Promise<Transition> {
    if (this.#isBusy) throw new Error("Wait for one reset or step before starting the next");
    this.#isBusy = true;
    try {
      await work();
      return this.#out;
    } finally {
      this.#isBusy = false;
    }
  }
}

export async function createEnvironment(scenario: Scenario, options: EnvironmentOptions = {}): Promise<Environment> {
  return new Environment(await createTask(scenario, options));
}
