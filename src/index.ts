/** The public library. */

export { type BenchChange, compareBench, parseBenchReport } from "./bench/compare.js";
export { benchPage, type NamedReport } from "./bench/page.js";
export type { BenchReport, BenchResult, BenchScore } from "./bench/report.js";
export { type BenchOptions, runBench } from "./bench/suite.js";
export { type WorkloadName, workloads as benchWorkloads } from "./bench/workloads.js";
export * from "./engine/index.js";
export { networkSource } from "./engine/networks/sources.js";
export type { Metric, Metrics } from "./experiments/sweep/own-metrics.js";
export { InputError, limits, type Problem } from "./input/index.js";
export { createEnvironment, type Environment } from "./learning/environment/environment.js";
export { loadTask, type Opponent, type Task, tasks } from "./learning/environment/tasks.js";
export type { Agent, Bounds, EnvironmentOptions, Rewards, Tallies, Transition } from "./learning/environment/types.js";
export { curveCsv, curvePage } from "./learning/training/curve.js";
export type { OwnRewards, RewardStep } from "./learning/training/own-rewards.js";
export { train } from "./learning/training/ppo.js";
export type {
  CurvePoint,
  Interval,
  OpponentScore,
  Score,
  ScoringProgress,
  Training,
  TrainingProgress,
  TrainOptions,
} from "./learning/training/settings.js";
export { diffRecordings, type RecordingDifference } from "./recording/diff.js";
export { type BattleLink, embedMap, linkFragment, readLinkFragment, type TimedCommands } from "./recording/link.js";
export { sortEvents } from "./recording/metrics/events.js";
export { Sampler, sampleBattle } from "./recording/metrics/sampler.js";
export { type CsvTable, metricsCsv, policyTraceCsv, swarmCsv, traceCsv } from "./recording/metrics/tables.js";
export { type Mismatch, type Playback, playRecording } from "./recording/playback.js";
export { openRecording, type Recording } from "./recording/reader.js";
export { type Recorder, type RecorderOptions, recordBattle } from "./recording/recorder.js";
export {
  builtInScenarios,
  type GroupInput,
  jsonSchema,
  loadScenario,
  parseScenario,
  type Scenario,
  scaleScenario,
} from "./scenario/index.js";
export { type Behavior, Cell } from "./scenario/names.js";
export type { Point } from "./scenario/setup.js";
export { compilePolicy, loadPolicy } from "./user-code/compile.js";
