/** The things on the map. */
import type { Layout } from "./record.js";

/** What a neighbour grid needs. It leaves out a unit whose `state` is 0. */
export const Units = {
  name: "Units",
  state: { id: "i32", x: "f32", y: "f32", team: "u8", state: "u8" },
} as const satisfies Layout;

/** Stored by slot, in map order. */
export const Tanks = {
  name: "Tanks",
  isHot: true,
  base: Units,
  state: {
    ...Units.state,
    type: "u16",
    /** What f32 rounding has cut from the position so far. */
    carryX: "f32",
    carryY: "f32",
    vx: "f32",
    vy: "f32",
    heading: "f32",
    barrel: "f32",
    /** The barrel's angular speed, in radians a tick. */
    spin: "f32",
    health: "f64",
    order: "i32",
    /** The stop of its order that it is bound for. */
    leg: "i32",
    /** What the hull is asked to do in this tick: radians to turn, and units to drive. */
    turn: "f32",
    drive: "f32",
    /** A wanderer's present rate of turn, in radians a tick. */
    drift: "f32",
    /** How wide it steers of its route, in units, for having been held up lately. */
    berth: "f32",
    plan: "u8",
    steerX: "f32",
    steerY: "f32",
    sees: "slot",
    target: "slot",
    aim: "u8",
    aimX: "f32",
    aimY: "f32",
    /** -1 or 1 aims at that side of the target, whose centre is too close to a corner to shoot at. */
    lean: "i8",
    /** The tick from which each weapon is loaded. */
    readyAt0: "i32",
    readyAt1: "i32",
    readyAt2: "i32",
    /** A bit a weapon: it fires next from the right rail. */
    rails: "u8",
    /** A bit a weapon: fire in this tick. */
    trigger: "u8",
  },
  cached: {
    headX: "f32",
    headY: "f32",
    radius: "f32",
    behavior: "u8",
    /** The blocked neighbours of its cell. */
    around: "u8",
    /** The two runs of wall that last hid an enemy from it; see spatial/shade.ts. */
    shade: "u32",
    olderShade: "u32",
    /** What is known of the ways to the tank seen and to the target; see spatial/visibility.ts. */
    seesMemo: "i32",
    targetMemo: "i32",
  },
  columns: {
    pushX: "f32",
    pushY: "f32",
    /** How deep it is pressed into a tank ahead of it, as a share of its radius. */
    squeeze: "f32",
    /** For each block, the offsets of the tanks that fire in this tick. */
    shooters: "u8",
    /** Lent to one phase at a time. */
    scratch: "i32",
  },
  fields: {
    /** Slots from here on hold only the dead, and no tick visits them. */
    active: "i32",
    living: "i32",
    sortAt: "i32",
    maxRadius: "f32",
    mixedRadii: "u8",
    /** The farthest that any tank has moved along an axis in this tick. */
    maxStep: "f32",
  },
} as const satisfies Layout;

/** Stored by tank id. */
export const Roster = {
  name: "Roster",
  state: { group: "i32" },
  columns: { slot: "i32" },
} as const satisfies Layout;

export const Missiles = {
  name: "Missiles",
  isHot: true,
  base: Units,
  state: {
    /** `state` is a `Flight`. */
    ...Units.state,
    weapon: "u16",
    z: "f32",
    vx: "f32",
    vy: "f32",
    vz: "f32",
    owner: "i32",
    /** Ticks of flight left. */
    fuel: "i32",
    target: "slot",
    /** The id of the missile that an interceptor is after, or of the building that was hit; or -1. See also `SELF_STEERED`. */
    quarry: "i32",
    /** The aim point, where an interceptor expects its quarry, or the acceleration that a policy has ordered. */
    aimX: "f32",
    aimY: "f32",
    /** The rail that it left from: -1 left, 1 right. */
    rail: "i8",
  },
  cached: { fate: "u8", kind: "u8" },
  fields: { nextId: "i32" },
} as const satisfies Layout;

/** Stored by id. `state` is 1 while it stands. */
export const Buildings = {
  name: "Buildings",
  base: Units,
  state: {
    ...Units.state,
    health: "f64",
    readyAt: "i32",
    /** Routes have been told that it fell. */
    cleared: "u8",
  },
  columns: {
    kind: "u8",
    weapon: "i32",
    manual: "u8",
    left: "u16",
    right: "u16",
    top: "u16",
    bottom: "u16",
    trigger: "u8",
    aimX: "f32",
    aimY: "f32",
    quarry: "i32",
    scratch: "i32",
  },
  fields: { hasAirDefense: "u8" },
} as const satisfies Layout;
