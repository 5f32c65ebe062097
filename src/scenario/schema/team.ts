import * as z from "zod";
import { limits } from "../../input/limits.js";
import { behaviors, buildingKinds } from "../names.js";
import { area, field, health, integer, list, name, number, point, points } from "./fields.js";

export const orderSchema = z.strictObject({
  behavior: field(z.enum(behaviors), 'What the tanks do while not halted to attack. Default "advance".'),
  goal: field(
    point,
    'For "goal", "flock" and "policy": where to go. For "goal" the default is the nearest enemy flag.',
  ),
  waypoints: field(points, 'For "patrol": the points to drive through, round and round.'),
  policy: field(name, `For "policy": the name of the policy to obey. Default: the team's name.`),
  fireOnTheMove: field(z.boolean(), "Whether the hull carries on while the barrel attacks. Default: its type's."),
});

export const groupSchema = z.strictObject({
  type: field(name, 'A name from "types". Default: the default tank.'),
  count: field(integer(0, limits.tanks), "How many tanks the seed places in the area."),
  area: field(area, "[x, y, width, height] to place them in. Default: the whole map."),
  at: field(points, "One tank exactly on each point, instead of a count and an area."),
  heading: field(number(-1e6, 1e6), "Degrees, where 0 is +x and 90 is +y. Default: every way."),
  ...orderSchema.shape,
});

const buildingSchema = z.strictObject({
  type: z.enum(buildingKinds).describe("What it does."),
  at: point.describe("The centre of its square, which is 4 units a side."),
  manual: field(z.boolean(), "Whether a silo launches only on command. Default false."),
  health: field(health, "In steps of 0.001. Default 500."),
  weapon: field(name, 'A name from "weapons", with the base that this type of building fires.'),
});

export const teamSchema = z.strictObject({
  name: field(name, 'Default "team1", "team2" and so on.'),
  flag: field(point, "The point that enemies make for and may capture."),
  groups: field(list(groupSchema), "Its tanks."),
  buildings: field(list(buildingSchema), "Its buildings."),
});

export type OrderInput = z.input<typeof orderSchema>;
export type GroupInput = z.input<typeof groupSchema>;
export type BuildingInput = z.input<typeof buildingSchema>;
export type TeamInput = z.input<typeof teamSchema>;
