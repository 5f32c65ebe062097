export type * from "./api.js";
export { createBattle } from "./battle.js";
export type * from "./frame-types.js";
export { EventKind, TankState } from "./layout/enums.js";
