/** Scenarios: what users write, and how it becomes the `Setup` that the engine runs. */
export { builtInScenarios, isBuiltIn } from "./built-in.js";
export { InputError, messageOf, type Problem, placeError, reasonOf, refuseAt, refuseIn } from "./input/errors.js";
export { locateError } from "./input/origins.js";
export { parseWith } from "./input/validate.js";
export { counted, grouped, indexOfName, printable, quote, unknownName } from "./input/wording.js";
export { limits } from "./limits.js";
export { loadScenario, parseScenario } from "./load.js";
export { resolveGroup, resolveOrder } from "./resolve/groups.js";
export { resolveScenario } from "./resolve/scenario.js";
export { scaleScenario } from "./scale.js";
export { point } from "./schema/fields.js";
export { defaultEnd, jsonSchema, type Scenario } from "./schema/scenario.js";
export type { GroupInput } from "./schema/team.js";
