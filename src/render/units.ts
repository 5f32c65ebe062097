/** Finds units in a picture, where they are drawn. */
import { type Bounds, MOTION_STEPS, type Sprites } from "../engine/frame-types.js";
import type { Point } from "../scenario/setup.js";
import { LIFT, type Picture } from "./picture.js";
import { missilesWithin, type Run, tanksWithin } from "./tiles.js";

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
/** A press this share of the reach from a tank's middle is on the tank, however small it is drawn. */
const ON_TANK_SHARE = 0.4;

function drawnAt({ position, motion }: Sprites, index: number, blend = 1): Point {
  const along = (axis: number) =>
    (position[2 * index + axis] ?? 0) - ((motion[2 * index + axis] ?? 0) / MOTION_STEPS) * (1 - blend);
  return [along(0), along(1)];
}

/** The units of a frame, and how far through its tick they are drawn. */
type Moment = Pick<Picture, "frame" | "blend">;

function tankAt({ frame: { tanks }, blend }: Moment, index: number): Unit {
  const [team = 0, health = 0] = tanks.look.subarray(4 * index, 4 * index + 2);
  // The frame rounds health up, so that a living tank never has none. The middle of that step is the best guess.
  const share = health === 0 || health === 255 ? health / 255 : (health - 0.5) / 255;
  return { kind: "tank", id: tanks.id[index] ?? 0, team, at: drawnAt(tanks, index, blend), health: share };
}

function missileAt({ frame: { missiles }, blend = 1 }: Moment, index: number): Unit {
  const [x, y] = drawnAt(missiles, index, blend);
  const height = Math.max((missiles.height[index] ?? 0) - (missiles.climb[index] ?? 0) * (1 - blend), 0);
  const at: Point = [x, y - height * LIFT];
  return { kind: "missile", id: missiles.id[index] ?? 0, team: missiles.look[4 * index] ?? 0, at, health: 1 };
}

function buildingAt({ scene, frame }: Picture, id: number): Unit | null {
  const building = scene.buildings[id];
  if (!building) return null;
  const health = Math.min(1, Math.max(0, frame.buildingHealth[id] ?? 0) / (building.health || 1));
  return { kind: "building", id, team: building.team, at: building.at, health };
}

/**
 * Null for a missile that is gone, or an id that was never given out. A unit that is out of view is found as the survey
 * has it, and the frames that follow then bring it up to date.
 */
export function findUnit(picture: Picture, { kind, id }: UnitRef): Unit | null {
  if (kind === "building") return buildingAt(picture, id);
  const [table, unitAt] = kind === "tank" ? (["tanks", tankAt] as const) : (["missiles", missileAt] as const);
  const { frame, survey, wishes } = picture;
  wishes?.track(table, id);
  const index = frame[table].id.indexOf(id);
  if (index >= 0) return unitAt(picture, index);
  if (!survey || frame[table].tracked.includes(id)) return null;
  const surveyed = survey[table].id.indexOf(id);
  if (surveyed < 0) return null;
  // A missile that was where the frame looks, and is not in it, has ended.
  const { left, top, right, bottom } = frame.packed;
  const [column = 0, row = 0] = drawnAt(survey[table], surveyed).map((place) => place / frame.tiles.size);
  const isGone =
    kind === "missile" && (isWhole(frame) || (column >= left && column < right && row >= top && row < bottom));
  return isGone ? null : unitAt({ frame: survey }, surveyed);
}

const isWhole = ({ packed, tiles }: Picture["frame"]) =>
  (packed.right - packed.left) * (packed.bottom - packed.top) === tiles.columns * tiles.rows;

/** How far outside the view a missile can be and still show in it, because of its height. */
export function greatestLift({ scene }: Picture): number {
  return scene.buildings.length > 0 ? 400 * LIFT : 0;
}

const distanceTo = ([x, y]: Point, { kind, at }: Unit) =>
  Math.hypot(at[0] - x, at[1] - y) - (kind === "building" ? BUILDING_RADIUS : 0);

function nearestOf(units: Iterable<Unit | null>, point: Point, reach: number): Unit | null {
  let nearest: Unit | null = null;
  let least = reach;
  for (const unit of units) {
    if (unit && unit.health > 0 && distanceTo(point, unit) <= least) [nearest, least] = [unit, distanceTo(point, unit)];
  }
  return nearest;
}

/** The tanks in the tiles that `bounds` touches, from the frame and from the survey. */
function tankRuns(picture: Picture, bounds: Bounds): [Moment, Run[]][] {
  const [fresh, surveyed] = tanksWithin(picture, bounds);
  return [
    [picture, fresh],
    [{ frame: picture.survey ?? picture.frame }, surveyed],
  ];
}

/** Only the tiles round the point are searched. */
function* unitsAround(picture: Picture, kind: "tanks" | "missiles", [x, y]: Point, reach: number): Iterable<Unit> {
  const lift = kind === "missiles" ? greatestLift(picture) : 0;
  const around = { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach + lift };
  const sources: [Moment, Run[]][] =
    kind === "tanks" ? tankRuns(picture, around) : [[picture, missilesWithin(picture, around)]];
  for (const [moment, runs] of sources) {
    for (const [start, end] of runs) {
      for (let index = start; index < end; index++) yield (kind === "tanks" ? tankAt : missileAt)(moment, index);
    }
  }
}

/** The nearest living tank within `reach` of a world point, of those that pass the test. */
export function nearestTank(picture: Picture, point: Point, reach: number, test = (_: Unit) => true): Unit | null {
  return nearestOf([...unitsAround(picture, "tanks", point, reach)].filter(test), point, reach);
}

/** The nearest living unit within `reach` of a world point. */
export function nearestUnit(picture: Picture, point: Point, reach: number): Unit | null {
  const buildings = picture.scene.buildings.map((_, id) => buildingAt(picture, id));
  const solid = nearestOf([nearestTank(picture, point, reach), ...buildings], point, reach);
  // Missiles fly thickest over what they are aimed at, so they must not take a press that is on a hull.
  if (solid && distanceTo(point, solid) <= Math.max(ON_TANK_SHARE * reach, picture.scene.ground.cellSize / 2))
    return solid;
  return nearestOf([solid, ...unitsAround(picture, "missiles", point, reach)], point, reach);
}

/** The ids of the living tanks within the bounds, by team and in rising order. */
export function livingTanksIn(picture: Picture, bounds: Bounds): Uint32Array[] {
  const sources = tankRuns(picture, bounds);
  const forEachInside = (visit: (id: number, team: number) => void) => {
    for (const [{ frame }, runs] of sources) {
      const { position, look, id } = frame.tanks;
      for (const [start, end] of runs) {
        for (let index = start; index < end; index++) {
          const x = position[2 * index] ?? 0;
          const y = position[2 * index + 1] ?? 0;
          const isInside = x >= bounds.left && x <= bounds.right && y >= bounds.top && y <= bounds.bottom;
          if (isInside && look[4 * index + 1] !== 0) visit(id[index] ?? 0, look[4 * index] ?? 0);
        }
      }
    }
  };
  // A list by id is sorted already, and has once a tank that the frame and the survey put in different tiles.
  let highest = 0;
  forEachInside((id) => {
    highest = Math.max(highest, id);
  });
  const teamOf = new Int8Array(highest + 1).fill(-1);
  const sizes = new Uint32Array(picture.scene.teams.length);
  forEachInside((id, team) => {
    if (teamOf[id] === -1) (sizes[team] as number)++;
    teamOf[id] = team;
  });
  const byTeam = Array.from(sizes, (size) => new Uint32Array(size));
  for (let id = highest; id >= 0; id--) {
    const team = teamOf[id] as number;
    if (team >= 0) (byTeam[team] as Uint32Array)[--(sizes[team] as number)] = id;
  }
  return byTeam;
}
