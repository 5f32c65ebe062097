/** The public library. */
export * from "./engine/index.js";
export * from "./lab/index.js";
export {
  builtInScenarios,
  type GroupInput,
  InputError,
  jsonSchema,
  limits,
  loadScenario,
  type Problem,
  parseScenario,
  type Scenario,
  scaleScenario,
} from "./scenario/index.js";
export { type Behavior, Cell } from "./scenario/names.js";
export type { Point } from "./scenario/setup.js";
