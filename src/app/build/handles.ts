/** What can be taken hold of on the map. Dragging a handle changes the scenario that it was made from. */
import type { Area, GroupInput, Point, Scenario } from "enfilade/browser";
import { areaBetween } from "../overlay.js";
import { areaOf, buildingOf, groupOf, isSame, middleOf, type Stop, type Thing, thingsIn } from "./things.js";

/** A group of more tanks on points than this is for the text. */
export const MOST_POINTS = 500;
const FACING_PIXELS = 44;
const FACING_STEP = 5;
const HALF_BUILDING = 2;

export interface Handle {
  thing: Thing;
  shape: "corner" | "facing" | "stop" | "tank" | "building" | "flag";
  at: Point;
  stop?: Stop;
  drag(to: Point): void;
}

/** The map, and how closely it is being looked at. */
export interface Sheet {
  world: Point;
  cellSize: number;
  zoom: number;
}

/** On whole units, or on cells where those are smaller, and at least `margin` inside the map. */
export function snap([x, y]: Point, { world, cellSize }: Sheet, margin = 0): Point {
  const step = Math.min(1, cellSize);
  const along = (value: number, size: number) =>
    Number((step * Math.round(Math.min(Math.max(value, margin), size - margin) / step)).toFixed(3));
  return [along(x, world[0]), along(y, world[1])];
}

/** The map's own edge is a wall, so nothing stands on it. */
export const snapInside = (point: Point, sheet: Sheet) => snap(point, sheet, Math.min(1, sheet.cellSize));
export const snapBuilding = (point: Point, sheet: Sheet) => snap(point, sheet, HALF_BUILDING);

/** At least a cell each way. */
export function snappedArea(from: Point, to: Point, sheet: Sheet): Area {
  const [x, y, width, height] = areaBetween(snap(from, sheet), snap(to, sheet));
  const side = (length: number) => Number(Math.max(length, sheet.cellSize).toFixed(3));
  return [x, y, side(width), side(height)];
}

function pointHandles(group: GroupInput, key: "at" | "waypoints", thing: Thing, sheet: Sheet): Handle[] {
  return (group[key] ?? []).slice(0, MOST_POINTS).map((at, index) => ({
    thing,
    shape: key === "at" ? "tank" : "stop",
    at,
    stop: { key, index },
    drag(to) {
      group[key] = group[key]?.with(index, snapInside(to, sheet));
    },
  }));
}

function selectedGroupHandles(group: GroupInput, thing: Thing, sheet: Sheet): Handle[] {
  const area = areaOf(group, sheet.world);
  const [x, y, width, height] = area;
  const corners: Point[] = group.at
    ? []
    : [
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
      ];
  const handles = corners.map(
    (at, index): Handle => ({
      thing,
      shape: "corner",
      at,
      drag(to) {
        group.area = snappedArea(corners[(index + 2) % 4] as Point, to, sheet);
      },
    }),
  );

  const [middleX, middleY] = middleOf(area);
  const [angle, reach] = [((group.heading ?? 0) * Math.PI) / 180, FACING_PIXELS / sheet.zoom];
  handles.push({
    thing,
    shape: "facing",
    at: [middleX + reach * Math.cos(angle), middleY + reach * Math.sin(angle)],
    drag([toX, toY]) {
      const degrees = (Math.atan2(toY - middleY, toX - middleX) * 180) / Math.PI;
      group.heading = (FACING_STEP * Math.round(degrees / FACING_STEP) + 360) % 360;
    },
  });
  const moveGoal = (to: Point) => Object.assign(group, { goal: snapInside(to, sheet) });
  if (group.goal)
    handles.push({ thing, shape: "stop", at: group.goal, stop: { key: "goal", index: 0 }, drag: moveGoal });
  return [...handles, ...pointHandles(group, "waypoints", thing, sheet)];
}

export function handlesOf(scenario: Scenario, selected: Thing | null, sheet: Sheet): Handle[] {
  return thingsIn(scenario).flatMap((thing): Handle[] => {
    const [group, building, team] = [groupOf(scenario, thing), buildingOf(scenario, thing), scenario.teams[thing.team]];
    if (group) {
      const own = isSame(thing, selected) ? selectedGroupHandles(group, thing, sheet) : [];
      return [...own, ...pointHandles(group, "at", thing, sheet)];
    }
    if (building) {
      return [
        {
          thing,
          shape: "building",
          at: building.at,
          drag: (to) => Object.assign(building, { at: snapBuilding(to, sheet) }),
        },
      ];
    }
    if (!team?.flag) return [];
    return [
      { thing, shape: "flag", at: team.flag, drag: (to) => Object.assign(team, { flag: snapInside(to, sheet) }) },
    ];
  });
}

/** The nearest handle within reach of a point, or else the smallest army's area that it is in. */
export function grab(scenario: Scenario, selected: Thing | null, sheet: Sheet, [x, y]: Point, pixels: number) {
  const distance = ({ at }: Handle) => Math.hypot(at[0] - x, at[1] - y);
  const [nearest] = handlesOf(scenario, selected, sheet)
    .filter(
      (handle) => distance(handle) <= Math.max(pixels / sheet.zoom, handle.shape === "building" ? HALF_BUILDING : 0),
    )
    .sort((a, b) => distance(a) - distance(b));
  if (nearest) return nearest;

  const [smallest] = thingsIn(scenario)
    .flatMap((thing) => {
      const group = groupOf(scenario, thing);
      const [left = 0, top = 0, width = -1, height = -1] = group?.area ?? [];
      const isInside = x >= left && x <= left + width && y >= top && y <= top + height;
      return group && isInside ? [{ thing, group, left, top, width, height }] : [];
    })
    .sort((a, b) => a.width * a.height - b.width * b.height);
  if (!smallest) return null;
  const { thing, group, left, top, width, height } = smallest;
  const room: Point = [Math.max(sheet.world[0] - width, 0), Math.max(sheet.world[1] - height, 0)];
  return {
    thing,
    stop: undefined,
    drag([toX, toY]: Point) {
      group.area = [...snap([left + toX - x, top + toY - y], { ...sheet, world: room }), width, height];
    },
  };
}
