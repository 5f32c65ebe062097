/** A learner for the network, and one for each of its `others`. They all take in every step, and learn from their own agents. */
import { sum } from "d3-array";
import type { Network } from "../../engine/networks/api.js";
import type { Transition } from "../environment/types.js";
import { Learner, type LearnerState } from "./learner.js";
import type { Match } from "./match.js";
import type { Settings } from "./settings.js";

/** The first learner's state has its own names, and each other's are numbered. */
const nameOf = (name: string, member: number) => (member > 0 ? `${name}.${member}` : name);

export class Learners {
  /** For each row of the match, the learner that it belongs to. */
  #owners = new Uint8Array();

  private constructor(
    readonly members: readonly [Learner, ...Learner[]],
    /** Of those after the first. */
    private readonly policies: readonly string[],
  ) {}

  static async create({ others = [], ...first }: Network, inputMask: number[], settings: Settings, threads: number) {
    const learner = await Learner.create(first, inputMask, settings, threads);
    const rest = others.map(({ layers, noise }) => learner.beside({ ...first, layers, noise }));
    return new Learners(
      [learner, ...rest],
      others.map(({ policy }) => policy),
    );
  }

  get network(): Network {
    const [{ network }, ...rest] = this.members;
    const others = rest.map(({ network: { layers, noise } }, at) => ({
      policy: this.policies[at] as string,
      layers,
      noise,
    }));
    return others.length > 0 ? { ...network, others } : network;
  }

  get steps(): number {
    return sum(this.members, ({ steps }) => steps);
  }

  get state(): LearnerState {
    const merged = <Part extends keyof LearnerState>(part: Part) =>
      Object.fromEntries(
        this.members.flatMap(({ state }, member) =>
          Object.entries(state[part]).map(([name, value]) => [nameOf(name, member), value]),
        ),
      ) as LearnerState[Part];
    return { arrays: merged("arrays"), numbers: merged("numbers") };
  }

  restore(state: LearnerState): void {
    for (const [member, learner] of this.members.entries()) {
      const own = <Part extends keyof LearnerState>(part: Part) =>
        Object.fromEntries(
          Object.keys(learner.state[part]).map((name) => [name, state[part][nameOf(name, member)]]),
        ) as LearnerState[Part];
      learner.restore({ arrays: own("arrays"), numbers: own("numbers") });
    }
  }

  /** When a match's battles start afresh. */
  beginRound({ agents, battles }: Match): void {
    const owners = agents.map(({ policy }) => this.policies.indexOf(policy) + 1);
    this.#owners = new Uint8Array(battles * agents.length).map((_, row) => owners[row % agents.length] as number);
    for (const learner of this.members) learner.forget();
  }

  beginBatch(match: Match, steps: number, adviceWeight: number): void {
    for (const [member, learner] of this.members.entries()) {
      learner.beginBatch(match, steps, adviceWeight);
      learner.trainer.agents.isOthers.set(this.#owners.map((owner) => Number(owner !== member)));
    }
  }

  explore(step: Transition, random: number): Float32Array {
    const drawn = this.members.map((learner) => learner.explore(step, random));
    const actions = drawn[0] as Float32Array;
    const width = actions.length / this.#owners.length;
    for (let at = 0; drawn.length > 1 && at < actions.length; at++)
      actions[at] = drawn[this.#owners[Math.floor(at / width)] as number]?.[at] as number;
    return actions;
  }

  endBatch(step: Transition): void {
    for (const learner of this.members) learner.endBatch(step);
  }

  /** Hands what listeners ask of the words that they heard to the speakers' own learners, whose samples are numbered alike. */
  passMessages(): void {
    const { samples, messages } = this.members[0].trainer;
    if (this.members.length === 1 || messages.words === 0) return;
    const deltas = this.members.map(({ trainer }) => trainer.messages.said.at);
    const [{ row }, { words }] = [samples, messages];
    for (let at = 0; at < row.length * words; at++) {
      const total = sum(deltas, (said) => said[at]);
      const owner = this.#owners[row[Math.floor(at / words)] as number];
      for (const [member, said] of deltas.entries()) said[at] = member === owner ? total : 0;
    }
  }

  dispose(): void {
    this.members[0].dispose();
  }
}
