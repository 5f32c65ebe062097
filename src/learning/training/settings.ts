/** What `train` takes and gives. */
import * as z from "zod";
import { activations } from "../../engine/layout/enums.js";
import type { Network } from "../../engine/networks/api.js";
import { networkLimits } from "../../engine/networks/check.js";
import { MOST_THREADS } from "../../engine/world.js";
import { list } from "../../scenario/schema/fields.js";
import type { EnvironmentOptions } from "../environment/types.js";

/** A batch keeps all its observations. */
export const MOST_BATCH = 1_000_000;

/** All that decides the result, beside the source, the environment's options and the network to start from. */
export const settingsSchema = z.strictObject({
  steps: z.int().min(1).default(10_000_000),
  seed: z.int().min(0).default(1),
  hidden: list(z.int().min(1).max(networkLimits.width), { most: networkLimits.layers - 1 }).default([64, 64]),
  activation: z.enum(activations).default("tanh"),
  ignore: list(z.string()).default([]),
  batch: z.int().min(16).max(MOST_BATCH).optional(),
  minibatch: z.int().min(16).default(1024),
  epochs: z.int().min(1).max(100).default(2),
  learningRate: z.number().positive().max(1).default(0.0015),
  gamma: z.number().min(0).max(1).default(0.99),
  lambda: z.number().min(0).max(1).default(0.95),
  clip: z.number().positive().max(1).default(0.2),
  entropyWeight: z.number().min(0).max(10).default(0.005),
  valueWeight: z.number().min(0).max(100).default(1),
  teamWeight: z.number().min(0).max(1000).default(3),
  maxGradientNorm: z.number().positive().max(1e6).default(0.5),
  roundSteps: z.int().min(1).optional(),
  scoreEpisodes: z.int().min(0).max(1_000_000).default(500),
});

export type Settings = z.output<typeof settingsSchema>;

const callback = <Value>() => z.custom<(value: Value) => void>((value) => typeof value === "function", "a function");

export const optionsSchema = settingsSchema.extend({
  threads: z.int().min(1).max(MOST_THREADS).optional(),
  environment: z.looseObject({}).default({}),
  from: z.custom<Network>().optional(),
  checkpoint: z.instanceof(Uint8Array, { error: "a checkpoint's bytes" }).optional(),
  signal: z.custom<AbortSignal>((value) => typeof value === "object", "an AbortSignal").optional(),
  onProgress: callback<TrainingProgress>().optional(),
  onCheckpoint: callback<Uint8Array>().optional(),
});

/** docs/training.md explains the settings. */
export interface TrainOptions extends z.input<typeof settingsSchema> {
  /** Default: all cores. The result is the same on any number. */
  threads?: number;
  /** What the agents observe, how they act, their rewards, and fixed policies. */
  environment?: Omit<EnvironmentOptions, "threads" | "autoreset">;
  /** A network to train further. It brings its own layers, observations and actions. */
  from?: Network;
  /** Carries on from what `onCheckpoint` gave in a run with the same source and settings, to the same result. */
  checkpoint?: Uint8Array;
  /** Ends the training early, with the network as it is then. */
  signal?: AbortSignal;
  /** Called after each batch. */
  onProgress?(progress: TrainingProgress): void;
  /** Called at the start, and after each round. */
  onCheckpoint?(checkpoint: Uint8Array): void;
}

/** The state of training after a batch. */
export interface CurvePoint {
  steps: number;
  episodes: number;
  /** Over the latest episodes, and NaN until one has ended. A return is the mean over an episode's agents. */
  meanReturn: number;
  winRate: number;
  /** Means over the batch's last epoch. */
  policyLoss: number;
  valueLoss: number;
  entropy: number;
  /** An estimate of the Kullback-Leibler divergence from the policy that played the batch. */
  divergence: number;
  /** The share of samples that clipping took out of the gradient. */
  clipped: number;
}

export interface TrainingProgress extends CurvePoint {
  totalSteps: number;
  stepsPerSecond: number;
  /** The network as it is now; good during the call. */
  network(): Network;
}

/** With its 95% interval. */
export interface Interval {
  value: number;
  low: number;
  high: number;
}

/** Of the network as it acts in a battle, on the seeds from 1 to `episodes`, which training never uses. */
export interface Score {
  episodes: number;
  winRate: Interval;
  meanReturn: Interval;
}

export interface Training {
  network: Network;
  steps: number;
  /** False if the signal ended it. */
  isFinished: boolean;
  curve: CurvePoint[];
  /** Null if it is not finished, or `scoreEpisodes` is 0. */
  score: Score | null;
}
