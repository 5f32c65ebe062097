/** From a run of an experiment to the scenario and policies that it fights with. */
import { indexOfName, parseWith, refuseIn, unknownName } from "../../input/index.js";
import { handToBuiltInRules, holdersOf, teamNamesOf } from "../../scenario/holders.js";
import { type Scenario, scaleScenario } from "../../scenario/index.js";
import { scenarioSchema } from "../../scenario/schema/scenario.js";
import { enter, enterMissiles, entrantTeamOf } from "./entrants.js";
import { type Design, pathsOf, type Run, type Value, valuesOf, valueText } from "./experiment.js";
import { swapSides } from "./swap.js";

/** As the value of `policies.NAME`, leaves those units to the built-in rules. */
const NO_POLICY = "none";

export interface PolicyChoice {
  file: string;
  params: Record<string, number>;
}

export interface Setting {
  scenario: Scenario;
  policies: Map<string, PolicyChoice>;
}

type Branch = Record<string | number, unknown>;

/** `policies.red` names a file, and `policies.red.params.keepAway` one of its parameters. */
export function policyPathOf(path: string): { holder: string; param?: string } | undefined {
  const [, holder, param] = /^policies\.(.+?)(?:\.params\.(.+))?$/.exec(path) ?? [];
  return holder === undefined ? undefined : { holder, param };
}

function indexIn(list: unknown[], key: string, scenario: Scenario, place: string): number {
  const names = list === scenario.teams ? teamNamesOf(scenario) : [];
  const named = indexOfName(names, key);
  if (named >= 0) return named;
  if (/^\d+$/.test(key) && Number(key) < list.length) return Number(key);
  if (names.length > 0) refuseIn(place, unknownName("team", key, names));
  refuseIn(place, `"${key}" is not a place in a list of ${list.length}; they count from 0`);
}

/** Objects on the way are made if need be, since most values of a scenario are left to their defaults, as `null` does. */
function setValue(scenario: Scenario, path: string, value: Value): void {
  const place = `--vary ${path}`;
  const keys = path.split(".");
  let branch = scenario as Branch;
  for (const [depth, name] of keys.entries()) {
    if (name === "" || name === "__proto__") refuseIn(place, `"${name}" cannot be part of a path`);
    const key = Array.isArray(branch) ? indexIn(branch, name, scenario, place) : name;
    if (depth === keys.length - 1) {
      if (value === null) delete branch[key];
      else branch[key] = structuredClone(value);
      return;
    }
    if (!Object.hasOwn(branch, key)) branch[key] = {};
    if (typeof branch[key] !== "object" || branch[key] === null) {
      refuseIn(place, `${keys.slice(0, depth + 1).join(".")} is a single value, with nothing inside`);
    }
    branch = branch[key] as Branch;
  }
}

/** A path to a type that no group has would make a new one, and every cell would be the same battle. */
export function checkIsUsed(path: string, { scenario: { types = {} } }: Design, varied: Scenario[]): void {
  const [section, name = "", field] = path.split(".");
  if (section !== "types" || field === undefined || name === "default" || Object.hasOwn(types, name)) return;
  if (varied.some(({ teams }) => teams.some(({ groups }) => groups?.some(({ type }) => type === name)))) return;
  refuseIn(`--vary ${path}`, unknownName("type", name, [...new Set(["default", ...Object.keys(types)])]));
}

/** Hands teams to their entrants, and gives the files that those need. What else waits for a policy gets none. */
function enterAll(
  scenario: Scenario,
  varied: Map<string, Value>,
  { policies }: Design,
): [holder: string, file: string][] {
  const entered = [...varied].filter(([path]) => entrantTeamOf(path));
  if (entered.length === 0) return [];
  delete scenario.networks;
  const files = entered.flatMap(([path, value]): [string, string][] => {
    const holder = enter(scenario, entrantTeamOf(path) as string, valueText(value));
    return holder === undefined ? [] : [[holder, valueText(value)]];
  });
  const given = new Set([
    ...Object.keys(policies),
    ...[...varied.keys()].flatMap((path) => policyPathOf(path)?.holder ?? []),
  ]);
  const fileOf = new Map(files);
  // By the scenario's order, so that the order of the paths changes nothing.
  const teams = teamNamesOf(scenario).filter((team) => fileOf.has(team));
  for (const [name, team] of enterMissiles(scenario, teams, given)) files.push([name, fileOf.get(team) as string]);
  return [...[...holdersOf(scenario)].map((holder): [string, string] => [holder, NO_POLICY]), ...files];
}

function policiesOf(given: [string, string][], varied: Map<string, Value>): Map<string, PolicyChoice> {
  const files = new Map(given);
  const params: { holder: string; param: string; value: number }[] = [];
  for (const [path, value] of varied) {
    const { holder, param } = policyPathOf(path) ?? {};
    if (holder === undefined) continue;
    if (param === undefined && typeof value === "string") files.set(holder, value);
    else if (param !== undefined && typeof value === "number") params.push({ holder, param, value });
    else {
      const wanted = param ? "a number" : `a file or "${NO_POLICY}"; a parameter is policies.NAME.params.PARAM`;
      refuseIn(`--vary ${path}`, `found ${valueText(value)}, but expected ${wanted}`);
    }
  }
  const paramsOf = (name: string) =>
    Object.fromEntries(params.filter(({ holder }) => holder === name).map(({ param, value }) => [param, value]));
  return new Map([...files].map(([holder, file]) => [holder, { file, params: paramsOf(holder) }]));
}

/** It is scaled first and swapped last, so a varied count is exact and a team's values go with the team. */
export function settingOf(design: Design, { cell, seed, swapped }: Omit<Run, "number">): Setting {
  const values = valuesOf(design.axes, cell);
  const varied = new Map(pathsOf(design.axes).map((path, index) => [path, values[index] as Value]));
  const tanks = (varied.has("tanks") ? varied.get("tanks") : (design.tanks ?? undefined)) as number | undefined;
  const draft = structuredClone(tanks === undefined ? design.scenario : scaleScenario(design.scenario, tanks));
  for (const [path, value] of varied)
    if (path !== "tanks" && !policyPathOf(path) && !entrantTeamOf(path)) setValue(draft, path, value);
  const scenario = parseWith(scenarioSchema, { ...draft, seed });
  const choices = [...policiesOf([...enterAll(scenario, varied, design), ...Object.entries(design.policies)], varied)];
  for (const [holder, { file }] of choices) if (file === NO_POLICY) handToBuiltInRules(scenario, holder);
  const holders = holdersOf(scenario);
  return {
    scenario: swapped ? swapSides(scenario) : scenario,
    policies: new Map(choices.filter(([holder]) => holders.has(holder))),
  };
}
