/** Finds units in a picture, where they are drawn. */
import { MOTION_STEPS, type Sprites } from "../engine/frame-types.js";
import type { Point } from "../scenario/setup.js";
import { LIFT, type Picture } from "./picture.js";
import { runsWithin } from "./tiles.js";

export interface UnitRef {
  kind: "tank" | "missile" | "building";
  id: number;
}

export interface Unit extends UnitRef {
  team: number;
  at: Point;
  /** From 0 to 1; a missile's is 1. */
  health: number;
}

const BUILDING_RADIUS = 2;

function drawnAt({ position, motion }: Sprites, index: number, blend = 1): Point {
  const along = (axis: number) =>
    (position[2 * index + axis] ?? 0) - ((motion[2 * index + axis] ?? 0) / MOTION_STEPS) * (1 - blend);
  return [along(0), along(1)];
}

function tankAt({ frame: { tanks }, blend }: Picture, index: number): Unit {
  const [team = 0, health = 0] = tanks.look.subarray(4 * index, 4 * index + 2);
  return { kind: "tank", id: tanks.id[index] ?? 0, team, at: drawnAt(tanks, index, blend), health: health / 255 };
}

function missileAt({ frame: { missiles }, blend }: Picture, index: number): Unit {
  const [x, y] = drawnAt(missiles, index, blend);
  const at: Point = [x, y - (missiles.height[index] ?? 0) * LIFT];
  return { kind: "missile", id: missiles.id[index] ?? 0, team: missiles.look[4 * index] ?? 0, at, health: 1 };
}

function buildingAt({ scene, frame }: Picture, id: number): Unit | null {
  const building = scene.buildings[id];
  if (!building) return null;
  const health = Math.min(1, Math.max(0, frame.buildingHealth[id] ?? 0) / (building.health || 1));
  return { kind: "building", id, team: building.team, at: building.at, health };
}

/** Null for a missile that is gone, or an id that was never given out. */
export function findUnit(picture: Picture, { kind, id }: UnitRef): Unit | null {
  if (kind === "building") return buildingAt(picture, id);
  const sprites = kind === "tank" ? picture.frame.tanks : picture.frame.missiles;
  const index = sprites.id.subarray(0, sprites.count).indexOf(id);
  if (index < 0) return null;
  return kind === "tank" ? tankAt(picture, index) : missileAt(picture, index);
}

/** How far outside the view a missile can be and still show in it, because of its height. */
export function greatestLift({ scene }: Picture): number {
  return scene.buildings.length > 0 ? 400 * LIFT : 0;
}

/** The nearest living unit within `reach` of a world point. Only the tiles round the point are searched. */
export function nearestUnit(picture: Picture, [x, y]: Point, reach: number): Unit | null {
  const { tiles, tanks, missiles } = picture.frame;
  let nearest: Unit | null = null;
  let least = reach;
  const consider = (unit: Unit | null, radius = 0) => {
    if (!unit || unit.health === 0) return;
    const distance = Math.hypot(unit.at[0] - x, unit.at[1] - y) - radius;
    if (distance < least) [nearest, least] = [unit, distance];
  };

  const around = { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach };
  for (const [start, end] of runsWithin(around, tiles, tanks)) {
    for (let index = start; index < end; index++) consider(tankAt(picture, index));
  }
  const andBelow = { ...around, bottom: around.bottom + greatestLift(picture) };
  for (const [start, end] of runsWithin(andBelow, tiles, missiles)) {
    for (let index = start; index < end; index++) consider(missileAt(picture, index));
  }
  for (const id of picture.scene.buildings.keys()) consider(buildingAt(picture, id), BUILDING_RADIUS);
  return nearest;
}
