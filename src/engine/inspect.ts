/** Explains one tank or missile. Asking never changes the battle. */

import { type Behavior, behaviors } from "../scenario/names.js";
import type { Area, Point, TankType } from "../scenario/setup.js";
import { weaponTraits } from "../scenario/weapon-traits.js";
import { constants, enums, TankState } from "./layout/enums.js";
import type { World } from "./world.js";

export interface TankRef {
  id: number;
  at: Point;
}

/** Whether one tank can see another as they now stand, or else the first test that fails. */
export interface Sighting {
  enemy: TankRef;
  verdict: keyof typeof enums.Sighting;
  distance: number;
  /** Degrees off the middle of the view cone. */
  angle: number;
  cell?: { column: number; row: number; area: Area };
  hull?: TankRef & { radius: number };
}

export interface TankInspection extends TankRef {
  type: TankType;
  weapons: string[];
  /** The shots left for each weapon; `Infinity` where there is no limit. */
  ammo: number[];
  /** As its order says, or else its type; also true while it closes in on what it cannot hit. */
  fireOnTheMove: boolean;
  health: number;
  behavior: Behavior;
  /** For the behaviour `policy` alone. */
  policy?: string;
  state: keyof typeof TankState;
  sees: TankRef | null;
  target: TankRef | null;
  /** The rim of the view cone, cut short by walls. */
  cone: Point[];
  /** The point that it steers for, then the cells of its route. Empty while it is halted, or needs no route. */
  route: Point[];
  /** Its goals or waypoints, and which of them it is bound for. */
  stops: Point[];
  leg: number;
  /** The state begins when the nearest enemy is nearer than `enter`, and ends when it is farther than `leave`. */
  rings: { state: "chasing" | "caught" | "evading"; enter: number; leave: number }[];
  sighting: Sighting | null;
}

export interface MissileInspection {
  id: number;
  weapon: string;
  at: Point;
  height: number;
  speed: number;
  /** Seconds of flight left. */
  fuel: number;
  phase: keyof typeof enums.Flight;
  target: (TankRef & { kind: "tank" | "missile" }) | { kind: "point"; at: Point } | null;
}

const nameIn = <Name extends string>(names: Record<Name, number>, value = 0) => Object.keys(names)[value] as Name;
const pointAt = ({ x, y }: { x: Float32Array; y: Float32Array }, row: number): Point => [x[row] ?? 0, y[row] ?? 0];

function slotOf({ state }: World, id: number): number {
  const slot = state.roster.slot[id];
  if (slot === undefined) throw new RangeError(`There is no tank ${id}`);
  return slot;
}

const tankIn = ({ state: { tanks } }: World, slot: number): TankRef => ({
  id: tanks.id[slot] ?? -1,
  at: pointAt(tanks, slot),
});

/** What the kernel's last call listed. */
function listedPairs({ state }: World): Point[] {
  const values = state.input.at;
  return Array.from({ length: values.length / 2 }, (_, pair) => [values[2 * pair] ?? 0, values[2 * pair + 1] ?? 0]);
}

function explainSight(world: World, { id, at }: TankRef, { sight }: TankType, enemyId: number): Sighting {
  const { kernel, state, setup } = world;
  const enemy = tankIn(world, slotOf(world, enemyId));
  const verdict = nameIn(enums.Sighting, kernel.inspectSight(state.address, id, enemyId));
  const [dx, dy] = [enemy.at[0] - at[0], enemy.at[1] - at[1]];
  const turn =
    Math.atan2(dy, dx) - (state.tanks[sight.mount === "barrel" ? "barrel" : "heading"][slotOf(world, id)] ?? 0);
  const sighting = { enemy, verdict, distance: Math.hypot(dx, dy), angle: (Math.acos(Math.cos(turn)) * 180) / Math.PI };
  const [blocker] = listedPairs(world);
  if (!blocker) return sighting;
  if (verdict === "hull")
    return { ...sighting, hull: { ...tankIn(world, slotOf(world, blocker[0])), radius: blocker[1] } };
  const [column, row] = blocker;
  const size = setup.ground.cellSize;
  return { ...sighting, cell: { column, row, area: [column * size, row * size, size, size] } };
}

export function inspectTank(world: World, id: number, enemy?: number): TankInspection {
  const { kernel, state, setup } = world;
  const slot = slotOf(world, id);
  const read = (column: "type" | "state" | "behavior" | "health" | "order" | "leg" | "sees" | "target") =>
    state.tanks[column][slot] ?? 0;
  const isAlive = read("state") !== TankState.dead;
  const list = (question: "inspectCone" | "inspectRoute" | "inspectRings") => {
    if (!isAlive) return [];
    kernel[question](state.address, id);
    return listedPairs(world);
  };
  const other = (column: "sees" | "target") => (isAlive && read(column) >= 0 ? tankIn(world, read(column)) : null);
  const tank = tankIn(world, slot);
  const type = structuredClone(setup.types[read("type")] as TankType);
  const behavior = behaviors[read("behavior")] as Behavior;
  const firstStop = state.orders.firstStop[read("order")] ?? 0;
  const stops = state.orders.stops[read("order")] ?? 0;
  return {
    ...tank,
    type,
    weapons: type.weapons.map((weapon) => setup.weapons[weapon]?.name ?? ""),
    ammo: type.weapons.map((weapon, mount) => {
      const spent = state.magazines[`spent${mount as 0 | 1 | 2}`][id] ?? 0;
      return Math.max((setup.weapons[weapon]?.ammo ?? 0) - spent, 0);
    }),
    fireOnTheMove: ((state.tanks.fireOnTheMove[slot] as number) & 1) === 1,
    health: read("health") / constants.HEALTH_PARTS,
    behavior,
    policy: behavior === "policy" ? setup.policies[state.policies.orders.policy[read("order")] ?? 0] : undefined,
    state: nameIn(TankState, read("state")),
    sees: other("sees"),
    target: other("target"),
    cone: list("inspectCone"),
    route: list("inspectRoute"),
    stops: Array.from({ length: stops }, (_, index) => pointAt(state.stops, firstStop + index)),
    leg: read("leg"),
    rings: list("inspectRings").map(([enter, leave], index) => ({
      state: behavior === "evade" ? "evading" : index === 0 ? "chasing" : "caught",
      enter: Math.max(enter, 0),
      leave,
    })),
    sighting: enemy === undefined ? null : explainSight(world, tank, type, enemy),
  };
}

function targetOf(world: World, row: number): MissileInspection["target"] {
  const { missiles } = world.state;
  const { bombs, intercepts } = weaponTraits[nameIn(enums.WeaponKind, missiles.kind[row])];
  if (bombs) {
    return { kind: "point", at: pointAt({ x: missiles.aimX, y: missiles.aimY }, row) };
  }
  if (intercepts) {
    const id = missiles.quarry[row] ?? -1;
    const quarry = missiles.id.indexOf(id);
    return quarry < 0 ? null : { kind: "missile", id, at: pointAt(missiles, quarry) };
  }
  const slot = missiles.target[row] ?? -1;
  return slot < 0 ? null : { kind: "tank", ...tankIn(world, slot) };
}

/** An interceptor keeps no phase of its own, as it flies straight at its quarry. */
function phaseOf({ state: { missiles } }: World, row: number): MissileInspection["phase"] {
  if (missiles.kind[row] !== enums.WeaponKind.interceptor) return nameIn(enums.Flight, missiles.state[row]);
  const rise = missiles.vz[row] ?? 0;
  return rise > 0 ? "climbing" : rise < 0 ? "diving" : "crossing";
}

export function inspectMissile(world: World, id: number): MissileInspection | null {
  const { missiles } = world.state;
  // The kernel keeps ids signed, and hands them out unsigned.
  const row = missiles.id.indexOf(id | 0);
  if (row < 0) return null;
  const read = (column: "weapon" | "z" | "vx" | "vy" | "vz" | "fuel") => missiles[column][row] ?? 0;
  return {
    id,
    weapon: world.setup.weapons[read("weapon")]?.name ?? "",
    at: pointAt(missiles, row),
    height: read("z"),
    speed: Math.hypot(read("vx"), read("vy"), read("vz")),
    fuel: read("fuel") / world.setup.tickRate,
    phase: phaseOf(world, row),
    target: targetOf(world, row),
  };
}
