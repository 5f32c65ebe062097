/** The network in training, with its optimiser and its samples, in a machine of its own. All arithmetic is the kernel's. */
import type { Kernel } from "../../engine/kernel.js";
import { lossTerms } from "../../engine/layout/networks.js";
import { roundUp } from "../../engine/layout/record.js";
import { ThreadScratch } from "../../engine/layout/scratch.js";
import { Trainer } from "../../engine/layout/training.js";
import { Machine } from "../../engine/memory/machine.js";
import { Store, type View } from "../../engine/memory/store.js";
import type { Layer, Network } from "../../engine/networks/api.js";
import { INPUT_PADDING, installLayers, readLayers } from "../../engine/networks/dense.js";
import { lendThreads } from "../../engine/world.js";
import type { Transition } from "../environment/types.js";
import type { Match } from "./match.js";
import type { Settings } from "./settings.js";

export type Losses = Record<keyof typeof lossTerms, number>;

/** All that a learner carries from one batch to the next. */
export interface LearnerState {
  arrays: Record<"parameters" | "momentum" | "variance", Float32Array>;
  numbers: Record<"valueScale" | "momentumPower" | "variancePower", number>;
}

/** A standard deviation of 0.6, in actions that run from -1 to 1. */
const FIRST_LOG_DEVIATION = -0.5;

/** The values of an agent's own and its team's rewards are two more outputs of the last layer, and start at 0. */
function withValueHeads(layers: readonly Layer[]): Layer[] {
  const { inputs, outputs, weights, biases } = layers.at(-1) as Layer;
  const last = { inputs, outputs: outputs + 2, weights: new Float32Array(weights.length + 2 * inputs), biases };
  last.weights.set(weights);
  return layers.with(-1, last);
}

export class Learner {
  readonly trainer: View<typeof Trainer>;
  readonly #kernel: Kernel;
  /** The match's own, which change when an episode has other agents. */
  #teamRows: Int32Array = new Int32Array();

  private constructor(
    private readonly store: Store,
    threads: number,
    private readonly first: Network,
    inputMask: readonly number[],
    settings: Settings,
  ) {
    const trainer = store.create(Trainer);
    const scratches = Array.from({ length: threads }, () => store.create(ThreadScratch));
    lendThreads(store.machine, trainer.threads, scratches);
    [this.trainer, this.#kernel] = [trainer, store.machine.kernel];
    const { gamma, lambda, clip, entropyWeight, valueWeight, teamWeight, maxGradientNorm } = settings;
    Object.assign(trainer, { gamma, lambda, clip, entropyWeight, valueWeight, teamWeight, maxGradientNorm });
    Object.assign(trainer, { valueScale: 1, momentumPower: 1, variancePower: 1 });

    const isDiscrete = first.actions === "discrete";
    const { outputs } = first.layers.at(-1) as Layer;
    Object.assign(trainer, { inputs: inputMask.length, outputs, isDiscrete, actionWidth: isDiscrete ? 1 : outputs });
    trainer.inputMask.resize(roundUp(inputMask.length, INPUT_PADDING));
    trainer.inputMask.at.set(inputMask);

    const { network, deviations, adam } = trainer;
    installLayers(network, { ...first, layers: withValueHeads(first.layers) }, scratches);
    trainer.logDeviationsAt = network.parameters.count;
    deviations.resize(isDiscrete ? 0 : outputs);
    network.parameters.resize(trainer.logDeviationsAt + roundUp(deviations.count, 4));
    network.parameters.at.fill(FIRST_LOG_DEVIATION, trainer.logDeviationsAt);
    adam.resize(network.parameters.count);
    this.#kernel.refreshDerived(trainer.address);
  }

  /** `inputMask` has 1 for each observation to use, and 0 for each to ignore. */
  static async create(
    first: Network,
    inputMask: readonly number[],
    settings: Settings,
    threads: number,
  ): Promise<Learner> {
    const machine = await Machine.create(threads);
    try {
      return new Learner(new Store(machine), threads, first, inputMask, settings);
    } catch (error) {
      machine.pool?.dismiss();
      throw error;
    }
  }

  /** A copy, without the value heads. */
  get network(): Network {
    return { ...this.first, layers: readLayers(this.trainer.network, this.first.layers) };
  }

  /** The steps in the batch so far. */
  get steps(): number {
    return this.trainer.order.count;
  }

  /** Empties the batch, and makes room for about that many steps. */
  beginBatch({ teamRows, winReward }: Pick<Match, "teamRows" | "winReward">, steps: number): void {
    this.trainer.winReward = winReward;
    const rows = teamRows.length;
    const { agents, samples, order, inputs, outputs, actionWidth, isDiscrete, inputMask } = this.trainer;
    samples.count = order.count = 0;
    agents.resize(rows);
    agents.sample.fill(-1);
    this.#teamRows = teamRows;
    agents.observations.resize(rows * inputs);
    agents.masks.resize(isDiscrete ? rows * outputs : 0);
    agents.actions.resize(rows * actionWidth);
    samples.observations.reserve((steps + 2 * rows) * inputMask.count);
  }

  /** Takes in a step, and draws an action for each row. They are good until the next call. */
  explore(step: Transition, random: number): Float32Array {
    return this.#act(step, random, true, false);
  }

  /** Takes in the step after the batch's last actions: their rewards, and the value of where they led. */
  endBatch(step: Transition): void {
    this.#act(step, 0, false, true);
  }

  /** What the network would do in a battle. It empties the batch. */
  bestActions(step: Transition): Float32Array {
    this.beginBatch({ teamRows: new Int32Array(step.active.length), winReward: 0 }, 0);
    return this.#act(step, 0, false, true);
  }

  estimateAdvantages(): void {
    this.#kernel.estimateAdvantages(this.trainer.address);
  }

  shuffle(random: number): void {
    this.#kernel.shuffleSamples(this.trainer.address, random);
  }

  /** Of the loss over the steps from `first` up to `end`, as shuffled. */
  computeGradient(first: number, end: number): void {
    this.#kernel.computeGradient(this.trainer.address, first, end);
  }

  /** Adds the last gradient's terms of the loss, each summed over its steps and times `weight`. */
  addLosses(losses: Losses, weight: number): void {
    for (const term of Object.keys(lossTerms) as (keyof Losses)[]) {
      for (const sum of this.trainer.shards[term]) losses[term] += weight * sum;
    }
  }

  adamStep(learningRate: number): void {
    if (this.#kernel.adamStep(this.trainer.address, learningRate)) return;
    throw new Error("Training has diverged: the gradient is not finite. Try a lower learning rate, or smaller rewards");
  }

  /** Views, good until the learner is next used. */
  get state(): LearnerState {
    const { network, adam, valueScale, momentumPower, variancePower } = this.trainer;
    return {
      arrays: { parameters: network.parameters.at, momentum: adam.momentum, variance: adam.variance },
      numbers: { valueScale, momentumPower, variancePower },
    };
  }

  restore({ arrays, numbers }: LearnerState): void {
    for (const [name, array] of Object.entries(this.state.arrays)) array.set(arrays[name as keyof typeof arrays]);
    Object.assign(this.trainer, numbers);
    this.#kernel.refreshDerived(this.trainer.address);
  }

  dispose(): void {
    this.store.machine.pool?.dismiss();
  }

  #act(step: Transition, random: number, explores: boolean, isLast: boolean): Float32Array {
    const { agents } = this.trainer;
    agents.teamRow.set(this.#teamRows);
    agents.observations.at.set(step.observations);
    agents.reward.set(step.rewards);
    agents.result.set(step.tallies.win);
    agents.active.set(step.active);
    agents.terminated.set(step.terminated);
    agents.truncated.set(step.truncated);
    if (this.trainer.isDiscrete) agents.masks.at.set(step.masks);
    this.#kernel.act(this.trainer.address, random, explores, isLast);
    return agents.actions.at;
  }
}
