import type { Report } from "../../input/errors.js";
import { limits } from "../../input/limits.js";
import { choices, grouped, quote } from "../../input/wording.js";
import { type WeaponKind, weaponKinds } from "../names.js";
import type { WeaponInput } from "../schema/weapon.js";
import type { Weapon } from "../setup.js";
import { weaponTraits } from "../weapon-traits.js";
import { overlay, thousandths } from "./values.js";

/** A reload time is a whole number of these parts of a tick, so that its multiples are exact. */
const RELOAD_PARTS = 65_536;

interface Stage {
  tickRate: number;
  /** No two points of the map are farther apart than this. */
  span: number;
}

const isBuiltIn = (name: string): name is WeaponKind => Object.hasOwn(weaponTraits, name);

function finish(name: string, kind: WeaponKind, fields: WeaponInput, { tickRate, span }: Stage): Weapon {
  const { speed = 0, damage = 0, reload = 0, altitude = fields.ceiling ?? 0 } = fields;
  const ticks = (seconds: number, parts = 1) =>
    Math.min(limits.ticks, Math.max(1, Math.round(seconds * tickRate * parts) / parts));
  // Up, across and down, with time to spare for the legs' ends falling between ticks.
  const fuel = fields.fuel ?? (span + 2 * altitude) / speed + 5;
  return {
    name,
    kind,
    speed,
    damage: damage === "lethal" ? Number.POSITIVE_INFINITY : thousandths(damage),
    reloadTicks: ticks(reload, RELOAD_PARTS),
    spread: fields.spread ?? 0,
    ammo: typeof fields.ammo === "number" ? fields.ammo : Number.POSITIVE_INFINITY,
    fuelTicks: ticks(fuel),
    lockRange: fields.lockRange ?? fields.range ?? 0,
    steer: fields.steer ?? 0,
    guidance: fields.guidance ?? "pursuit",
    ...(fields.guidance === "policy" && fields.guidedTeams && { guidedTeams: [...new Set(fields.guidedTeams)] }),
    gain: fields.gain ?? 0,
    blast: fields.blast ?? 0,
    altitude,
  };
}

function checkFields(name: string, kind: WeaponKind, { base, ...fields }: WeaponInput, report: Report): void {
  if (isBuiltIn(name) && base !== undefined && base !== name) {
    report(["weapons", name, "base"], `the built-in ${quote(name)} can't become a ${quote(base)}; use another name`);
  }
  const taken = Object.keys(weaponTraits[kind].defaults);
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || taken.includes(key)) continue;
    report(["weapons", name, key], `the base ${quote(kind)} has no ${quote(key)}. Allowed: ${choices(taken)}`);
  }
}

export function resolveWeapons(inputs: Record<string, WeaponInput>, stage: Stage, report: Report): Weapon[] {
  const names = [...new Set([...weaponKinds, ...Object.keys(inputs)])];
  if (names.length > limits.weapons) {
    report(["weapons"], `${grouped(names.length)} weapons are over the limit of ${grouped(limits.weapons)}`);
  }
  return names.map((name) => {
    const input = inputs[name] ?? {};
    const kind = isBuiltIn(name) ? name : input.base;
    if (kind) checkFields(name, kind, input, report);
    else report(["weapons", name], `a new weapon needs a "base", one of ${choices(weaponKinds)}`);
    const base = kind ?? "shell";
    const inherited = overlay<WeaponInput>(weaponTraits[base].defaults, inputs[base]);
    return finish(name, base, overlay(inherited, input), stage);
  });
}

/** How far from its tank a weapon can hit. */
export function reachOf({ kind, speed, fuelTicks, lockRange, blast }: Weapon, tickRate: number): number {
  const flight = (speed * fuelTicks) / tickRate;
  return blast + (weaponTraits[kind].fansOut ? Math.min(flight, lockRange) : flight);
}
