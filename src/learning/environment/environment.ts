/** Many battles behind `reset` and `step`, with every agent acting at once and ended battles starting anew. */
import type { Battle, BattleView } from "../../engine/api.js";
import { actionNamesOf, choiceNamesOf, type Spec } from "../../engine/policies/spec.js";
import { refuseAt } from "../../input/index.js";
import type { Recorder, RecorderOptions } from "../../recording/recorder.js";
import type { Scenario } from "../../scenario/index.js";
import { Arena } from "./arena.js";
import { boundedFeatures, boundsOf } from "./bounds.js";
import type { Episode } from "./episode.js";
import type { EpisodePool } from "./episode-pool.js";
import { createPlan, type Plan } from "./plan.js";
import { type Seeds, seedAfter, seedsOfReset } from "./seeds.js";
import { loadTask, refuseOpponent } from "./tasks.js";
import type { Agent, Bounds, EnvironmentOptions, Rewards, Transition } from "./types.js";

/** Ends the threads of environments that were dropped without `dispose`. */
const forgotten = new FinalizationRegistry((pool: EpisodePool) => pool.dismiss());

/** The environment's arrays have no room for what these could do to a battle. */
const changers: unknown[] = ["step", "run", "command", "setPolicy", "watch", "dispose"] satisfies (keyof Battle)[];

function readOnly(battle: Battle): BattleView {
  return new Proxy(battle, {
    get(_, name) {
      const member = changers.includes(name) ? undefined : Reflect.get(battle, name);
      return typeof member === "function" ? member.bind(battle) : member;
    },
  });
}

export class Environment {
  readonly battles: number;
  readonly threads: number;
  /** Of one battle. */
  readonly agents: readonly Agent[];
  /** The names of the teams, by an agent's `team`. */
  readonly teams: readonly string[];
  /** What an agent observes, how it acts and how often: all that a network must know of this environment. */
  readonly spec: Spec;
  /** With the defaults filled in. */
  readonly rewards: Required<Rewards>;
  readonly observationNames: readonly string[];
  readonly observationBounds: Bounds;
  /** The numbers that each agent gives: from -1 to 1, or the one whole number `choice`. */
  readonly actionNames: readonly string[];
  /** The discrete actions, by their number, and how many there are; none if actions are continuous. */
  readonly choiceNames: readonly string[];
  readonly actionCount: number;
  /** Empty without the option `state`. */
  readonly stateNames: readonly string[];
  readonly stateBounds: Bounds;
  readonly #plan: Plan;
  #arena: Arena | undefined;
  /** For each battle, the seed of its latest episode. */
  #seeds: number[] | undefined;
  #isRunning = false;
  #work: { isCancelled: boolean } | undefined;

  constructor(plan: Plan) {
    const features = boundedFeatures(plan);
    this.#plan = plan;
    this.battles = plan.battles;
    this.threads = plan.threads;
    this.agents = plan.agents;
    this.teams = plan.setup.teams.map(({ name }) => name);
    this.spec = structuredClone(plan.spec);
    this.rewards = { ...plan.rewards };
    this.observationNames = features.map(([name]) => name);
    this.observationBounds = boundsOf(features);
    this.actionNames = actionNamesOf(plan.spec);
    this.choiceNames = choiceNamesOf(plan.spec);
    this.actionCount = this.choiceNames.length;
    this.stateNames = plan.state.numbers.map(([name]) => name);
    this.stateBounds = boundsOf(plan.state.numbers);
  }

  /** The seed of each battle's present episode. */
  get seeds(): number[] {
    return [...(this.#seeds ?? [])];
  }

  /**
   * Battle `i` gets `seed + i`, or the `i`th of a list. Each later episode gets a hash of that battle's index and last
   * seed, and so does a `reset` with no seed; the first such starts from the scenario's.
   */
  reset(seed?: Seeds): Promise<Transition> {
    return this.#alone(async () => {
      const seeds = seedsOfReset(seed, this.#nextSeeds());
      this.#isRunning = false;
      if (!this.#arena) {
        this.#arena = await Arena.open(this.#plan);
        forgotten.register(this, this.#arena.pool, this);
      }
      this.#seeds = seeds;
      await this.#arena.reset(seeds);
    });
  }

  /** `actions` has `actionNames.length` numbers for each battle and agent. */
  step(actions: ArrayLike<number>): Promise<Transition> {
    return this.#alone(async () => {
      const [arena, seeds] = [this.#arena, this.#seeds];
      if (!arena || !seeds || !this.#isRunning) throw new Error("Call reset before step");
      this.#take(actions, arena);
      // A step that fails leaves some battles moved and others not.
      this.#isRunning = false;
      await arena.step((index) => {
        seeds[index] = seedAfter(seeds[index] as number, index);
        return seeds[index];
      });
    });
  }

  /** One of the battles, to read or draw until its episode is replaced. */
  battle(index: number): BattleView {
    return readOnly(this.#episode(index).battle);
  }

  /** Records one battle as `recordBattle` does, from now to the end of its episode, when the recording finishes. */
  record(index: number, write: (bytes: Uint8Array) => void, options?: RecorderOptions): Recorder {
    return this.#episode(index).record(write, options);
  }

  /** Frees the battles and the threads. A `reset` or `step` that is under way fails, and a later `reset` starts anew. */
  dispose(): void {
    if (this.#work) {
      this.#work.isCancelled = true;
      return;
    }
    const arena = this.#arena;
    this.#arena = undefined;
    this.#isRunning = false;
    forgotten.unregister(this);
    arena?.dispose();
  }

  /** Runs a battle whose episode has ended with its last agent, for at most that many ticks. */
  protected playOn(index: number, ticks: number): void {
    this.#episode(index).playOn(ticks);
  }

  #episode(index: number): Episode {
    const episodes = this.#isRunning && !this.#work ? (this.#arena?.episodes ?? []) : [];
    return episodes[index] ?? refuseAt(["index"], `there is no battle ${index}; ${episodes.length} are running`);
  }

  #nextSeeds(): number[] {
    const first = this.#plan.scenario.seed ?? 1;
    return this.#seeds?.map(seedAfter) ?? Array.from({ length: this.battles }, (_, index) => first + index);
  }

  /** Before any battle moves, so that a refused step changes nothing. */
  #take(actions: ArrayLike<number>, arena: Arena): void {
    const size = this.actionNames.length;
    if (actions?.length !== arena.actions.length) {
      refuseAt(
        ["actions"],
        `expected ${arena.actions.length} numbers, ${size} for each agent; found ${actions?.length ?? actions}`,
      );
    }
    arena.actions.set(actions);
    const at = arena.findBadAction();
    if (at < 0) return;
    const row = Math.floor(at / size);
    const whose = `agent ${row % this.agents.length} of battle ${Math.floor(row / this.agents.length)}`;
    const range =
      this.actionNames[at % size] === "choice" ? `, and not a whole number from 0 to ${this.actionCount - 1}` : "";
    refuseAt(["actions"], `the ${this.actionNames[at % size]} of ${whose} is ${actions[at]}${range}`);
  }

  async #alone(run: () => Promise<void>): Promise<Transition> {
    if (this.#work) throw new Error("Wait for one reset or step before starting the next");
    const work = { isCancelled: false };
    this.#work = work;
    try {
      await run();
      this.#isRunning = true;
    } catch (error) {
      // After a fault of the engine's, such as a lack of memory, its threads are not to be trusted with another step.
      if (this.#arena?.pool.hasFailed) work.isCancelled = true;
      throw error;
    } finally {
      this.#work = undefined;
      if (work.isCancelled) this.dispose();
    }
    if (!this.#arena) throw new Error("The environment has been disposed");
    return this.#arena.results;
  }
}

/** `source` is a scenario, or the name of a task. */
export async function createEnvironment(
  source: Scenario | string,
  given: EnvironmentOptions = {},
): Promise<Environment> {
  if (typeof source !== "string") refuseOpponent(given);
  const { scenario, options } =
    typeof source === "string" ? await loadTask(source, given) : { scenario: source, options: given };
  const plan = await createPlan(scenario, options);
  await Arena.checkFit(plan);
  return new Environment(plan);
}
