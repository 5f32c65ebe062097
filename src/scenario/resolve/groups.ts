/** Groups and their orders, from a scenario or from the `spawn` and `order` commands. */

import { checked, type Report } from "../../input/errors.js";
import type { Path } from "../../input/path.js";
import { parseWith } from "../../input/validate.js";
import { quote } from "../../input/wording.js";
import { type BehaviorTraits, behaviorTraits } from "../behavior-traits.js";
import { behaviors } from "../names.js";
import { type GroupInput, groupSchema, type OrderInput, orderSchema } from "../schema/team.js";
import type { Ground, Group, Order, Point, Setup } from "../setup.js";
import { checkAllOnMap, checkArea, checkCrowding, checkOnMap, checkStarts } from "./places.js";
import { checkFitsGrid } from "./types.js";
import { findNamed } from "./values.js";

/** What a group is checked against. The ground is null when the map could not be read. */
export type World = Pick<Setup, "tickRate" | "types" | "teams" | "buildings"> & { ground: Ground | null };

const copy = (point: Point): Point => [point[0], point[1]];

/** The behaviours that take such stops, as a message lists them. */
function takersOf(...kinds: BehaviorTraits["stops"][]): string {
  const takers = behaviors.filter((behavior) => kinds.includes(behaviorTraits[behavior].stops)).map(quote);
  return takers.join(", ").replace(/, (?=[^,]*$)/, " or ");
}

function buildOrder(input: OrderInput, world: World, team: number, path: Path, report: Report): Order {
  const { fireOnTheMove } = input;
  return { ...buildWork(input, world, team, path, report), ...(fireOnTheMove !== undefined && { fireOnTheMove }) };
}

function buildWork(input: OrderInput, world: World, team: number, path: Path, report: Report): Order {
  const { behavior = "advance", goal, waypoints, policy } = input;
  const takes = behaviorTraits[behavior].stops;
  if (policy !== undefined && behavior !== "policy") {
    report([...path, "policy"], `a policy needs the behavior "policy", not ${quote(behavior)}`);
  }
  if (goal && takes !== "goal" && takes !== "optionalGoal") {
    report([...path, "goal"], `a goal needs the behavior ${takersOf("goal", "optionalGoal")}, not ${quote(behavior)}`);
  }
  if (waypoints && takes !== "waypoints") {
    report([...path, "waypoints"], `waypoints need the behavior ${takersOf("waypoints")}, not ${quote(behavior)}`);
  }
  if (takes === "waypoints") {
    if (!waypoints?.length)
      report([...path, "waypoints"], `the behavior ${quote(behavior)} needs at least one waypoint`);
    checkAllOnMap(world.ground, waypoints ?? [], [...path, "waypoints"], report);
    return { behavior, stops: waypoints?.map(copy) ?? [] };
  }
  if (goal) checkOnMap(world.ground, goal, [...path, "goal"], report);
  const stops = goal ? [copy(goal)] : [];
  if (behavior === "policy") return { behavior, stops, policy: policy ?? world.teams[team]?.name };
  if (goal || takes !== "goal") return { behavior, stops };
  const flags = world.teams.flatMap(({ flag }, index) => (flag && index !== team ? [flag] : []));
  if (flags.length === 0)
    report([...path, "goal"], `the behavior ${quote(behavior)} needs a goal, or an enemy with a flag`);
  return { behavior, stops: flags };
}

function buildPlace({ at, count, area }: GroupInput, world: World, path: Path, report: Report): Group["place"] {
  if (at) {
    if (count !== undefined || area) report(path, 'a group has either "at", or "count" and "area", but not both');
    checkStarts(world, at, [...path, "at"], report);
    return { at: at.map(copy) };
  }
  if (count === undefined) report(path, 'a group needs a "count" of tanks, or the points that they stand "at"');
  if (area) checkArea(world.ground, area, [...path, "area"], report);
  const { columns = 0, rows = 0, cellSize = 0 } = world.ground ?? {};
  return { area: area ? [...area] : [0, 0, columns * cellSize, rows * cellSize] };
}

export function buildGroup(input: GroupInput, world: World, team: number, path: Path, report: Report): Group {
  const type = findNamed(world.types, "type", input.type ?? "default", [...path, "type"], report);
  const tank = world.types[type];
  // Checked on use, as a fine grid is no fault of a default tank that never takes the field.
  if (tank && world.ground) checkFitsGrid(tank, world.ground.cellSize, world.tickRate, report);
  return {
    path,
    team,
    type,
    count: tanksIn(input),
    place: buildPlace(input, world, path, report),
    heading: input.heading ?? null,
    order: buildOrder(input, world, team, path, report),
  };
}

export function tanksIn({ at, count }: GroupInput): number {
  return at?.length ?? count ?? 0;
}

/** Checks a group as a scenario's are checked, against the buildings in `setup`. Throws an `InputError`. */
export function resolveGroup(input: unknown, setup: Setup, team: number, path: Path): Group {
  return checked((report) => {
    const group = buildGroup(parseWith(groupSchema, input, path), setup, team, path, report);
    checkCrowding(setup.ground, [group], report);
    return group;
  });
}

/** Checks an order for tanks of one team. Other keys of `input` are ignored. Throws an `InputError`. */
export function resolveOrder(
  { behavior, goal, waypoints, policy, fireOnTheMove }: OrderInput,
  setup: Setup,
  team: number,
  path: Path,
): Order {
  const input = parseWith(orderSchema, { behavior, goal, waypoints, policy, fireOnTheMove }, path);
  return checked((report) => buildOrder(input, setup, team, path, report));
}
