/** The network in training, with its optimiser and its samples, in a machine of its own. All arithmetic is the kernel's. */
import type { Kernel } from "../../engine/kernel.js";
import { constants } from "../../engine/layout/enums.js";
import { lossTerms } from "../../engine/layout/networks.js";
import { roundUp } from "../../engine/layout/record.js";
import { ThreadScratch } from "../../engine/layout/scratch.js";
import { Trainer } from "../../engine/layout/training.js";
import { Machine } from "../../engine/memory/machine.js";
import { Store, type View } from "../../engine/memory/store.js";
import type { Layer, Network } from "../../engine/networks/api.js";
import { INPUT_PADDING, installNetwork, readLayers } from "../../engine/networks/install.js";
import { listsOf } from "../../engine/networks/wiring.js";
import { actionNamesOf, outputCountOf, outputNamesOf } from "../../engine/policies/spec.js";
import { lendThreads } from "../../engine/world.js";
import type { Transition } from "../environment/types.js";
import { learnsWords } from "./first-network.js";
import type { Match } from "./match.js";
import type { Settings } from "./settings.js";

export type Losses = Record<keyof typeof lossTerms, number>;

/** All that a learner carries from one batch to the next. */
export interface LearnerState {
  arrays: Record<string, Float32Array>;
  numbers: Record<string, number>;
}

/** The values of an agent's own and its team's rewards are two more outputs of the last layer, and start at 0. */
function withValueHeads(layers: readonly Layer[]): Layer[] {
  const { inputs, outputs, weights, ...rest } = layers.at(-1) as Layer;
  const last = { ...rest, inputs, outputs: outputs + 2, weights: new Float32Array(weights.length + 2 * inputs) };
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
    private readonly scratches: View<typeof ThreadScratch>[],
    private readonly first: Network,
    private readonly inputMask: readonly number[],
    private readonly settings: Settings,
  ) {
    const trainer = store.create(Trainer);
    lendThreads(store.machine, trainer.threads, scratches);
    [this.trainer, this.#kernel] = [trainer, store.machine.kernel];
    const { gamma, lambda, clip, entropyWeight, valueWeight, teamWeight, maxGradientNorm } = settings;
    Object.assign(trainer, { gamma, lambda, clip, entropyWeight, valueWeight, teamWeight, maxGradientNorm });
    trainer.armyAdvice = settings.armyAdvice ?? 0;
    Object.assign(trainer, { valueScale: 1, momentumPower: 1, variancePower: 1 });

    const [outputs, actionWidth] = [outputCountOf(first), actionNamesOf(first).length];
    Object.assign(trainer, { inputs: inputMask.length, outputs, actionWidth });
    trainer.inputMask.resize(roundUp(inputMask.length, INPUT_PADDING));
    trainer.inputMask.at.set(inputMask);

    const { network, adam } = trainer;
    installNetwork(network, { ...first, layers: withValueHeads(first.layers) }, scratches, 2);
    trainer.logDeviationsAt = network.parameters.count;
    network.parameters.resize(trainer.logDeviationsAt + network.deviations.count);
    adam.resize(network.parameters.count);
    this.#kernel.adoptDeviations(trainer.address);
    Object.assign(trainer.messages, {
      words: learnsWords(first) ? first.observe.radio : 0,
      places: first.observe.friends,
      layer: listsOf(first).indexOf("friends"),
      saidAt: outputNamesOf(first).indexOf("radio.0"),
    });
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
      const store = new Store(machine);
      const scratches = Array.from({ length: threads }, () => store.create(ThreadScratch));
      return new Learner(store, scratches, first, inputMask, settings);
    } catch (error) {
      machine.pool?.dismiss();
      throw error;
    }
  }

  /** Another, in the same machine and on the same threads. It goes when this one does. */
  beside(first: Network): Learner {
    return new Learner(this.store, this.scratches, first, this.inputMask, this.settings);
  }

  /** A copy, without the value heads. */
  get network(): Network {
    const { network } = this.trainer;
    const noise = this.first.noise?.map((_, action) => network.deviations.at[action] as number);
    return { ...this.first, layers: readLayers(network, this.first), noise };
  }

  /** The steps in the batch so far. */
  get steps(): number {
    return this.trainer.order.count;
  }

  /** The steps that stay together when a batch is shuffled. With memory, they are one agent's in turn. */
  get stretch(): number {
    return this.trainer.network.memory > 0 ? constants.NETWORK_TILE : 1;
  }

  /** When the battles start afresh. */
  forget(): void {
    const { memory } = this.trainer.agents;
    memory.resize(memory.capacity);
    memory.at.fill(0);
  }

  /** Empties the batch, and makes room for about that many steps. Its loss gives the teacher's advice that weight. */
  beginBatch({ teamRows, winReward }: Pick<Match, "teamRows" | "winReward">, steps: number, adviceWeight = 0): void {
    Object.assign(this.trainer, { winReward, adviceWeight });
    const rows = teamRows.length;
    const { agents, samples, order, inputs, messages, actionWidth, network, inputMask } = this.trainer;
    samples.count = order.count = 0;
    agents.resize(rows);
    agents.sample.fill(-1);
    this.#teamRows = teamRows;
    agents.observations.resize(rows * inputs);
    agents.masks.resize(network.isDiscrete ? rows * network.choices : 0);
    agents.memory.resize(rows * network.memory);
    agents.speakers.resize(messages.words > 0 ? rows * messages.places : 0);
    agents.actions.resize(rows * actionWidth);
    agents.advice.resize(rows * actionWidth);
    samples.observations.reserve((steps + 2 * rows) * inputMask.count);
  }

  /** Takes in a step, and draws an action for each row. They are good until the next call. */
  explore(step: Transition, random: number): Float32Array {
    return this.#act(step, random, false);
  }

  /** Takes in the step after the batch's last actions: their rewards, and the value of where they led. */
  endBatch(step: Transition): void {
    this.#act(step, 0, true);
  }

  estimateAdvantages(): void {
    this.#kernel.estimateAdvantages(this.trainer.address);
    if (this.stretch > 1) this.#kernel.sortSamplesByAgent(this.trainer.address);
  }

  shuffle(random: number): void {
    this.#kernel.shuffleSamples(this.trainer.address, random, this.stretch);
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
    for (const [name, array] of Object.entries(this.state.arrays)) array.set(arrays[name] as Float32Array);
    Object.assign(this.trainer, numbers);
    this.#kernel.refreshDerived(this.trainer.address);
  }

  dispose(): void {
    this.store.machine.pool?.dismiss();
  }

  #act(step: Transition, random: number, isLast: boolean): Float32Array {
    const { agents } = this.trainer;
    agents.teamRow.set(this.#teamRows);
    agents.observations.at.set(step.observations);
    agents.reward.set(step.rewards);
    agents.result.set(step.tallies.win);
    agents.active.set(step.active);
    agents.terminated.set(step.terminated);
    agents.truncated.set(step.truncated);
    if (this.trainer.network.isDiscrete) agents.masks.at.set(step.masks);
    if (this.trainer.messages.words > 0) agents.speakers.at.set(step.speakers);
    if (this.trainer.adviceWeight + this.trainer.armyAdvice > 0) agents.advice.at.set(step.advice);
    this.#kernel.act(this.trainer.address, random, isLast);
    return agents.actions.at;
  }
}
