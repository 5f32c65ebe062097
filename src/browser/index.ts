/** `enfilade/browser`: a battle in workers, a renderer, and what a page needs to choose a scenario. */

export type { BenchReport } from "../bench/report.js";
export type { BenchOptions } from "../bench/suite.js";
export { SCORE_UNIT, scoreText } from "../bench/wording.js";
export type { Command, Events, Outcome, TeamStats } from "../engine/api.js";
export type { Density, Frame, Raster, Scene } from "../engine/frame-types.js";
export type { MissileInspection, Sighting, TankInspection } from "../engine/inspect.js";
export { EventKind } from "../engine/layout/enums.js";
export type { Network } from "../engine/networks/api.js";
export { readNetwork, writeNetwork } from "../engine/networks/file.js";
export { networkSource } from "../engine/networks/sources.js";
export { RULES_VERSION } from "../engine/rules-version.js";
export { fileKindOf } from "../engine/snapshot/container.js";
export { InputError, locateError, type Problem } from "../input/index.js";
export { loadTask, type Opponent, tasks } from "../learning/environment/tasks.js";
export type { CurvePoint, Score, Training, TrainingProgress, TrainOptions } from "../learning/training/settings.js";
export type { Tryout } from "../learning/training/tryout.js";
export { type BattleLink, embedMap, linkFragment, readLinkFragment, type TimedCommands } from "../recording/link.js";
export * from "../render/index.js";
export { behaviorTraits } from "../scenario/behavior-traits.js";
export { isBuiltIn } from "../scenario/built-in.js";
export { handToBuiltInRules, holdersOf } from "../scenario/holders.js";
export {
  builtInScenarios,
  type GroupInput,
  jsonSchema,
  loadScenario,
  parseScenario,
  resolveScenario,
  type Scenario,
  scaleScenario,
} from "../scenario/index.js";
export { type Behavior, type BuildingKind, behaviors, buildingKinds, Cell } from "../scenario/names.js";
export { readNetworkBytes } from "../scenario/resolve/networks.js";
export type { Area, Point } from "../scenario/setup.js";
export { weaponTraits } from "../scenario/weapon-traits.js";
export type { RecentEvents } from "./event-backlog.js";
export { runBench, train, tryOut } from "./jobs.js";
export { type LiveBattle, type LiveBattleOptions, startBattle } from "./live-battle.js";
export type { BattleSource, BattleStatus, PolicyFault, PolicyOptions, StartOptions } from "./messages.js";
export type { LivePicture } from "./picture-stream.js";
export type { SavedKind } from "./saving.js";
export { loadScenarioText } from "./scenario-text.js";
export type { Strengths } from "./strengths.js";
export type { SwarmChoice, SwarmCourse } from "./swarm-log.js";
