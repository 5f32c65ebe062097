/** Writes a scenario's rules, map and buildings into the kernel's memory, per tick and in radians. */

import { reachOf } from "../scenario/resolve/weapons.js";
import type { Building, Setup, TankType, Team, Weapon } from "../scenario/setup.js";
import { weaponTraits } from "../scenario/weapon-traits.js";
import { countImmunities, isShotProof } from "./immunities.js";
import { constants, enums } from "./layout/enums.js";
import type { Battle } from "./layout/index.js";
import type { Policies } from "./layout/policies.js";
import type { Layout } from "./layout/record.js";
import type { Teams, Types, Weapons } from "./layout/rules.js";
import type { Ground, Routes } from "./layout/space.js";
import type { Buildings } from "./layout/units.js";
import type { TableView, View } from "./memory/store.js";
import type { World } from "./world.js";

export const radians = (degrees: number): number => (degrees / 180) * Math.PI;

const healthParts = (health: number) => Math.round(health * constants.HEALTH_PARTS);

type Reader<Item> = (item: Item, row: number) => number | boolean;
/** One for each installed column, and for any state that does not start at 0. */
type Readers<L extends Layout, Item> = Record<keyof L["installed"], Reader<Item>> &
  Partial<Record<keyof L["state"] | keyof L["columns"], Reader<Item>>>;

/** Makes a row for each item, and fills each named column by its reader. */
export function fill<L extends Layout, Item>(
  table: View<L> & TableView,
  items: readonly Item[],
  readers: Readers<L, Item>,
): void {
  table.resize(items.length);
  if (items.length === 0) return;
  for (const name in readers) {
    const read = readers[name as never] as Reader<Item>;
    const column = table[name as never] as number[];
    for (let row = 0; row < items.length; row++) column[row] = Number(read(items[row] as Item, row));
  }
}

export function set<L extends Layout>(record: View<L>, settings: Record<keyof L["settings"], number | boolean>): void {
  Object.assign(record, settings);
}

export function install(world: World): void {
  const { setup, state } = world;
  set<typeof Battle>(state, {
    seed: setup.seed,
    tickRate: setup.tickRate,
    tickLength: 1 / setup.tickRate,
    friendlyFire: setup.rules.friendlyFire,
    craters: setup.rules.craters,
    capture: setup.end.capture,
    lastTick: setup.end.ticks,
  });
  set<typeof Policies>(state.policies, { fullSight: setup.rules.fullSight });
  installGround(world);
  installWeapons(world);
  installTypes(world);
  installTeams(world);
  world.kernel.prepare(state.address);
}

function installGround({ setup, state: { ground } }: World): void {
  const { columns, rows, cellSize, cells, heights } = setup.ground;
  set<typeof Ground>(ground, { columns, rows, cellSize });
  ground.cells.resize(cells.length);
  ground.cells.at.set(cells);
  if (!heights) return;
  ground.heights.resize(heights.length);
  ground.heights.at.set(heights);
}

function installWeapons({ setup, state }: World): void {
  fill<typeof Weapons, Weapon>(state.weapons, setup.weapons, {
    kind: (weapon) => enums.WeaponKind[weapon.kind],
    speed: (weapon) => weapon.speed,
    damage: (weapon) => healthParts(weapon.damage),
    reload: (weapon) => weapon.reloadTicks,
    spread: (weapon) => radians(weapon.spread),
    ammo: (weapon) => (Number.isFinite(weapon.ammo) ? weapon.ammo : -1),
    fuel: (weapon) => weapon.fuelTicks,
    reach: (weapon) => reachOf(weapon, setup.tickRate),
    lockRange: (weapon) => weapon.lockRange,
    steer: (weapon) => weapon.steer / setup.tickRate,
    guidance: (weapon) => enums.Guidance[weapon.guidance],
    gain: (weapon) => weapon.gain,
    blast: (weapon) => weapon.blast,
    altitude: (weapon) => weapon.altitude,
  });
  const bombers = setup.weapons.filter(({ kind }) => weaponTraits[kind].bombs);
  set<typeof Weapons>(state.weapons, {
    fastestBomber: Math.max(...bombers.map((weapon) => weapon.speed)),
    anyPolicy: setup.weapons.some(({ guidance }) => guidance === "policy"),
  });
}

/** A tank leads for its first shell, since its other weapons steer themselves. */
function shellSpeed(type: TankType, setup: Setup): number | undefined {
  const weapons = type.weapons.map((index) => setup.weapons[index] as Weapon);
  return weapons.find(({ kind }) => weaponTraits[kind].fliesLow && !weaponTraits[kind].homes)?.speed;
}

function leadSpeed(type: TankType, setup: Setup): number {
  return type.aim === "lead" ? (shellSpeed(type, setup) ?? setup.weapons[type.weapons[0] ?? -1]?.speed ?? 0) : 0;
}

/** Some seconds, and long enough for four shots of its slowest weapon to have landed. */
function patienceOf(type: TankType, { weapons, tickRate }: Setup): number {
  const ticks = type.weapons
    .map((index) => weapons[index] as Weapon)
    .map((weapon) => 4 * weapon.reloadTicks + weapon.fuelTicks);
  return Math.min(Math.ceil(10 + Math.max(0, ...ticks) / tickRate), 0x7f);
}

/** Lethal damage counts as a large number. */
function firepowerOf(type: TankType, { weapons, tickRate }: Setup): number {
  const armed = type.weapons.map((index) => weapons[index] as Weapon);
  return armed.reduce((sum, { damage, reloadTicks }) => sum + (Math.min(damage, 1e9) * tickRate) / reloadTicks, 0);
}

function installTypes({ setup, state }: World): void {
  const { tickRate } = setup;
  // Half a turn a tick reaches any angle, and a whole turn a tick stops any spin.
  const turnStep = (rate: number) => Math.min(radians(rate) / tickRate, Math.PI);
  const force = (acceleration: number) =>
    Math.min(Math.max(radians(acceleration) / tickRate / tickRate, 1e-20), 2 * Math.PI);
  const rangeOf = (mount: number) => (type: TankType) => {
    const weapon = setup.weapons[type.weapons[mount] ?? -1];
    return weapon ? Math.min(type.attackRange, reachOf(weapon, tickRate)) : -1;
  };
  fill<typeof Types, TankType>(state.types, setup.types, {
    health: (type) => healthParts(type.health),
    radius: (type) => type.radius,
    step: (type) => type.speed / tickRate,
    turnStep: (type) => turnStep(type.turnRate),
    sightRange: (type) => type.sight.range,
    sightNoise: (type) => type.sight.noise,
    halfCone: (type) => radians(type.sight.angle / 2),
    blockedByTanks: (type) => type.sight.blockedByTanks,
    looksAlongBarrel: (type) => type.sight.mount === "barrel",
    attackRange: (type) => (type.weapons.length > 0 ? type.attackRange : -1),
    weapon0: (type) => type.weapons[0] ?? -1,
    weapon1: (type) => type.weapons[1] ?? -1,
    weapon2: (type) => type.weapons[2] ?? -1,
    range0: rangeOf(0),
    range1: rangeOf(1),
    range2: rangeOf(2),
    patience: (type) => patienceOf(type, setup),
    returnsFire: (type) => type.returnsFire,
    armorFront: (type) => type.armor.front,
    armorSide: (type) => type.armor.side,
    armorRear: (type) => type.armor.rear,
    isShotProof,
    fireOnTheMove: (type) => type.fireOnTheMove,
    leadSpeed: (type) => leadSpeed(type, setup),
    shellSpeed: (type) => shellSpeed(type, setup) ?? 0,
    barrelStep: (type) => (type.barrel.acceleration > 0 ? turnStep(type.barrel.speed) : 0),
    barrelForce: (type) => force(type.barrel.acceleration),
    chaseDistance: (type) => type.chase.distance,
    chaseCaught: (type) => type.chase.caught,
    chaseHysteresis: (type) => type.chase.hysteresis,
    evadeDistance: (type) => type.evade.distance,
    evadeHysteresis: (type) => type.evade.hysteresis,
    flockRadius: (type) => type.flock.radius,
    flockSeparation: (type) => type.flock.separation,
    flockAlignment: (type) => type.flock.alignment,
    flockCohesion: (type) => type.flock.cohesion,
    flockGoal: (type) => type.flock.goal,
    flockNoise: (type) => type.flock.noise,
    radioLoss: (type) => type.radio.loss,
    radioRange: (type) => type.radio.range,
    firepower: (type) => firepowerOf(type, setup),
    meanArmor: ({ armor }) => (armor.front + 2 * armor.side + armor.rear) / 4,
  });
}

function installTeams({ setup, state, searches }: World): void {
  fill<typeof Teams, Team>(state.teams, setup.teams, {
    hasFlag: (team) => team.flag !== null,
    flagX: (team) => team.flag?.[0] ?? 0,
    flagY: (team) => team.flag?.[1] ?? 0,
  });
  set<typeof Routes>(state.routes, { immunities: countImmunities(setup) });
  state.routes.searches.resize(searches.length);
  state.routes.searches.at.set(searches.map(({ address }) => address));
  fill<typeof Buildings, Building>(state.buildings, setup.buildings, {
    id: (_, row) => row,
    x: (building) => building.at[0],
    y: (building) => building.at[1],
    team: (building) => building.team,
    state: () => 1,
    health: (building) => healthParts(building.health),
    kind: (building) => enums.BuildingKind[building.kind],
    weapon: (building) => building.weapon,
    manual: (building) => building.manual,
    left: (building) => building.footprint.left,
    right: (building) => building.footprint.right,
    top: (building) => building.footprint.top,
    bottom: (building) => building.footprint.bottom,
  });
}
