/**
 * What is trained on. A few million steps are a moment of a large battle, and a handful of episodes of a long one. So
 * training has a small copy of the battle, whose episodes end in good time, and the score has the battle itself.
 */
import { greatest, max, maxIndex, mean, sum } from "d3-array";
import { countTanks } from "../../engine/placement.js";
import { InputError } from "../../input/index.js";
import { defaultEnd, type Scenario, scaleScenario } from "../../scenario/index.js";
import { createPlan, type Plan } from "../environment/plan.js";
import { loadTask, refuseOpponent } from "../environment/tasks.js";
import type { EnvironmentOptions } from "../environment/types.js";
import { withTrainingDefaults } from "./defaults.js";
import type { Loader } from "./loader.js";
import { type Levels, Mix } from "./mix.js";
import type { Stage } from "./opponents.js";
import type { TrainOptions } from "./settings.js";
import { mustRetreat, withTeacher } from "./teacher.js";
import { type Trial, trialOf } from "./trial.js";

/** A scenario, or a task's name. */
export type Source = Scenario | string;

/** A battle of more tanks than `over` is scaled down `to` so many, but keeps a few agents. */
const SIZES = { training: { over: 512, to: 400 }, score: { over: 50_000, to: 20_000 } };
const FEWEST_AGENTS = 8;
/** The size of the copy, where an army's depth decides how it must fight. */
const DEEP_TANKS = 2400;

export type Purpose = keyof typeof SIZES;

/** In steps: a time limit up to `short` is left alone, and one is never cut to less. `undecided` is for a battle that the built-in rules do not finish. */
const EPISODE = { short: 600, undecided: 1500 };
/** An episode may last this many times as long as the built-in rules take. */
const PATIENCE = 3;

/** A policy for a task's other team is meant to play it. */
const withOpponent = (options: EnvironmentOptions): EnvironmentOptions =>
  options.policies?.blue && !options.opponent ? { ...options, opponent: "policy" } : options;

/** The source's scenario, and the options of its environment with training's own defaults. */
export async function settle(
  source: Source,
  given: EnvironmentOptions,
): Promise<{ scenario: Scenario; options: EnvironmentOptions }> {
  // The tasks of version 0 have no gun among their own controls, and so no way to aim one.
  if (typeof source === "string")
    return loadTask(source, withOpponent(given.control ? { aim: "enemy", ...given } : given));
  refuseOpponent(given);
  return { scenario: source, options: await withTrainingDefaults(source, given) };
}

const tanksIn = (scenario: Scenario) =>
  sum(
    scenario.teams.flatMap(({ groups = [] }) => groups),
    ({ count, at }) => count ?? at?.length ?? 0,
  );

const timeLimitOf = ({ end }: Scenario) => end?.ticks ?? defaultEnd.ticks;

interface Size {
  levels: Levels;
  agents: number;
  tanks: number;
}

export class Course {
  /** The draw with the most agents, which gives an environment its rows; and the share of those that a draw has on average. */
  readonly widest: Record<Purpose, Levels>;
  readonly meanShare = { training: 1, score: 1 };
  /** The most tanks that a draw has. */
  readonly tanks = { given: 0, training: 0, score: 0 };
  /** The tick at which training's episodes are cut short, if that is before their own end. */
  horizon: number | undefined;
  readonly #scales = { training: 1, score: 1 };
  #trial: Promise<Trial> | undefined;

  private constructor(
    readonly mix: Mix,
    /** Without `policies`, which are each stage's. */
    readonly options: EnvironmentOptions,
  ) {
    this.widest = { training: mix.first, score: mix.first };
  }

  static async open(source: Source, given: EnvironmentOptions, { mix = {}, tanks }: TrainOptions, loader: Loader) {
    const { scenario, options } = await settle(source, given);
    const { policies = {}, ...rest } = options;
    const base = { scenario: tanks === undefined ? scenario : scaleScenario(scenario, tanks), policies };
    const course = new Course(new Mix(base, mix, loader), { ...rest, state: false });
    const agents = await course.#measure("training", "score");
    course.tanks.given = course.tanks.score;
    if (tanks === undefined && !course.mix.hasTanks)
      for (const purpose of ["training", "score"] as const) await course.#shrink(purpose, agents);
    if (course.tanks.training < course.tanks.given && !options.advice) await course.#deepenIfNeeded();
    await course.#findHorizon();
    const plan = await course.planOf(await course.stageAt(course.widest.training, "training"));
    Object.assign(course.options, await withTeacher(plan, course.options));
    return course;
  }

  async stageAt(levels: Levels, purpose: Purpose): Promise<Stage> {
    const { scenario: given, policies } = await this.mix.stageAt(levels);
    const scale = this.#scales[purpose];
    const scenario = scale < 1 ? scaleScenario(given, Math.max(2, Math.round(scale * tanksIn(given)))) : given;
    const { horizon } = this;
    if (purpose === "score" || horizon === undefined || horizon >= timeLimitOf(scenario)) return { scenario, policies };
    return { scenario: { ...scenario, end: { ...scenario.end, ticks: horizon } }, policies };
  }

  planOf({ scenario, policies }: Stage, options?: EnvironmentOptions): Promise<Plan> {
    return createPlan(scenario, { ...this.options, battles: 1, threads: 1, ...options, policies });
  }

  trial(): Promise<Trial> {
    this.#trial ??= this.stageAt(this.widest.training, "training").then(({ scenario }) => trialOf(scenario));
    return this.#trial;
  }

  /** Gives the mean number of agents, and refuses any value of the mix that gives no sound battle. */
  async #measure(...purposes: [Purpose, ...Purpose[]]): Promise<number> {
    const { mix } = this;
    const [purpose] = purposes;
    const sizes = new Map<string, Size>();
    const measure = async (levels: Levels) => {
      const { agents, setup } = await mix.about(levels, async () => this.planOf(await this.stageAt(levels, purpose)));
      sizes.set(String(levels), { levels, agents: agents.length, tanks: countTanks(setup.groups) });
    };
    for (const levels of mix.samples) await measure(levels);
    const meanAgents = mean(sizes.values(), ({ agents }) => agents) as number;
    // Where there are too many draws to try, the widest is taken to have the widest value of each path.
    const likely = mix.lines.map((line) => maxIndex(line, (levels) => sizes.get(String(levels))?.agents));
    if (!sizes.has(String(likely))) await measure(likely);
    const widest = greatest(sizes.values(), ({ agents }) => agents) as Size;
    for (const each of purposes) {
      this.widest[each] = widest.levels;
      this.meanShare[each] = meanAgents / widest.agents;
      this.tanks[each] = max(sizes.values(), ({ tanks }) => tanks) as number;
    }
    return meanAgents;
  }

  async #shrink(purpose: Purpose, agents: number): Promise<void> {
    const { over, to } = SIZES[purpose];
    const { given } = this.tanks;
    if (given <= over) return;
    this.#scales[purpose] = Math.max(to / given, FEWEST_AGENTS / agents);
    try {
      await this.#measure(purpose);
    } catch (error) {
      // Tanks at fixed points, for one, cannot be scaled.
      if (!(error instanceof InputError)) throw error;
      this.#scales[purpose] = 1;
    }
  }

  async #deepenIfNeeded(): Promise<void> {
    const small = this.#scales.training;
    this.#scales.training = Math.min(1, Math.max(small, DEEP_TANKS / this.tanks.given));
    if (await mustRetreat(await this.planOf(await this.stageAt(this.widest.training, "training")))) {
      Object.assign(this.options, { advice: "retreat", battles: this.options.battles ?? 1 });
      await this.#measure("training");
    } else this.#scales.training = small;
  }

  async #findHorizon(): Promise<void> {
    const stage = await this.stageAt(this.widest.training, "training");
    const { every } = (await this.planOf(stage)).spec;
    const limit = timeLimitOf(stage.scenario);
    if (limit <= EPISODE.short * every) return;
    const { ticks, isDecided } = await this.trial();
    const horizon = isDecided ? Math.max(PATIENCE * ticks, EPISODE.short * every) : EPISODE.undecided * every;
    if (horizon < limit) this.horizon = horizon;
  }
}
