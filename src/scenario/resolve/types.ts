import type { Report } from "../../input/errors.js";
import { limits } from "../../input/limits.js";
import { choices, grouped, quote } from "../../input/wording.js";
import { weaponKinds } from "../names.js";
import type { TankInput } from "../schema/tank.js";
import type { TankType, Weapon } from "../setup.js";
import { weaponTraits } from "../weapon-traits.js";
import { findNamed, overlay, thousandths } from "./values.js";
import { reachOf } from "./weapons.js";

export const carriedKinds = weaponKinds.filter((kind) => weaponTraits[kind].carrier === "tank");

export const defaultTank: TankType = {
  name: "default",
  health: 300,
  radius: 0.9,
  speed: 6,
  turnRate: 120,
  sight: { range: 30, angle: 120, blockedByTanks: false, mount: "hull", noise: 0 },
  attackRange: 30,
  weapons: [0],
  fireOnTheMove: false,
  returnsFire: true,
  armor: { front: 0, side: 0, rear: 0 },
  aim: "direct",
  barrel: { speed: 360, acceleration: 3600 },
  chase: { distance: 25, caught: 6, hysteresis: 1.5 },
  evade: { distance: 20, hysteresis: 6 },
  flock: { radius: 8, separation: 1.5, alignment: 1, cohesion: 0.5, goal: 0.5, noise: 0.05 },
  radio: { range: 30, loss: 0 },
};

function findWeapons(typeName: string, names: string[], weapons: Weapon[], report: Report): number[] {
  return names.flatMap((name, slot) => {
    const path = ["types", typeName, "weapons", slot];
    const index = findNamed(weapons, "weapon", name, path, report);
    const kind = weapons[index]?.kind;
    if (kind === undefined) return [];
    if (carriedKinds.includes(kind)) return [index];
    report(path, `${quote(name)} is a building's weapon. A tank's has one of the bases ${choices(carriedKinds)}`);
    return [];
  });
}

/** Fields that hold others, such as `sight`, are changed one inner field at a time. */
export function alterType(base: TankType, changes: object): TankType {
  const fields = Object.entries(overlay(base, changes)).map(([key, value]) => {
    const before = base[key as keyof TankType];
    return [key, typeof before === "object" && !Array.isArray(before) ? overlay(before, value) : value];
  });
  return Object.fromEntries(fields);
}

function derive(base: TankType, name: string, input: TankInput, weapons: Weapon[], report: Report): TankType {
  const carried = input.weapons ? findWeapons(name, input.weapons, weapons, report) : [...base.weapons];
  return alterType(base, { ...input, name, weapons: carried });
}

export function resolveTypes(
  inputs: Record<string, TankInput>,
  weapons: Weapon[],
  tickRate: number,
  report: Report,
): TankType[] {
  const { default: changes = {}, ...own } = inputs;
  const base = derive(defaultTank, defaultTank.name, changes, weapons, report);
  const types = [base, ...Object.entries(own).map(([name, input]) => derive(base, name, input, weapons, report))];
  if (types.length > limits.types) {
    report(["types"], `${grouped(types.length)} types are over the limit of ${grouped(limits.types)}`);
  }
  const reaches = weapons.map((weapon) => reachOf(weapon, tickRate));
  return types.map((type) => ({
    ...type,
    health: thousandths(type.health),
    attackRange: Math.min(type.attackRange, Math.max(0, ...type.weapons.map((index) => reaches[index] ?? 0))),
  }));
}

/** The grid's searches rely on a tank being no wider than a cell, and crossing at most one a tick. */
export function checkFitsGrid(type: TankType, cellSize: number, tickRate: number, report: Report): void {
  const { name, radius, speed } = type;
  if (radius > cellSize / 2) {
    const limit = `${grouped(cellSize / 2)}, half a cell`;
    report(["types", name, "radius"], `${radius} is over the limit of ${limit}; lower it or raise map.cellSize`);
  }
  if (speed > cellSize * tickRate) {
    const limit = `${grouped(cellSize * tickRate)}, one cell a tick`;
    report(["types", name, "speed"], `${speed} is over the limit of ${limit}; lower it or raise tickRate`);
  }
}
