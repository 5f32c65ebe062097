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

/** A rectangle of the world. */
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Units in tile order: those of tile `row * columns + column` run from `tileStart[tile]` to `tileStart[tile + 1]`. */
export interface Sprites {
  count: number;
  tileStart: Int32Array;
  id: Uint32Array;
  /** The ids that were asked for. One of them that is not here does not exist. */
  tracked: number[];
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
  /** How far the hull and the barrel turned in the last tick, in 65,536ths of a turn. */
  swing: Int16Array;
  /** Team; health, where 255 is full; radius, where 255 is half a cell; ticks since it last fired, up to 255. */
  look: Uint8Array;
}

export interface MissileSprites extends Sprites {
  /** Height above the ground. */
  height: Float32Array;
  /** How far it rose in the last tick. */
  climb: Float32Array;
  /** Team; the position of its kind in `weaponKinds`; ticks flown, up to 255; 1 while it loses height. */
  look: Uint8Array;
}

/** Tanks as square texels of `texel` world units, row by row. */
export interface Raster {
  left: number;
  top: number;
  texel: number;
  columns: number;
  rows: number;
  /** The number of tanks that fill a texel. */
  full: number;
  /** Four bytes a texel. Alpha is the square root of how full it is, and multiplies the mean of its tanks' colours. */
  color: Uint8Array;
}

/** The living tanks, and the missiles. */
export interface Density extends Raster {
  /** A byte a texel: as alpha, for the missiles there. */
  fire: Uint8Array;
}

/** What to put in a frame. By default it has every unit, and no raster. */
export interface FrameOptions {
  /** Only the units in the tiles that this touches, or with null none; but always the missiles of buildings. */
  area?: Bounds | null;
  /** The ids of units to have wherever they are. */
  tracked?: { tanks: number[]; missiles: number[] };
  /** The part of the map that `density` is to cover, and the side of its texels. */
  density?: { area: Bounds; texel: number };
  /** The side of the texels of `losses`, which covers the whole map. */
  losses?: { texel: number };
  /** For those two: each team's red, green and blue, from 0 to 1. */
  colors?: number[][];
  /** Gives a buffer of at least that many bytes for `density`. One that is used again is far quicker to fill. */
  allocate?: (bytes: number) => ArrayBuffer;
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
  /** The tiles whose units it has, from `left` and `top` up to but not including `right` and `bottom`. */
  packed: Bounds;
  tanks: TankSprites;
  missiles: MissileSprites;
  density?: Density;
  /** The wrecks. */
  losses?: Raster;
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

/** The tiles that an area touches: all of them for none given, and none for null. */
export function tilesUnder(area: Bounds | null | undefined, { size, columns, rows }: Frame["tiles"]): Bounds {
  if (area === undefined) return { left: 0, top: 0, right: columns, bottom: rows };
  if (area === null) return { left: 0, top: 0, right: 0, bottom: 0 };
  // Missiles that have left the map are in the tiles at its edge.
  const tile = (place: number, count: number) => Math.min(Math.max(Math.floor(place / size), 0), count - 1);
  const [left, top] = [tile(area.left, columns), tile(area.top, rows)];
  return { left, top, right: tile(area.right, columns) + 1, bottom: tile(area.bottom, rows) + 1 };
}
