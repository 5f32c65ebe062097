/** The shape of a scenario. Defaults are filled in by `resolve`, so what passes here is still what the user wrote. */
import * as z from "zod";
import { limits } from "../../input/limits.js";
import { byName, field, integer, list, name, number, seed } from "./fields.js";
import { mapSchema } from "./map.js";
import { tankSchema } from "./tank.js";
import { teamSchema } from "./team.js";
import { weaponSchema } from "./weapon.js";

const rules = z.strictObject({
  friendlyFire: field(z.boolean(), "Whether shells, seekers and blasts hurt friends. Default false."),
  craters: field(z.boolean(), "Whether blasts lower the ground. Default false."),
  fullSight: field(z.boolean(), "Whether policies observe units at any distance, through walls. Default false."),
});

export const defaultTickRate = 60;
export const defaultEnd: Readonly<{ ticks: number; capture: boolean }> = { ticks: 36_000, capture: false };

const end = z.strictObject({
  ticks: field(integer(1, limits.ticks), "The tick at which the battle is a draw. Default 36000."),
  capture: field(z.boolean(), "Whether a tank within 3 units of an enemy flag wins. Default false."),
});

const network = z.strictObject({ file: name.describe("A .safetensors file, relative to the scenario.") });

const teamCount = { least: 1, most: limits.teams, error: `from 1 to ${limits.teams} teams` };

export const scenarioSchema = z
  .strictObject({
    $schema: field(z.string(), "Where an editor finds this schema."),
    description: field(z.string(), "One line on what the battle shows."),
    seed: field(seed, "The source of all that is random. Default 1."),
    tickRate: field(number(1, 1000), "Ticks a second. Default 60."),
    map: field(mapSchema, "The ground. Default: open ground just large enough for what stands on it."),
    anySide: field(z.boolean(), "Whether the seed turns the whole battle by some quarter turns. Default false."),
    rules: field(rules, "Optional rules."),
    weapons: field(byName(weaponSchema), "Weapons by name. A built-in's name alters that built-in."),
    types: field(byName(tankSchema), 'Tank types by name. "default" alters the tank that all start from.'),
    teams: list(teamSchema, teamCount).describe("The sides in the battle."),
    networks: field(byName(network), "Trained networks, each as the policy of its name."),
    end: field(end, "When the battle ends, besides when one team is left."),
  })
  .meta({ title: "Enfilade scenario", description: "A battle: its ground, tanks, weapons and teams." });

export type Scenario = z.input<typeof scenarioSchema>;

/** The JSON Schema that gives editors completion and descriptions. */
export function jsonSchema(): Record<string, unknown> {
  // Points are custom checks, whose JSON Schema is in their metadata.
  const schema = z.toJSONSchema(scenarioSchema, { io: "input", target: "draft-7", unrepresentable: "any" });
  return { ...schema, allowComments: true, allowTrailingCommas: true };
}
