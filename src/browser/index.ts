/** `enfilade/browser`: a battle in workers, a renderer, and what a page needs to choose a scenario. */
export type { Command, Events, Outcome, TeamStats } from "../engine/api.js";
export type { Frame, Scene } from "../engine/frame-types.js";
export type { MissileInspection, Sighting, TankInspection } from "../engine/inspect.js";
export { EventKind } from "../engine/layout/enums.js";
export { fileKindOf } from "../engine/snapshot/container.js";
export type { BenchReport } from "../lab/bench/report.js";
export type { BenchOptions } from "../lab/bench/suite.js";
export { type BattleLink, embedMap, linkFragment, readLinkFragment, type TimedCommands } from "../lab/link.js";
export * from "../render/index.js";
export {
  builtInScenarios,
  type GroupInput,
  InputError,
  loadScenario,
  locateError,
  type Problem,
  parseScenario,
  resolveScenario,
  type Scenario,
  scaleScenario,
} from "../scenario/index.js";
export { Cell } from "../scenario/names.js";
export type { Area, Point } from "../scenario/setup.js";
export { runBench } from "./bench.js";
export type { RecentEvents } from "./event-backlog.js";
export { type LiveBattle, type LiveBattleOptions, type LivePicture, startBattle } from "./live-battle.js";
export type { BattleSource, BattleStatus, StartOptions } from "./messages.js";
export type { SavedKind } from "./saving.js";
