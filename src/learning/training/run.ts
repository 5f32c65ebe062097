/** One call of `train`: its checked settings, its parts, and its dealings with the caller. */
import { buf as crc32 } from "crc-32";
import { strToU8 } from "fflate";
import { isNetwork, type Network, specOf } from "../../engine/networks/api.js";
import { checkNetwork } from "../../engine/networks/check.js";
import { writeNetwork } from "../../engine/networks/file.js";
import { RULES_VERSION } from "../../engine/rules-version.js";
import { coreCount, whyNoThreads } from "../../engine/threads/platform.js";
import { parseWith, refuseAt } from "../../input/index.js";
import { embedMap } from "../../recording/link.js";
import type { Environment } from "../environment/environment.js";
import { loadTask } from "../environment/tasks.js";
import { type History, type Identity, readCheckpoint } from "./checkpoint.js";
import { inputMaskOf, masked, randomNetwork } from "./first-network.js";
import { Learner } from "./learner.js";
import { Matchmaker, type Source } from "./matchmaker.js";
import { type CurvePoint, MOST_BATCH, optionsSchema, type Settings, type TrainOptions } from "./settings.js";

/** The default minibatch has no more shards than this, so more threads would only wait. */
const MOST_USEFUL_THREADS = 8;
const LEAST_BATCH = 8192;
/** A default batch follows each agent for at least this many steps, which is about as far as advantages look. */
const LEAST_HORIZON = 32;
/** A round of self-play has one rival, so it is shorter. */
const ROUND_STEPS = { plain: 1_000_000, selfPlay: 250_000 };
const MILLISECONDS_BETWEEN_TURNS = 100;

export class Run {
  readonly roundSteps: number;
  readonly #started = performance.now();
  readonly #stepsAtStart: number;
  #gaveWayAt = this.#started;

  constructor(
    readonly settings: Settings,
    readonly identity: Identity,
    readonly matchmaker: Matchmaker,
    readonly learner: Learner,
    readonly history: History,
    private readonly caller: Pick<TrainOptions, "signal" | "onProgress">,
  ) {
    this.roundSteps = settings.roundSteps ?? ROUND_STEPS[matchmaker.isSelfPlay ? "selfPlay" : "plain"];
    this.#stepsAtStart = history.steps;
  }

  get isStopped(): boolean {
    return this.caller.signal?.aborted ?? false;
  }

  get network(): Network {
    const training = JSON.stringify({ steps: this.history.steps, seed: this.settings.seed, rules: RULES_VERSION });
    return { ...this.learner.network, notes: { training } };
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
    });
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

const digestOf = (data: string | Uint8Array) => String(crc32(typeof data === "string" ? strToU8(data) : data));

async function identityOf(
  source: Source,
  { environment = {} }: TrainOptions,
  settings: Settings,
  first: Network,
): Promise<Identity> {
  const { policies = {}, ...options } = environment;
  const ofPolicies = Object.entries(policies).map(([name, policy]) => [
    `the policy ${name}`,
    digestOf(isNetwork(policy) ? writeNetwork(policy) : JSON.stringify(policy) + policy.decide),
  ]);
  const ofValues = Object.entries({ ...options, ...settings, "the rules version": RULES_VERSION })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, JSON.stringify(value)]);
  return {
    "the battle": digestOf(
      JSON.stringify(typeof source === "string" ? await loadTask(source) : await embedMap(source)),
    ),
    ...Object.fromEntries([...ofValues, ...ofPolicies]),
    "the first weights": digestOf(writeNetwork(first)),
  };
}

function chooseThreads(asked: number | undefined): number {
  const obstacle = whyNoThreads();
  if (asked === undefined) return obstacle ? 1 : Math.min(coreCount(), MOST_USEFUL_THREADS);
  if (asked > 1 && obstacle) throw new Error(`Cannot run on ${asked} threads: ${obstacle}`);
  return asked;
}

export async function openRun(source: Source, options: TrainOptions): Promise<Run> {
  const {
    threads: asked,
    environment,
    from,
    checkpoint,
    signal,
    onProgress,
    onCheckpoint: _,
    ...settings
  } = parseWith(optionsSchema, options);
  const threads = chooseThreads(asked);
  const given = from && checkNetwork(from, ["from"]);
  for (const key of ["hidden", "activation"] as const) {
    if (given && options[key] !== undefined) refuseAt([key], "the network to start from has its own");
  }
  const matchmaker = await Matchmaker.open(source, { ...(given && specOf(given)), ...environment, threads });
  const { observationNames, spec } = matchmaker.probe;
  const inputMask = inputMaskOf(observationNames, settings.ignore);
  const start = given
    ? checkNetwork({ ...given, ...spec }, ["from"])
    : randomNetwork(spec, observationNames.length, settings);
  const first = masked(start, inputMask);
  const identity = await identityOf(source, options, settings, first);

  const learner = await Learner.create(first, inputMask, settings, threads);
  try {
    const saved = checkpoint && readCheckpoint(checkpoint, identity, learner.state, first);
    if (saved) learner.restore(saved.state);
    const history = saved?.history ?? { steps: 0, rounds: 0, episodes: 0, latest: [], curve: [], rivals: [] };
    return new Run(settings, identity, matchmaker, learner, history, { signal, onProgress });
  } catch (error) {
    learner.dispose();
    throw error;
  }
}
