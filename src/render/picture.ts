import type { Events } from "../engine/api.js";
import type { Frame, Scene } from "../engine/frame-types.js";

/** All that a renderer needs to draw one moment of a battle. */
export interface Picture {
  /** Another object here means another battle. */
  scene: Scene;
  frame: Frame;
  /** What has happened since the picture before, to be shown as sparks and explosions. */
  events?: Events;
  /** How far through the frame's tick to draw, from 0 to 1. The default, 1, is the frame exactly. */
  blend?: number;
}

/** Things in the air are drawn this many units up the screen for each unit of height. */
export const LIFT = 0.3;
