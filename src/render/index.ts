export type { Bounds } from "../engine/frame-types.js";
export { ActionCamera } from "./action-camera.js";
export type { Camera } from "./camera.js";
export type { CameraControls } from "./camera-controls.js";
export type { Picture } from "./picture.js";
export { createRenderer, type Renderer, type RendererOptions } from "./renderer.js";
export type { DrawStats } from "./stats.js";
export { teamColors } from "./team-colors.js";
export { findUnit, nearestTank, type Unit, type UnitRef } from "./units.js";
