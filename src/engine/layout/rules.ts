/** A scenario's numbers, as the kernel wants them: per tick, and in radians. */
import type { Layout } from "./record.js";

export const Types = {
  name: "Types",
  isHot: true,
  cached: {
    health: "f64",
    radius: "f32",
    step: "f32",
    turnStep: "f32",
    sightRange: "f32",
    halfCone: "f32",
    /** Of `halfCone`; the kernel fills these in, as the host's trigonometry differs between engines. */
    coneCos: "f32",
    coneSin: "f32",
    blockedByTanks: "u8",
    looksAlongBarrel: "u8",
    /** Negative when unarmed. */
    attackRange: "f32",
    weapon0: "i32",
    weapon1: "i32",
    weapon2: "i32",
    fireOnTheMove: "u8",
    /** The speed of the shot that it leads, in units a second, or 0 to aim straight. */
    leadSpeed: "f32",
    barrelStep: "f32",
    barrelForce: "f32",
    chaseDistance: "f32",
    chaseCaught: "f32",
    chaseHysteresis: "f32",
    evadeDistance: "f32",
    evadeHysteresis: "f32",
    flockRadius: "f32",
    flockSeparation: "f32",
    flockAlignment: "f32",
    flockCohesion: "f32",
    flockGoal: "f32",
    flockNoise: "f32",
    radioRange: "f32",
  },
  fields: { maxSightRange: "f32", maxAttackRange: "f32", anyBarrelSight: "u8", anyBlockedByTanks: "u8" },
} as const satisfies Layout;

export const Weapons = {
  name: "Weapons",
  isHot: true,
  cached: {
    kind: "u8",
    /** Units a second, like a missile's velocity. */
    speed: "f32",
    damage: "f64",
    reload: "i32",
    fuel: "i32",
    lockRange: "f32",
    /** The most that a tick may add to the velocity. */
    steer: "f32",
    guidance: "u8",
    gain: "f32",
    blast: "f32",
    altitude: "f32",
  },
  /** The greatest speed of any cruise missile or nuke, and whether a policy guides any weapon. */
  fields: { fastestBomber: "f32", anyPolicy: "u8" },
} as const satisfies Layout;

export const Teams = {
  name: "Teams",
  state: { shots: "f64", hits: "f64", friendlyHits: "f64", kills: "f64" },
  columns: {
    tanks: "i32",
    buildings: "i32",
    missiles: "i32",
    /** Summed on request. */
    health: "f64",
    hasFlag: "u8",
    flagX: "f32",
    flagY: "f32",
  },
} as const satisfies Layout;

/** Work that tanks have been given. */
export const Orders = {
  name: "Orders",
  state: { behavior: "u8", firstStop: "i32", stops: "i32" },
  columns: { tanks: "i32" },
  /** A bit for each `Behavior` that some tank, living or dead, has. */
  fields: { behaviors: "u32" },
} as const satisfies Layout;

/** The goals and waypoints of all orders. */
export const Stops = {
  name: "Stops",
  state: { x: "f32", y: "f32" },
  columns: { route: "i32" },
} as const satisfies Layout;
