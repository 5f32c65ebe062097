/** A setup as a snapshot holds it: every default filled in, so that a later release's defaults cannot change it. */
import * as z from "zod";
import { embed, embeddedBytes } from "../../input/embedding.js";
import { checked, type Report } from "../../input/errors.js";
import { limits } from "../../input/limits.js";
import { oversize } from "../../scenario/maps/grid.js";
import { Cell, guidanceLaws, weaponKinds } from "../../scenario/names.js";
import { resolveBuildings } from "../../scenario/resolve/buildings.js";
import { checkOnMap } from "../../scenario/resolve/places.js";
import { alterType, carriedKinds, checkFitsGrid, defaultTank } from "../../scenario/resolve/types.js";
import { integer, list, name, number, point, range } from "../../scenario/schema/fields.js";
import { mapSchema } from "../../scenario/schema/map.js";
import { scenarioSchema } from "../../scenario/schema/scenario.js";
import { tankSchema } from "../../scenario/schema/tank.js";
import { teamSchema } from "../../scenario/schema/team.js";
import { weaponSchema } from "../../scenario/schema/weapon.js";
import type { Ground, Setup } from "../../scenario/setup.js";
import type { Image } from "./image.js";

const ticks = integer(1, limits.ticks);
const side = integer(1, limits.mapCells);

const weapon = weaponSchema
  .pick({ damage: true, steer: true, gain: true, blast: true, altitude: true })
  .required()
  .extend({
    name: z.string(),
    kind: z.enum(weaponKinds),
    guidance: z.enum(guidanceLaws),
    guidedTeams: weaponSchema.shape.guidedTeams,
    // 0 for a kind that has no speed.
    speed: weaponSchema.shape.speed.unwrap().or(z.literal(0)),
    lockRange: range,
    reloadTicks: number(1, limits.ticks),
    spread: weaponSchema.shape.spread.default(0),
    ammo: weaponSchema.shape.ammo.default("unlimited"),
    fuelTicks: ticks,
  });

const type = tankSchema.extend({
  name: z.string(),
  weapons: list(integer(0, limits.weapons), { most: limits.weaponsPerTank }),
});

const team = z.strictObject({ name, flag: point.nullable(), buildings: teamSchema.shape.buildings.unwrap() });

export const savedSetupSchema = z.strictObject({
  seed: integer(0, 2 ** 32 - 1),
  tickRate: number(1, 1000),
  map: z.strictObject({ columns: side, rows: side, cellSize: mapSchema.shape.cellSize.unwrap() }),
  rules: scenarioSchema.shape.rules.unwrap(),
  weapons: list(weapon, { least: 1, most: limits.weapons }),
  types: list(type, { least: 1, most: limits.types }),
  teams: list(team, { least: 1, most: limits.teams }),
  policies: list(name, { most: limits.policies }).optional(),
  networks: list(z.strictObject({ name, file: z.string() }), { most: limits.networks }).optional(),
  end: z.strictObject({ ticks, capture: z.boolean() }),
});

export type SavedSetup = z.output<typeof savedSetupSchema>;

/** Passing through the schema puts the keys in one order, so that equal setups give equal bytes. */
export function saveSetup(setup: Setup): SavedSetup {
  const { seed, tickRate, rules, types, policies, end } = setup;
  const { columns, rows, cellSize } = setup.ground;
  const weapons = setup.weapons.map((weapon) => ({
    ...weapon,
    damage: Number.isFinite(weapon.damage) ? weapon.damage : "lethal",
    ammo: Number.isFinite(weapon.ammo) ? weapon.ammo : "unlimited",
  }));
  const teams = setup.teams.map((team, index) => ({
    ...team,
    buildings: setup.buildings
      .filter((building) => building.team === index)
      .map(({ kind, at, manual, health, weapon }) => ({
        type: kind,
        at,
        manual,
        health,
        weapon: weapons[weapon]?.name,
      })),
  }));
  return savedSetupSchema.parse({
    seed,
    tickRate,
    map: { columns, rows, cellSize },
    rules,
    weapons,
    types,
    teams,
    policies,
    networks:
      setup.networks.length > 0 ? setup.networks.map(({ name, bytes }) => ({ name, file: embed(bytes) })) : undefined,
    end,
  });
}

/** Buildings are raised anew, on open ground. */
function groundOf({ map }: SavedSetup, tables: Image["tables"]): Ground {
  const cells = tables["ground.cells"].at.slice();
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === Cell.building || cells[cell] === Cell.ruin) cells[cell] = Cell.ground;
  }
  const heights = tables["ground.heights"].at;
  return { ...map, cells, heights: heights.length > 0 ? heights : null };
}

function checkUnique(saved: SavedSetup, list: "teams" | "types" | "weapons", report: Report): void {
  const names = new Set(saved[list].map((item) => item.name));
  if (names.size < saved[list].length) report([list], "two of them have the same name");
}

function checkTypes({ types, weapons, ground, tickRate }: Setup, groups: Image["groups"], report: Report): void {
  const isDefaultUsed = groups.some((group) => group.type === 0);
  for (const [index, type] of types.entries()) {
    if (index > 0 || isDefaultUsed) checkFitsGrid(type, ground.cellSize, tickRate, report);
    const kinds = type.weapons.map((weapon) => weapons[weapon]?.kind);
    if (kinds.some((kind) => !kind || !carriedKinds.includes(kind))) {
      report(["types", index, "weapons"], "expected the numbers of weapons that a tank can carry");
    }
  }
}

/** Makes the checks that a scenario gets. The setup has no groups: the tanks are in the tables. */
export function restoreSetup(saved: SavedSetup, { tables, groups }: Pick<Image, "tables" | "groups">): Setup {
  return checked((reportAt) => {
    const report: Report = (path, message) => reportAt(["scenario", ...path], message);
    const ground = groundOf(saved, tables);
    const tooLarge = oversize(ground);
    if (tooLarge) report(["map"], tooLarge);
    const weapons = saved.weapons.map((weapon) => ({
      ...weapon,
      damage: weapon.damage === "lethal" ? Number.POSITIVE_INFINITY : weapon.damage,
      ammo: weapon.ammo === "unlimited" ? Number.POSITIVE_INFINITY : weapon.ammo,
    }));
    const setup: Setup = {
      seed: saved.seed,
      tickRate: saved.tickRate,
      ground,
      rules: { friendlyFire: false, craters: false, fullSight: false, ...saved.rules },
      weapons,
      // A field that is newer than the file takes the default tank's value.
      types: saved.types.map((type) => alterType(defaultTank, type)),
      teams: saved.teams.map(({ name, flag }) => ({ name, flag })),
      policies: saved.policies ?? saved.teams.map((team) => team.name),
      networks: (saved.networks ?? []).map(({ name, file }) => ({
        name,
        bytes: embeddedBytes(file, ["networks", name]),
      })),
      groups: [],
      buildings: resolveBuildings(
        saved.teams.map(({ buildings }) => ({ buildings })),
        weapons,
        ground,
        report,
      ),
      end: saved.end,
    };
    for (const list of ["teams", "types", "weapons"] as const) checkUnique(saved, list, report);
    for (const [index, { flag }] of setup.teams.entries()) {
      if (flag) checkOnMap(ground, flag, ["teams", index, "flag"], report);
    }
    checkTypes(setup, groups, report);
    return setup;
  });
}
