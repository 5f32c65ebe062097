/** What `train` takes and gives. */
import * as z from "zod";
import { activations } from "../../engine/layout/enums.js";
import type { Network } from "../../engine/networks/api.js";
import { networkLimits } from "../../engine/networks/check.js";
import type { Policy } from "../../engine/policies/api.js";
import { policyLimits } from "../../engine/policies/check.js";
import { MOST_THREADS } from "../../engine/world.js";
import type { Value } from "../../experiments/sweep/experiment.js";
import { limits } from "../../input/index.js";
import { list } from "../../scenario/schema/fields.js";
import type { EnvironmentOptions } from "../environment/types.js";
import { type OwnRewards, ownRewardsSchema } from "./own-rewards.js";

/** A batch keeps all its observations. */
export const MOST_BATCH = 1_000_000;
const MOST_OPPONENTS = 64;

/** All that decides the result, beside the source, the environment's options and the network to start from. */
export const settingsSchema = z.strictObject({
  steps: z.int().min(1).default(4_000_000),
  seed: z.int().min(0).default(1),
  hidden: list(z.int().min(1).max(networkLimits.width), { most: networkLimits.layers - 4 }).default([64, 64]),
  activation: z.enum(activations).default("tanh"),
  memory: z.int().min(0).max(policyLimits.memory).default(0),
  separate: z.boolean().default(false),
  ignore: list(z.string()).default([]),
  imitation: z.int().min(0).optional(),
  armyAdvice: z.number().min(0).max(100).optional(),
  batch: z.int().min(16).max(MOST_BATCH).optional(),
  minibatch: z.int().min(16).default(1024),
  epochs: z.int().min(1).max(100).default(2),
  learningRate: z.number().positive().max(1).default(0.0015),
  gamma: z.number().min(0).max(1).default(0.99),
  lambda: z.number().min(0).max(1).default(0.95),
  clip: z.number().positive().max(1).default(0.2),
  entropyWeight: z.number().min(0).max(10).default(0.002),
  valueWeight: z.number().min(0).max(100).default(1),
  teamWeight: z.number().min(0).max(1000).default(3),
  maxGradientNorm: z.number().positive().max(1e6).default(0.5),
  roundSteps: z.int().min(1).optional(),
  scoreEpisodes: z.int().min(0).max(1_000_000).optional(),
  tanks: z.int().min(1).max(limits.tanks).optional(),
  league: z.boolean().default(false),
});

export type Settings = z.output<typeof settingsSchema>;

const callback = <Value>() => z.custom<(value: Value) => void>((value) => typeof value === "function", "a function");

export const optionsSchema = settingsSchema.extend({
  threads: z.int().min(1).max(MOST_THREADS).optional(),
  environment: z.looseObject({}).default({}),
  against: list(z.union([z.string(), z.looseObject({})]), { most: MOST_OPPONENTS }).optional(),
  mix: z.record(z.string(), list(z.json(), { least: 1 })).optional(),
  rewards: z.union([z.string(), ownRewardsSchema]).optional(),
  from: z.custom<Network | Uint8Array>().optional(),
  checkpoint: z.instanceof(Uint8Array, { error: "a checkpoint's bytes" }).optional(),
  signal: z.custom<AbortSignal>((value) => typeof value === "object", "an AbortSignal").optional(),
  onProgress: callback<TrainingProgress>().optional(),
  onCheckpoint: callback<Uint8Array>().optional(),
  onWarning: callback<string>().optional(),
  onScoring: callback<ScoringProgress>().optional(),
});

/** docs/training.md explains the settings. */
export interface TrainOptions extends z.input<typeof settingsSchema> {
  /** Default: all cores. The result is the same on any number. */
  threads?: number;
  /** What the agents observe, how they act, their rewards, and fixed policies. */
  environment?: Omit<EnvironmentOptions, "threads" | "autoreset">;
  /** What commands the other teams, drawn for each episode. A name is a behaviour's, or a file's, whose code is run. */
  against?: (string | Policy | Network)[];
  /** For each path of a sweep, the values from which each episode draws one. */
  mix?: Record<string, Value[]>;
  /** Rewards of your own, or the name of their module. */
  rewards?: OwnRewards | string;
  /** A network to train further, or a checkpoint's bytes for the one in it. It brings its own layers, observations and actions. */
  from?: Network | Uint8Array;
  /** Carries on from what `onCheckpoint` gave in a run with the same source and settings, to the same result. */
  checkpoint?: Uint8Array;
  /** Ends the training early, with the network as it is then. */
  signal?: AbortSignal;
  /** Called after each batch. */
  onProgress?(progress: TrainingProgress): void;
  /** Called at the start, and after each round. */
  onCheckpoint?(checkpoint: Uint8Array): void;
  /** Called if no reward arrives or no episode ends, with the likely cause. */
  onWarning?(warning: string): void;
  /** Called some times a second while the score is played. */
  onScoring?(progress: ScoringProgress): void;
}

/** The state of training after a batch. */
export interface CurvePoint {
  steps: number;
  episodes: number;
  /** Over the latest episodes. Until one has ended, the win rate is NaN, and the return is of those under way. */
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
  /** At the end of a round with several opponents, or in self-play: the win rate against each fixed one, by its name. */
  scores?: Record<string, number>;
}

export const curveColumns = [
  "steps",
  "episodes",
  "meanReturn",
  "winRate",
  "policyLoss",
  "valueLoss",
  "entropy",
  "divergence",
  "clipped",
] as const satisfies (keyof CurvePoint)[];

export interface ScoringProgress {
  opponent: string;
  /** Played against that opponent so far. */
  episodes: number;
  /** Of the whole score, from 0 to 1. */
  share: number;
}

export interface TrainingProgress extends CurvePoint {
  totalSteps: number;
  stepsPerSecond: number;
  /** The network as it is now; good during the call. */
  network(): Network;
  /** All its points so far, those before a checkpoint too. */
  curve(): CurvePoint[];
}

/** With its 95% interval. */
export interface Interval {
  value: number;
  low: number;
  high: number;
}

/** Of the network as it acts in a battle, on the seeds from 1 to `episodes`, which training never uses. */
export interface OpponentScore {
  opponent: string;
  episodes: number;
  /** Those that were given up before their end, and count as not won. */
  unfinished: number;
  winRate: Interval;
  meanReturn: Interval;
}

/** Its own figures are those against the first opponent. */
export interface Score extends OpponentScore {
  /** The most in any of its battles. */
  tanks: number;
  opponents: OpponentScore[];
  worst: OpponentScore;
}

export interface Training {
  network: Network;
  steps: number;
  /** False if the signal ended it. */
  isFinished: boolean;
  curve: CurvePoint[];
  /** The most in any of its battles, and in the battle that was given. A large one is trained on as a small copy. */
  tanks: { trained: number; given: number };
  warnings: string[];
  /** Null if it is not finished, or `scoreEpisodes` is 0. */
  score: Score | null;
}
