/** How far each feature can go in one scenario. */
import { type Extent, featuresOf } from "../../engine/layout/features.js";
import type { TankType, Weapon } from "../../scenario/setup.js";
import type { Plan } from "./plan.js";
import { type Bounded, UNIT } from "./state.js";
import type { Bounds } from "./types.js";

/** As in assembly/policies. */
const MOST_DAMAGE = 1e9;
const LARGEST_WORD = 1e17;

/** In cells a tick: a tank drives and is pushed at most one along each axis, and a wall then moves it less than that. */
const FASTEST_TANK = 3;

/** In standard deviations; see assembly/math/normal.ts. */
const LARGEST_ERROR = 5.8;

const most = (values: number[]) => values.reduce((a, b) => Math.max(a, b), 0);
const damageOf = ({ damage }: Weapon) => Math.min(damage, MOST_DAMAGE);

export function boundsOf(numbers: readonly Bounded[]): Bounds {
  return { low: Float32Array.from(numbers, ([, low]) => low), high: Float32Array.from(numbers, ([, , high]) => high) };
}

export function boundedFeatures({ setup, spec, squads, benches, policies }: Plan): Bounded[] {
  const { ground, tickRate } = setup;
  const typesOf = (groups: typeof setup.groups) => groups.map(({ type }) => setup.types[type] as TankType);
  const types = typesOf(setup.groups);
  const carried = new Set([...types.flatMap((type) => type.weapons), ...setup.buildings.map(({ weapon }) => weapon)]);
  const weapons = setup.weapons.filter((_, index) => carried.has(index));
  const ownTypes = typesOf(setup.groups.filter(({ order }) => squads.some(({ name }) => name === order.policy)));
  const ownWeapons = squads.flatMap(({ weapon }) => setup.weapons[weapon] ?? []);
  const seen = spec.observe.missile || benches.length > 0 ? weapons : [];

  // Each is a share of the observer's own figure, or of 1 where that is 0.
  const over = (value: number, figures: number[]) =>
    UNIT * most(figures.map((figure) => value / (figure > 1e-6 ? figure : 1)));
  const ranges = [...ownTypes.map(({ sight }) => sight.range), ...ownWeapons.map(({ lockRange }) => lockRange)];
  const anywhere = over(2 * Math.hypot(ground.columns, ground.rows) * ground.cellSize, ranges);
  const earshot = most(ownTypes.map(({ sight, radio }) => over(Math.max(sight.range, radio.range), [sight.range])));
  const reach = setup.rules.fullSight ? anywhere : Math.max(UNIT, earshot);
  const error = most(ownTypes.map(({ sight }) => over(LARGEST_ERROR * sight.noise, [sight.range])));
  const fastest = most([FASTEST_TANK * ground.cellSize * tickRate, ...seen.map(({ speed }) => 2 * speed)]);
  const velocity = over(
    fastest,
    [...ownTypes, ...ownWeapons].map(({ speed }) => speed),
  );
  const healthiest = most([...types.map(({ health }) => health), ...seen.map(damageOf)]);
  const ticks = most([
    ...weapons.map(({ reloadTicks }) => reloadTicks + 1),
    ...ownWeapons.map(({ fuelTicks }) => fuelTicks),
  ]);
  const word = Object.keys(policies).length > 0 ? LARGEST_WORD : 1;

  const extents = (distance: number): Record<Extent, [number, number]> => ({
    share: [0, UNIT],
    signed: [-UNIT, UNIT],
    offset: [-distance, distance],
    distance: [0, distance],
    velocity: [-velocity, velocity],
    health: [0, over(healthiest, [...ownTypes.map(({ health }) => health), ...ownWeapons.map(damageOf)])],
    type: [0, Math.max(setup.types.length, seen.length > 0 ? setup.weapons.length : 2) - 1],
    seconds: [0, Math.max((UNIT * ticks) / tickRate, 1)],
    friends: [0, spec.observe.friends],
    word: [-word, word],
  });
  const [near, far] = [extents(reach + error), extents(anywhere + error)];
  // A missile keeps its lock at any distance, and an order can name any target for a moment.
  return featuresOf(spec).map(([name, extent]) => [name, ...(name.startsWith("target.") ? far : near)[extent]]);
}
