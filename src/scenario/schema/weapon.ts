import * as z from "zod";
import { limits } from "../../input/limits.js";
import { guidanceLaws, weaponKinds } from "../names.js";
import { field, integer, list, name, number, range } from "./fields.js";

const seconds = number(0, 1e6);
const height = number(0, limits.height);
const damageError = 'a number from 0 to 1,000,000,000,000, or "lethal"';
const damage = z.union([number(0, 1e12), z.literal("lethal")], { error: damageError });

const ammoError = 'a whole number from 0 to 1,000,000,000, or "unlimited"';
const ammo = z.union([integer(0, 1e9), z.literal("unlimited")], { error: ammoError });

export const weaponSchema = z.strictObject({
  base: field(z.enum(weaponKinds), "The built-in weapon that it starts from. Optional under a built-in's own name."),
  speed: field(number(0.01, 1e6), "Units a second."),
  damage: field(damage, 'Health taken by a hit or blast, in steps of 0.001, or "lethal".'),
  reload: field(seconds, "Seconds between shots."),
  fuel: field(seconds, "Seconds of flight before it bursts harmlessly."),
  spread: field(number(0, 180), "Shell and seeker: the most that a shot strays to either side, in degrees. Default 0."),
  ammo: field(ammo, 'Shell, seeker and salvo: the shots that a tank carries for it. Default "unlimited".'),
  lockRange: field(range, "Seeker and salvo: how far it looks for enemy tanks. Default 50."),
  steer: field(number(0, 1e12), "Seeker: its steering acceleration, in units a second squared. Default 216."),
  guidance: field(
    z.enum(guidanceLaws),
    'Seeker: its steering law; "policy" is the policy with the weapon\'s name. Default "pursuit".',
  ),
  guidedTeams: field(
    list(name, { least: 1, most: limits.teams }),
    'Seeker with the guidance "policy": each of these teams has its own policy, TEAM/WEAPON, and others use pursuit.',
  ),
  gain: field(number(0, 1000), "Seeker: the gain of proportional navigation. Default 4."),
  blast: field(number(0, limits.mapUnits), "Cruise missile and nuke: the blast's radius. Defaults 8 and 60."),
  altitude: field(height, "Cruise missile and nuke: the height flown at. Defaults 30 and 300."),
  range: field(range, "Interceptor: how far along the ground it looks for missiles. Default 60."),
  ceiling: field(height, "Interceptor: it is fired only at missiles below this height. Default 60."),
});

export type WeaponInput = z.input<typeof weaponSchema>;
