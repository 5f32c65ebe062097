/** From what the user wrote to all that the engine needs. */
import { checked, InputError, type Problem, type Report } from "../../input/errors.js";
import { limits } from "../../input/limits.js";
import { locateError } from "../../input/origins.js";
import { followsFrom, salvage } from "../../input/salvage.js";
import { validate } from "../../input/validate.js";
import { grouped, quote } from "../../input/wording.js";
import { buildGround } from "../maps/ground.js";
import { foldSeed } from "../random.js";
import { defaultEnd, defaultTickRate, type Scenario, scenarioSchema } from "../schema/scenario.js";
import type { TeamInput } from "../schema/team.js";
import type { Ground, Setup, Team } from "../setup.js";
import { resolveBuildings } from "./buildings.js";
import { buildGroup, tanksIn } from "./groups.js";
import { resolveNetworks } from "./networks.js";
import { checkCrowding, checkOnMap } from "./places.js";
import { turnedBySeed } from "./turning.js";
import { checkFitsGrid, resolveTypes } from "./types.js";
import { findNamed, overlay } from "./values.js";
import { resolveWeapons } from "./weapons.js";

function checkTotals(teams: TeamInput[], report: Report): void {
  const totals = {
    tanks: teams.flatMap(({ groups = [] }) => groups).reduce((sum, group) => sum + tanksIn(group), 0),
    buildings: teams.reduce((sum, { buildings = [] }) => sum + buildings.length, 0),
  };
  for (const what of ["tanks", "buildings"] as const) {
    if (totals[what] <= limits[what]) continue;
    report(["teams"], `${grouped(totals[what])} ${what} are over the limit of ${grouped(limits[what])}`);
  }
}

function resolveTeams(inputs: TeamInput[], ground: Ground | null, report: Report): Team[] {
  const names: string[] = [];
  return inputs.map(({ name: given, flag }, index) => {
    const name = given ?? `team${index + 1}`;
    if (names.includes(name)) {
      report(["teams", index, "name"], `teams[${names.indexOf(name)}] is already called ${quote(name)}`);
    }
    names.push(name);
    if (flag) checkOnMap(ground, flag, ["teams", index, "flag"], report);
    return { name, flag: flag ? [...flag] : null };
  });
}

/** At least the way across the map and up and down its highest ground. */
function spanOf(ground: Ground | null): number {
  if (!ground) return 0;
  let peak = 0;
  const { heights } = ground;
  for (let cell = 0; heights && cell < heights.length; cell++) peak = Math.max(peak, heights[cell] as number);
  return (ground.columns + ground.rows) * ground.cellSize + 2 * peak;
}

function resolveOn(
  ground: Ground | null,
  scenario: Scenario,
  report: Report,
): Omit<Setup, "seed" | "ground" | "networks"> {
  const { tickRate = defaultTickRate } = scenario;
  const weapons = resolveWeapons(scenario.weapons ?? {}, { tickRate, span: spanOf(ground) }, report);
  const types = resolveTypes(scenario.types ?? {}, weapons, tickRate, report);
  if (ground) for (const type of types.slice(1)) checkFitsGrid(type, ground.cellSize, tickRate, report);
  const teams = resolveTeams(scenario.teams, ground, report);
  for (const { name, guidedTeams = [] } of weapons) {
    for (const team of guidedTeams) findNamed(teams, "team", team, ["weapons", name, "guidedTeams"], report);
  }
  const buildings = resolveBuildings(scenario.teams, weapons, ground, report);
  const world = { tickRate, types, teams, buildings, ground };
  const groups = scenario.teams.flatMap(({ groups = [] }, team) =>
    groups.map((group, index) => buildGroup(group, world, team, ["teams", team, "groups", index], report)),
  );
  checkCrowding(ground, groups, report);
  const rules = overlay({ friendlyFire: false, craters: false, fullSight: false }, scenario.rules);
  const end = overlay(defaultEnd, scenario.end);
  const named = groups.flatMap(({ order }) => order.policy ?? []);
  const policies = [...new Set([...teams.map((team) => team.name), ...named])];
  if (policies.length > limits.policies) {
    report(["teams"], `${grouped(policies.length)} policies are over the limit of ${grouped(limits.policies)}`);
  }
  return { tickRate, rules, weapons, types, teams, policies, groups, buildings, end };
}

function problemsOf(error: unknown): Problem[] {
  if (error instanceof InputError) return error.problems;
  throw error;
}

async function resolveValid(scenario: Scenario): Promise<Setup> {
  checked((report) => checkTotals(scenario.teams, report));
  const seed = foldSeed(scenario.seed ?? 1);
  let mapProblems: Problem[] = [];
  const ground = await buildGround(scenario, seed).catch((error) => {
    mapProblems = problemsOf(error);
    return null;
  });
  const rest = checked((report) => resolveOn(ground, scenario, report), mapProblems);
  return { seed, ground: ground as Ground, ...rest, networks: await resolveNetworks(scenario, rest) };
}

async function resolveAny(input: unknown): Promise<Setup> {
  const shape = validate(scenarioSchema, input);
  if (!shape.problems) return resolveValid(shape.data);
  const salvaged = salvage(scenarioSchema, input, shape.problems);
  const further = salvaged ? await resolveValid(salvaged).then(() => [], problemsOf) : [];
  throw new InputError([...shape.problems, ...further.filter((problem) => !followsFrom(problem, shape.problems))]);
}

/** Validates a scenario, fills in its defaults and reads or draws its map. Throws all problems as one `InputError`. */
export function resolveAsWritten(scenario: unknown): Promise<Setup> {
  return resolveAny(scenario).catch((error) => {
    throw locateError(error, scenario);
  });
}

/** The same, turned as its seed has it. */
export async function resolveScenario(scenario: unknown): Promise<Setup> {
  return turnedBySeed(await resolveAsWritten(scenario), (scenario as Scenario).anySide);
}
