/** One call of `train`: its checked settings, its parts, and its dealings with the caller. */
import * as z from "zod";
import { type Network, specOf } from "../../engine/networks/api.js";
import { checkNetwork } from "../../engine/networks/check.js";
import { RULES_VERSION } from "../../engine/rules-version.js";
import { coreCount, whyNoThreads } from "../../engine/threads/platform.js";
import { parseWith, refuseAt } from "../../input/index.js";
import type { Environment } from "../environment/environment.js";
import { type History, networkInCheckpoint, readCheckpoint, writeCheckpoint } from "./checkpoint.js";
import type { Source } from "./course.js";
import { firstNetwork, inputMaskOf, randomNetwork } from "./first-network.js";
import { type Identity, identityOf } from "./identity.js";
import { emptyLeague } from "./league.js";
import { Learners } from "./learners.js";
import type { Loader } from "./loader.js";
import { Matchmaker } from "./matchmaker.js";
import {
  type CurvePoint,
  MOST_BATCH,
  optionsSchema,
  type Settings,
  settingsSchema,
  type TrainOptions,
} from "./settings.js";
import { Warnings } from "./warnings.js";

/** The default minibatch has no more shards than this, so more threads would only wait. */
const MOST_USEFUL_THREADS = 8;
const LEAST_BATCH = 8192;
/** A default batch follows each agent for at least this many steps, which is about as far as advantages look. */
const LEAST_HORIZON = 32;
/** With many opponents, a round's end is when they change and are scored against, so it comes sooner. */
const ROUND_STEPS = { plain: 1_000_000, manyOpponents: 250_000, league: 200_000 };
/** In steps. */
const MOST_IMITATION = 300_000;
const MILLISECONDS_BETWEEN_TURNS = 100;

export class Run {
  readonly roundSteps: number;
  readonly warnings: Warnings;
  /** While the learner trains an exploiter: the network that this run is for. */
  setAside: Network | undefined;
  readonly #started = performance.now();
  readonly #stepsAtStart: number;
  #gaveWayAt = this.#started;

  constructor(
    readonly settings: Settings,
    readonly identity: Identity,
    readonly matchmaker: Matchmaker,
    readonly learner: Learners,
    readonly history: History,
    private readonly caller: Pick<TrainOptions, "signal" | "onProgress" | "onCheckpoint" | "onWarning">,
  ) {
    const kind = settings.league ? "league" : matchmaker.hasManyOpponents ? "manyOpponents" : "plain";
    this.roundSteps = settings.roundSteps ?? ROUND_STEPS[kind];
    this.warnings = new Warnings(matchmaker.course, matchmaker.rewards !== undefined, history.steps, caller.onWarning);
    this.#stepsAtStart = history.steps;
  }

  get isStopped(): boolean {
    return this.caller.signal?.aborted ?? false;
  }

  get network(): Network {
    const agents = this.matchmaker.probe.agents.some(({ id }) => id >= 0) ? "tanks" : "missiles";
    const training = JSON.stringify({
      steps: this.history.steps,
      seed: this.settings.seed,
      rules: RULES_VERSION,
      agents,
    });
    return { ...(this.setAside ?? this.learner.network), notes: { training } };
  }

  batchFor({ battles, agents }: Environment): number {
    return this.settings.batch ?? Math.min(Math.max(LEAST_BATCH, LEAST_HORIZON * battles * agents.length), MOST_BATCH);
  }

  report(point: CurvePoint): void {
    this.history.curve.push(point);
    const stepsPerSecond = (1000 * (point.steps - this.#stepsAtStart)) / (performance.now() - this.#started);
    this.caller.onProgress?.({
      ...point,
      totalSteps: this.settings.steps,
      stepsPerSecond,
      network: () => this.network,
      curve: () => [...this.history.curve],
    });
  }

  saveCheckpoint(): void {
    this.caller.onCheckpoint?.(writeCheckpoint(this.identity, this.network, this.learner.state, this.history));
  }

  /** Lets the event loop turn now and then, so that messages and signals are heard. */
  async giveWay(): Promise<void> {
    if (performance.now() - this.#gaveWayAt < MILLISECONDS_BETWEEN_TURNS) return;
    await new Promise((resolve) => setTimeout(resolve));
    this.#gaveWayAt = performance.now();
  }

  dispose(): void {
    this.matchmaker.dispose();
    this.learner.dispose();
  }
}

function chooseThreads(asked: number | undefined): number {
  const obstacle = whyNoThreads();
  if (asked === undefined) return obstacle ? 1 : Math.min(coreCount(), MOST_USEFUL_THREADS);
  if (asked > 1 && obstacle) throw new Error(`Cannot run on ${asked} threads: ${obstacle}`);
  return asked;
}

export async function openRun(source: Source, options: TrainOptions, loader: Loader): Promise<Run> {
  const { threads: asked, environment, from, checkpoint, ...rest } = parseWith(optionsSchema, options);
  const settings = z.object(settingsSchema.shape).parse(rest);
  const threads = chooseThreads(asked);
  const given = from && (from instanceof Uint8Array ? networkInCheckpoint(from) : checkNetwork(from, ["from"]));
  settings.imitation ??= given ? 0 : Math.min(MOST_IMITATION, Math.ceil(settings.steps / 3));
  for (const key of ["hidden", "activation", "memory"] as const) {
    if (given && options[key] !== undefined) refuseAt([key], "the network to start from has its own");
  }
  const matchmaker = await Matchmaker.open(
    source,
    {
      ...(given && specOf(given)),
      ...(environment.every !== undefined && { tickRate: undefined }),
      ...environment,
      threads,
    },
    options,
    loader,
  );
  const { spec, agents } = matchmaker.probe;
  const start = given ? checkNetwork({ ...given, ...spec }, ["from"]) : randomNetwork(spec, settings);
  const inputMask = inputMaskOf(start, settings.ignore);
  const first = firstNetwork(start, inputMask, settings.separate ? agents.map(({ policy }) => policy) : []);
  const identity = await identityOf(matchmaker, loader, options, settings, first);

  const learner = await Learners.create(first, inputMask, settings, threads);
  try {
    const saved = checkpoint && readCheckpoint(checkpoint, identity, learner.state);
    if (saved) learner.restore(saved.state);
    const league = settings.league ? emptyLeague(matchmaker.fixed.length) : null;
    const history = saved?.history ?? { steps: 0, rounds: 0, episodes: 0, latest: [], curve: [], rivals: [], league };
    return new Run(settings, identity, matchmaker, learner, history, options);
  } catch (error) {
    learner.dispose();
    throw error;
  }
}
