/** What PPO works on; see assembly/training and src/learning/training. */
import { lossTerms, NetworkTables } from "./networks.js";
import type { Layout } from "./record.js";
import { listOf } from "./space.js";
import { Threads } from "./work.js";

/** A copy of the environment's last step, with a row for each battle and agent, and the actions for its next. */
const StepRows = {
  name: "StepRows",
  columns: {
    reward: "f32",
    /** 1 if its team has just won, and -1 if it has just lost. */
    result: "f32",
    active: "u8",
    terminated: "u8",
    truncated: "u8",
    /** Another network acts for it, and learns from it. */
    isOthers: "u8",
    /** The sample that waits for this row's reward, or -1. */
    sample: "i32",
    /** The first row of its team in its battle. */
    teamRow: "i32",
    /** In that row: the team's agents, the sum of their rewards but for winning, and the new sample of one, or -1. */
    teamSize: "i32",
    teamSum: "f32",
    mate: "i32",
    /** For the sort of the samples by row: where its next goes. */
    place: "i32",
  },
  parts: {
    observations: listOf("f32"),
    masks: listOf("u8"),
    actions: listOf("f32"),
    advice: listOf("f32"),
    /** What each remembers at its next step, and the rows of those that it hears. */
    memory: listOf("f32"),
    speakers: listOf("i32"),
  },
} as const satisfies Layout;

/** A row for each step of a living agent, and for each last observation, which is there only for its value. */
const Samples = {
  name: "Samples",
  columns: { row: "i32", logProbability: "f32", advantage: "f32", isInArmy: "u8" },
  parts: {
    observations: listOf("f32"),
    masks: listOf("u8"),
    actions: listOf("f32"),
    advice: listOf("f32"),
    /** As it was before the step. */
    memory: listOf("f32"),
  },
} as const satisfies Layout;

/** One part of the reward, with a value of its own, and a row for each sample; see assembly/training/samples.ts. */
const Returns = {
  name: "Returns",
  columns: {
    value: "f32",
    reward: "f32",
    /** The sample from which this one's return goes on, or -1. */
    next: "i32",
    advantage: "f32",
    /** What the value head should have given. */
    target: "f32",
  },
} as const satisfies Layout;

/** See assembly/training/messages.ts. */
const Messages = {
  name: "Messages",
  /** The words that are learned, or 0; the friends that can be heard, and their set; the first word among the outputs. */
  fields: { words: "i32", places: "i32", layer: "i32", saidAt: "i32" },
  /** For each sample: each place's speaking sample or -1, and the deltas of the words heard there and of its own. */
  parts: { speakers: listOf("i32"), heard: listOf("f32"), said: listOf("f32") },
} as const satisfies Layout;

/** A minibatch is cut into shards by its size alone, so that its sums are the same on any number of threads. */
const Shards = {
  name: "Shards",
  columns: lossTerms,
  parts: { gradients: listOf("f32") },
} as const satisfies Layout;

export const Trainer = {
  name: "Trainer",
  fields: {
    /** The numbers in an observation, and the policy's outputs: means, or a logit for each action. */
    inputs: "i32",
    outputs: "i32",
    /** The numbers in an action. */
    actionWidth: "i32",
    /** The parameters end with the logarithm of each continuous action's standard deviation. */
    logDeviationsAt: "i32",
    /** The actions that have one, and the sum of those logarithms. */
    levers: "i32",
    logDeviationSum: "f32",
    gamma: "f32",
    lambda: "f32",
    clip: "f32",
    entropyWeight: "f32",
    valueWeight: "f32",
    teamWeight: "f32",
    /** Of the teacher's advice: for all, and at the least in a large team. */
    adviceWeight: "f32",
    armyAdvice: "f32",
    /** What the environment pays for a win. */
    winReward: "f32",
    maxGradientNorm: "f32",
    /** The value heads work in units of this, the recent size of returns, so that any scale of rewards will do. */
    valueScale: "f32",
    /** Adam's two decay rates, to the power of its steps so far. */
    momentumPower: "f64",
    variancePower: "f64",
    /** For the job at hand: its range of samples or of `order`, its random numbers, and whether it ends the batch. */
    first: "i32",
    end: "i32",
    random: "u32",
    isLast: "u8",
  },
  parts: {
    /** Its last layer has the policy's outputs and then the values of `own` and of `team`. */
    network: NetworkTables,
    /** A row for each parameter. `transposed` has each layer's weights output by output, for the backward pass. */
    adam: { name: "Adam", columns: { gradient: "f32", momentum: "f32", variance: "f32", transposed: "f32" } },
    /** 1 for each input, or 0 for one that the network is not to use. */
    inputMask: listOf("f32"),
    agents: StepRows,
    samples: Samples,
    own: Returns,
    team: Returns,
    /** The samples that have an action. */
    order: listOf("i32"),
    /** Room for those on their way to another order. */
    unsorted: listOf("i32"),
    messages: Messages,
    shards: Shards,
    threads: Threads,
  },
} as const satisfies Layout;
