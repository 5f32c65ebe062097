export type * from "./api.js";
export { createBattle, restoreBattle } from "./battle.js";
export type * from "./frame-types.js";
export type { MissileInspection, Sighting, TankInspection } from "./inspect.js";
export { EventKind, TankState } from "./layout/enums.js";
export type * from "./policies/api.js";
export { RULES_VERSION } from "./rules-version.js";
export { type ByteSource, type FileKind, fileKindOf } from "./snapshot/container.js";
export { type Difference, diffSnapshots } from "./snapshot/diff.js";
