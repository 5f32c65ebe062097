/**
 * A scenario with every default filled in, every name resolved and its map in memory: all that the engine needs.
 * It is plain data, so it can be sent to a worker. Angles are in degrees, rates per second, durations in ticks.
 */
import type { Path } from "../input/path.js";
import type { Behavior, BuildingKind, GuidanceLaw, WeaponKind } from "./names.js";

export type Point = readonly [x: number, y: number];
export type Area = readonly [x: number, y: number, width: number, height: number];

export interface Ground {
  columns: number;
  rows: number;
  cellSize: number;
  /** One `Cell` a cell, row by row. */
  cells: Uint8Array;
  /** One height a cell, in whole 256ths of a unit so that craters add up exactly; null on flat ground. */
  heights: Float32Array | null;
}

/** Fields that a weapon's kind does not use are 0. */
export interface Weapon {
  name: string;
  kind: WeaponKind;
  speed: number;
  /** `Infinity` for "lethal". */
  damage: number;
  /** It need not be whole: shots then come a tick sooner or later, at this rate on average. */
  reloadTicks: number;
  spread: number;
  /** `Infinity` for "unlimited". */
  ammo: number;
  fuelTicks: number;
  /** Seeker and salvo: how far it looks for tanks. Interceptor: how far on the ground it looks for missiles. */
  lockRange: number;
  steer: number;
  guidance: GuidanceLaw;
  /** With the guidance `policy`: the teams that each have a policy of their own for it. Without it, all share one. */
  guidedTeams?: string[];
  gain: number;
  blast: number;
  /** Cruise missile and nuke: the height flown at. Interceptor: it is fired only at missiles below this. */
  altitude: number;
}

export interface TankType {
  name: string;
  health: number;
  radius: number;
  speed: number;
  turnRate: number;
  sight: { range: number; angle: number; blockedByTanks: boolean; mount: "hull" | "barrel"; noise: number };
  /** Already cut to the reach of the farthest-flying weapon; 0 when unarmed. */
  attackRange: number;
  /** Up to three indices into `Setup.weapons`. */
  weapons: number[];
  fireOnTheMove: boolean;
  returnsFire: boolean;
  armor: { front: number; side: number; rear: number };
  aim: "direct" | "lead";
  barrel: { speed: number; acceleration: number };
  chase: { distance: number; caught: number; hysteresis: number };
  evade: { distance: number; hysteresis: number };
  /** `noise` is from 0 to 1, where 1 is a direction picked wholly at random. The other four are weights. */
  flock: { radius: number; separation: number; alignment: number; cohesion: number; goal: number; noise: number };
  radio: { range: number; loss: number };
}

export interface Order {
  behavior: Behavior;
  /** `goal`: the candidates, of which each tank takes the nearest. `patrol`: the waypoints. `flock`, `policy`: none or one. */
  stops: Point[];
  /** For the behaviour `policy` alone: one of `Setup.policies`. */
  policy?: string;
  /** Left out, each tank goes by its type. */
  fireOnTheMove?: boolean;
}

export interface Group {
  path: Path;
  team: number;
  /** An index into `Setup.types`. */
  type: number;
  count: number;
  /** One tank on each point, or `count` of them placed by the seed in an area. */
  place: { at: Point[] } | { area: Area };
  /** Null faces every way. */
  heading: number | null;
  order: Order;
}

export interface Building {
  team: number;
  kind: BuildingKind;
  at: Point;
  health: number;
  manual: boolean;
  /** An index into `Setup.weapons`, or -1. */
  weapon: number;
  /** The cells that it covers: first and last column, first and last row. */
  footprint: { left: number; right: number; top: number; bottom: number };
}

export interface Team {
  name: string;
  flag: Point | null;
}

/** A network that is to be the policy of that name, as its file's bytes. */
export interface NetworkFile {
  name: string;
  bytes: Uint8Array;
}

export interface Setup {
  /** From 0 to 2³² − 1. */
  seed: number;
  tickRate: number;
  ground: Ground;
  rules: { friendlyFire: boolean; craters: boolean; fullSight: boolean };
  /** The built-in weapons and the scenario's own, in the order that resolve/weapons.ts gives. */
  weapons: Weapon[];
  /** The default tank, then the scenario's types in the order written. */
  types: TankType[];
  teams: Team[];
  /** The names that a policy for tanks can have: the teams', and then those that groups give. */
  policies: string[];
  networks: NetworkFile[];
  /** In the order of their ids. */
  groups: Group[];
  buildings: Building[];
  end: { ticks: number; capture: boolean };
}
