/** `enfilade/browser`: a battle in workers, a renderer, and what a page needs to choose a scenario. */
export type { Command, Events, Outcome, TeamStats } from "../engine/api.js";
export type { Frame, Scene } from "../engine/frame-types.js";
export { EventKind } from "../engine/layout/enums.js";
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
export type { RecentEvents } from "./event-backlog.js";
export { type LiveBattle, type LiveBattleOptions, type LivePicture, startBattle } from "./live-battle.js";
export type { BattleStatus } from "./messages.js";
