/** The names and bounds of what assembly/environment/state.ts writes. */
import { countTanks } from "../../engine/placement.js";
import type { Setup, Weapon } from "../../scenario/setup.js";

export type Bounded = readonly [name: string, low: number, high: number];

export interface StateShape {
  numbers: Bounded[];
  /** The missiles that there is room for from each tank and building. */
  places: number;
}

const MOST_PLACES = 8;

/** A sine may be over 1 by its rounding. */
export const UNIT = 1.0001;

const share = (name: string): Bounded => [name, 0, 1];
const signed = (name: string, most = UNIT): Bounded => [name, -most, most];

const position = [signed("x"), signed("y")];
const velocity = [signed("speedX", 2), signed("speedY", 2)];
const directions = ["headingX", "headingY", "barrelX", "barrelY"].map((name) => signed(name));
const tank = [share("alive"), ...position, ...velocity, ...directions, ...["health", "reload", "attacks"].map(share)];
const building = [...position, share("health"), share("reload")];
const missile = [share("present"), ...position, ...velocity];

function repeat(prefix: string, count: number, numbers: Bounded[]): Bounded[] {
  const each = (_: unknown, index: number) =>
    numbers.map(([name, low, high]): Bounded => [`${prefix}.${index}.${name}`, low, high]);
  return Array.from({ length: count }, each).flat();
}

export function stateShapeOf({ groups, types, weapons, buildings }: Setup): StateShape {
  const inFlight = (weapon: Weapon | undefined) => (weapon ? Math.ceil(weapon.fuelTicks / weapon.reloadTicks) : 0);
  const armouries = [
    ...groups.map(({ type }) => types[type]?.weapons ?? []),
    ...buildings.map(({ weapon }) => [weapon]),
  ];
  const most = armouries.reduce(
    (most, armoury) =>
      Math.max(
        most,
        armoury.reduce((sum, weapon) => sum + inFlight(weapons[weapon]), 0),
      ),
    0,
  );
  const places = Math.min(most, MOST_PLACES);
  const tanks = countTanks(groups);
  const missiles = repeat("missiles", places, missile);
  const numbers = [
    share("time"),
    ...repeat("tanks", tanks, tank),
    ...repeat("buildings", buildings.length, building),
    ...repeat("tanks", tanks, missiles),
    ...repeat("buildings", buildings.length, missiles),
  ];
  return { numbers, places };
}
