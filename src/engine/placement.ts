/** Puts groups of tanks on the map. */
import { InputError, type Problem } from "../input/index.js";
import type { Area, Group, Point, Setup } from "../scenario/setup.js";
import { radians } from "./install.js";
import type { OrderBook } from "./orders.js";
import type { World } from "./world.js";

export const countTanks = (groups: readonly Group[]): number => groups.reduce((sum, group) => sum + group.count, 0);

const radiusOf = (setup: Setup, group: Group) => setup.types[group.type]?.radius ?? 0;

/** A group, and x and y for each of its tanks. */
export interface Placed {
  group: Group;
  points: Float64Array;
}

/** More room than this, in the kernel's input, is given back after use. */
const KEPT_INPUT = 4096;

function putPoints({ state: { input } }: World, points: Float64Array): void {
  input.resize(points.length);
  input.at.set(points);
}

function pointsAt(at: readonly Point[]): Float64Array {
  const points = new Float64Array(2 * at.length);
  for (const [index, point] of at.entries()) points.set(point, 2 * index);
  return points;
}

/**
 * Finds a point for every tank of the groups, clear of all that were placed since the kernel's `beginPlacing`. It
 * changes nothing in the battle, and throws with every group that does not fit. Tanks with points of their own go
 * first, so that the others keep clear.
 */
export function findPlaces(world: World, groups: readonly Group[], firstGroup: number): Placed[] {
  const { setup, state, kernel } = world;
  const placed = groups.map((group) => ({ group, points: pointsAt("at" in group.place ? group.place.at : []) }));
  for (const { group, points } of placed) {
    if (points.length === 0) continue;
    putPoints(world, points);
    kernel.takePoints(state.address, radiusOf(setup, group));
  }

  const problems: Problem[] = [];
  for (const [index, own] of placed.entries()) {
    const { place, count } = own.group;
    if (!("area" in place) || count === 0) continue;
    const room = kernel.scatter(state.address, firstGroup + index, count, radiusOf(setup, own.group), ...place.area);
    if (room < count) problems.push(tooMany(own.group, place.area, room));
    else own.points = state.input.at.slice();
  }
  if (problems.length > 0) throw new InputError(problems);
  return placed;
}

function tooMany({ count, path }: Group, area: Area, room: number): Problem {
  const message =
    `${count} tanks do not fit the area [${area.map((value) => Number(value.toFixed(2))).join(", ")}]: at most ${room} fit, ` +
    "one to each free cell of its largest piece of connected ground";
  return { path: [...path, "count"], message };
}

/** Adds the groups' tanks. They take part in the battle after the kernel's `muster`. */
export function deploy(world: World, orders: OrderBook, placed: readonly Placed[], firstGroup: number): void {
  const { state, kernel } = world;
  const added = countTanks(placed.map(({ group }) => group));
  for (const table of [state.tanks, state.roster]) table.reserve(table.count + added);
  for (const [index, { group, points }] of placed.entries()) {
    const { count, team, type, order, heading } = group;
    const angle = heading === null ? Number.NaN : radians(heading - 360 * Math.ceil(heading / 360 - 0.5));
    putPoints(world, points);
    kernel.enlist(state.address, firstGroup + index, count, team, type, orders.numberOf(order), angle);
  }
  if (state.input.capacity > KEPT_INPUT) state.input.release();
}
