import type { Report } from "../input/errors.js";
import { choices, grouped, quote } from "../input/wording.js";
import { limits } from "../limits.js";
import { type WeaponKind, weaponKinds } from "../names.js";
import type { WeaponInput } from "../schema/weapon.js";
import type { Weapon } from "../setup.js";
import { overlay, thousandths } from "./values.js";

/** Each kind's defaults, which also name the fields that it takes. No fuel means enough for the map. */
const builtIn: Record<WeaponKind, WeaponInput> = {
  shell: { speed: 60, damage: 10, reload: 1, fuel: 1 },
  seeker: {
    speed: 24,
    damage: 10,
    reload: 1 / 6,
    fuel: 5 / 3,
    lockRange: 50,
    steer: 216,
    guidance: "pursuit",
    gain: 4,
  },
  salvo: { speed: 30, damage: "lethal", reload: 1, fuel: 10, lockRange: 50 },
  cruise: { speed: 20, damage: 300, reload: 5, fuel: undefined, blast: 8, altitude: 30 },
  nuke: { speed: 60, damage: "lethal", reload: 60, fuel: undefined, blast: 60, altitude: 300 },
  interceptor: { speed: 90, reload: 0.5, fuel: 2, range: 60, ceiling: 60 },
};

interface Stage {
  tickRate: number;
  /** No two points of the map are farther apart than this. */
  span: number;
}

const isBuiltIn = (name: string): name is WeaponKind => Object.hasOwn(builtIn, name);

function finish(name: string, kind: WeaponKind, fields: WeaponInput, { tickRate, span }: Stage): Weapon {
  const { speed = 0, damage = 0, reload = 0, altitude = fields.ceiling ?? 0 } = fields;
  const ticks = (seconds: number) => Math.min(limits.ticks, Math.max(1, Math.round(seconds * tickRate)));
  // Up, across and down, with time to spare for the legs' ends falling between ticks.
  const fuel = fields.fuel ?? (span + 2 * altitude) / speed + 5;
  return {
    name,
    kind,
    speed,
    damage: damage === "lethal" ? Number.POSITIVE_INFINITY : thousandths(damage),
    reloadTicks: ticks(reload),
    fuelTicks: ticks(fuel),
    lockRange: fields.lockRange ?? fields.range ?? 0,
    steer: fields.steer ?? 0,
    guidance: fields.guidance ?? "pursuit",
    gain: fields.gain ?? 0,
    blast: fields.blast ?? 0,
    altitude,
  };
}

function checkFields(name: string, kind: WeaponKind, { base, ...fields }: WeaponInput, report: Report): void {
  if (isBuiltIn(name) && base !== undefined && base !== name) {
    report(["weapons", name, "base"], `the built-in ${quote(name)} can't become a ${quote(base)}; use another name`);
  }
  const taken = Object.keys(builtIn[kind]);
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || taken.includes(key)) continue;
    report(["weapons", name, key], `the base ${quote(kind)} has no ${quote(key)}. Allowed: ${choices(taken)}`);
  }
}

export function resolveWeapons(inputs: Record<string, WeaponInput>, stage: Stage, report: Report): Weapon[] {
  const own = Object.keys(inputs).filter((name) => !isBuiltIn(name));
  const names = [...weaponKinds, ...own];
  if (names.length > limits.weapons) {
    report(["weapons"], `${grouped(names.length)} weapons are over the limit of ${grouped(limits.weapons)}`);
  }
  return names.map((name) => {
    const input = inputs[name] ?? {};
    const kind = isBuiltIn(name) ? name : input.base;
    if (kind) checkFields(name, kind, input, report);
    else report(["weapons", name], `a new weapon needs a "base", one of ${choices(weaponKinds)}`);
    const base = kind ?? "shell";
    return finish(name, base, overlay(overlay(builtIn[base], inputs[base]), input), stage);
  });
}

/** How far from its tank a weapon can hit. */
export function reachOf({ kind, speed, fuelTicks, lockRange }: Weapon, tickRate: number): number {
  const flight = (speed * fuelTicks) / tickRate;
  return kind === "salvo" ? Math.min(flight, lockRange) : flight;
}
