/** Scenarios: what users write, and how it becomes the `Setup` that the engine runs. */
export { builtInScenarios, isBuiltIn } from "./built-in.js";
export { loadScenario, parseScenario } from "./load.js";
export { resolveGroup, resolveOrder } from "./resolve/groups.js";
export { resolveScenario } from "./resolve/scenario.js";
export { scaleScenario } from "./scale.js";
export { point } from "./schema/fields.js";
export { defaultEnd, jsonSchema, type Scenario } from "./schema/scenario.js";
export type { GroupInput } from "./schema/team.js";
