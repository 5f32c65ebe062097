/** What a renderer is given. Every array owns its buffer, so a frame can be transferred between threads. */
import type { BuildingKind, WeaponKind } from "../scenario/names.js";
import type { Ground, Point } from "../scenario/setup.js";

/** What stays the same for a whole battle, with the ground as it was when the scene was taken. */
export interface Scene {
  tick: number;
  tickRate: number;
  /** `layers` counts the surface layers scraped off each cell: 0 shows grass, 1 soil and 2 rock. */
  ground: Ground & { layers: Uint8Array | null };
  teams: { name: string; flag: Point | null }[];
  weapons: { name: string; kind: WeaponKind; blast: number; lockRange: number; spread: number }[];
  types: { name: string; attackRange: number }[];
  buildings: { kind: BuildingKind; team: number; at: Point; health: number }[];
}

/** Units in tile order: those of tile `row * columns + column` run from `tileStart[tile]` to `tileStart[tile + 1]`. */
export interface Sprites {
  count: number;
  tileStart: Int32Array;
  id: Uint32Array;
  /** x and y. */
  position: Float32Array;
  /** x and y of the last tick's move, in `MOTION_STEPS`ths of a unit, for drawing between ticks. */
  motion: Int16Array;
}

export const MOTION_STEPS = 1024;

/** The dead are here too, as wrecks, with health 0. */
export interface TankSprites extends Sprites {
  /**
   * Heading and barrel, in 65,536ths of a turn, but for the lowest four bits. Those hold two numbers from 0 to 3 each,
   * lowest first: the heading's are the front and side armour in thirds; the barrel's are the rear armour, and 1 once
   * all shots are spent.
   */
  pose: Uint16Array;
  /** Team; health, where 255 is full; radius, where 255 is half a cell; ticks since it last fired, up to 255. */
  look: Uint8Array;
}

export interface MissileSprites extends Sprites {
  /** Height above the ground. */
  height: Float32Array;
  /** Team; the position of its kind in `weaponKinds`; ticks flown, up to 255; 1 while it loses height. */
  look: Uint8Array;
}

/** A rectangle of cells as it is now, row by row. */
export interface GroundPatch {
  left: number;
  top: number;
  columns: number;
  rows: number;
  cells: Uint8Array;
  layers: Uint8Array | null;
  heights: Float32Array | null;
}

/** Something that a policy has drawn, in world units. `color` is whatever it gave, meant as a CSS colour. */
export type DebugShape = { x: number; y: number; color?: string } & (
  | { kind: "line"; toX: number; toY: number }
  | { kind: "ring"; radius: number }
  | { kind: "label"; text: string }
);

export interface Frame {
  tick: number;
  /** Square tiles of `size` world units, from the map's origin. */
  tiles: { size: number; columns: number; rows: number };
  tanks: TankSprites;
  missiles: MissileSprites;
  /** By building id; 0 is a ruin. */
  buildingHealth: Float32Array;
  /** By building id: the ticks until its weapon is loaded. */
  buildingReload: Int32Array;
  /** By building id: 1 while a `strike` waits for that. */
  buildingStrike: Uint8Array;
  /** The ground that has changed since the tick that the frame was asked for with. */
  patches: GroundPatch[];
  /** From the latest decision of each policy. */
  debug: DebugShape[];
}
