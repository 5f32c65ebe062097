/** Puts groups of tanks on the map. */
import { InputError, type Problem } from "../scenario/index.js";
import type { Area, Group, Setup } from "../scenario/setup.js";
import { radians } from "./install.js";
import type { OrderBook } from "./orders.js";
import type { World } from "./world.js";

export const countTanks = (groups: readonly Group[]): number => groups.reduce((sum, group) => sum + group.count, 0);

const radiusOf = (setup: Setup, group: Group) => setup.types[group.type]?.radius ?? 0;

/**
 * Finds a point for every tank of the groups, and leaves the points in the kernel's input. It changes nothing in the
 * battle, and throws with every group that does not fit. Tanks with points of their own go first, so that all others keep clear.
 */
export function findPlaces({ setup, state, kernel }: World, groups: readonly Group[], firstGroup: number): void {
  state.input.resize(2 * countTanks(groups));
  const needsRoom = groups.some(({ place }) => "area" in place);
  if (needsRoom) kernel.beginPlacing(state.address);

  let first = 0;
  for (const group of groups) {
    if ("at" in group.place) {
      const points = state.input.at;
      for (const [index, point] of group.place.at.entries()) points.set(point, 2 * (first + index));
      if (needsRoom) kernel.takePoints(state.address, first, group.count, radiusOf(setup, group));
    }
    first += group.count;
  }

  const problems: Problem[] = [];
  first = 0;
  for (const [index, group] of groups.entries()) {
    if ("area" in group.place && group.count > 0) {
      const { area } = group.place;
      const room = kernel.scatter(
        state.address,
        firstGroup + index,
        first,
        group.count,
        radiusOf(setup, group),
        ...area,
      );
      if (room < group.count) problems.push(tooMany(group, area, room));
    }
    first += group.count;
  }
  if (problems.length > 0) throw new InputError(problems);
}

function tooMany({ count, path }: Group, area: Area, room: number): Problem {
  const message =
    `${count} tanks do not fit the area [${area.map((value) => Number(value.toFixed(2))).join(", ")}]: at most ${room} fit, ` +
    "one to each free cell of its largest piece of connected ground";
  return { path: [...path, "count"], message };
}

/** Adds the groups' tanks. They take part in the battle after the kernel's `muster`. */
export function deploy(world: World, orders: OrderBook, groups: readonly Group[], firstGroup: number): void {
  const { state, kernel } = world;
  findPlaces(world, groups, firstGroup);
  for (const table of [state.tanks, state.roster]) table.reserve(table.count + countTanks(groups));
  let first = 0;
  for (const [index, { count, team, type, order, heading }] of groups.entries()) {
    const angle = heading === null ? Number.NaN : radians(heading - 360 * Math.ceil(heading / 360 - 0.5));
    kernel.enlist(state.address, firstGroup + index, first, count, team, type, orders.numberOf(order), angle);
    first += count;
  }
  state.input.release();
}
