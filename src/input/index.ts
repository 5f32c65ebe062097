/** Reading what users give, whatever it is for: files, JSON, limits, and errors that name their cause. */
export { InputError, messageOf, type Problem, placeError, reasonOf, refuseAt, refuseIn } from "./errors.js";
export { limits } from "./limits.js";
export { locateError } from "./origins.js";
export type { Path } from "./path.js";
export { parseWith } from "./validate.js";
export { choices, counted, grouped, indexOfName, printable, quote, unknownName } from "./wording.js";
