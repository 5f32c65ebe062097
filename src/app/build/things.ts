/** The things in a scenario that stand on its map. */
import {
  type Area,
  type Behavior,
  behaviorTraits,
  type GroupInput,
  type Point,
  type Scenario,
  teamColors,
} from "enfilade/browser";
import { BUILDING_NAMES, counted } from "../format.js";

export interface Thing {
  kind: "groups" | "buildings" | "flag";
  team: number;
  index: number;
}

/** One point of an army. Its goal counts as the first of a list. */
export interface Stop {
  key: "at" | "waypoints" | "goal";
  index: number;
}

export const isSame = <Part extends Thing | Stop>(a?: Part | null, b?: Part | null) =>
  JSON.stringify(a) === JSON.stringify(b);
export const teamName = ({ teams }: Scenario, team: number) => teams[team]?.name ?? `team${team + 1}`;
export const colorsOf = (scenario: Scenario) =>
  teamColors(scenario.teams.map((_, team) => ({ name: teamName(scenario, team) })));

export function thingsIn({ teams }: Scenario): Thing[] {
  return teams.flatMap(({ groups = [], buildings = [], flag }, team) => {
    const lists = { groups, buildings, flag: flag ? [flag] : [] };
    return Object.entries(lists).flatMap(([kind, list]) => list.map((_, index) => ({ kind, team, index }) as Thing));
  });
}

export function groupOf(scenario: Scenario | null, thing: Thing | null): GroupInput | undefined {
  return thing?.kind === "groups" ? scenario?.teams[thing.team]?.groups?.[thing.index] : undefined;
}

export function buildingOf(scenario: Scenario | null, thing: Thing | null) {
  return thing?.kind === "buildings" ? scenario?.teams[thing.team]?.buildings?.[thing.index] : undefined;
}

export function exists(scenario: Scenario, thing: Thing): boolean {
  return Boolean(
    thing.kind === "flag"
      ? scenario.teams[thing.team]?.flag
      : (groupOf(scenario, thing) ?? buildingOf(scenario, thing)),
  );
}

export function remove({ teams }: Scenario, { kind, team, index }: Thing): void {
  if (kind === "flag") delete teams[team]?.flag;
  else teams[team]?.[kind]?.splice(index, 1);
}

/** That stop, if the army has it and can do without it. */
export function spareStop(group: GroupInput | undefined, stop: Stop | null): Stop | null {
  if (!group || !stop) return null;
  const count = stop.key === "goal" ? Number(Boolean(group.goal)) : (group[stop.key]?.length ?? 0);
  return stop.index < count && (stop.key !== "at" || count > 1) ? stop : null;
}

/** An army that is left with nowhere to go advances. */
export function removeStop(group: GroupInput, { key, index }: Stop): void {
  const left = key === "goal" ? [] : (group[key] ?? []).toSpliced(index, 1);
  if (key !== "goal" && left.length > 0) group[key] = left;
  else {
    delete group[key];
    if (behaviorTraits[group.behavior ?? "advance"].stops !== "optionalGoal") delete group.behavior;
  }
}

export function describeGroup({ at, count = 0, type = "tank", behavior = "advance" }: GroupInput): string {
  const size = at?.length ?? count;
  return `${type === "tank" ? counted(size, type) : `${size} × ${type}`}, ${behavior}`;
}

export function describe(scenario: Scenario, thing: Thing): string {
  const [group, building] = [groupOf(scenario, thing), buildingOf(scenario, thing)];
  const what = group ? describeGroup(group) : building ? BUILDING_NAMES[building.type] : "flag";
  return `${teamName(scenario, thing.team)}: ${what}`;
}

/** For a group that stands on points, a speck at the first. */
export function areaOf({ area, at }: GroupInput, [width, height]: Point): Area {
  return at?.[0] ? [...at[0], 0, 0] : (area ?? [0, 0, width, height]);
}

export const middleOf = ([x, y, width, height]: Area): Point => [x + width / 2, y + height / 2];

/** Takes away what the behaviour has no use for, and gives it what it cannot do without. */
export function setBehavior(group: GroupInput, behavior: Behavior, hasEnemyFlag: boolean, world: Point): void {
  const { stops } = behaviorTraits[behavior];
  const rounded = ([x, y]: Point): Point => [Math.floor(x), Math.floor(y)];
  const centre = rounded(middleOf([0, 0, ...world]));
  group.behavior = behavior;
  if (behavior !== "policy") delete group.policy;
  if (stops === "none" || stops === "waypoints") delete group.goal;
  if (stops === "goal" && !hasEnemyFlag) group.goal ??= centre;
  if (stops === "waypoints") group.waypoints ??= [centre, rounded(middleOf(areaOf(group, world)))];
  else delete group.waypoints;
}
