import type { Events } from "../engine/api.js";
import type { Frame, Scene } from "../engine/frame-types.js";
import type { View } from "./detail.js";

/** How those who use a picture tell its battle what they need of the next ones. */
export interface Wishes {
  show(view: View): void;
  /** Has frames include that unit for a while, wherever it is. */
  track(kind: "tanks" | "missiles", id: number): void;
}

/** All that a renderer needs to draw one moment of a battle. */
export interface Picture {
  /** Another object here means another battle. */
  scene: Scene;
  frame: Frame;
  /** A recent frame with every unit, and rasters of the whole map. It stands in for what `frame` leaves out. */
  survey?: Frame;
  /** What has happened since the picture before, to be shown as sparks and explosions. */
  events?: Events;
  /** How far through the frame's tick to draw, from 0 to 1. The default, 1, is the frame exactly. */
  blend?: number;
  wishes?: Wishes;
}

/** Things in the air are drawn this many units up the screen for each unit of height. */
export const LIFT = 0.3;
