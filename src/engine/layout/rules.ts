/** A scenario's numbers, as the kernel wants them: per tick, and in radians. */
import { enums } from "./enums.js";
import type { Layout } from "./record.js";
import { listOf } from "./space.js";
import { oneOf, ranged, total } from "./state.js";

export const Types = {
  name: "Types",
  isHot: true,
  cached: {
    /** Of `halfCone`. The kernel works them out, as the host's trigonometry differs between engines. */
    coneCos: "f32",
    coneSin: "f32",
    /** A target within this distance can be hurt, whatever it is and does. */
    sureRange: "f32",
    /** How far off it knows of friends: by sight or by radio. */
    earshot: "f32",
  },
  installed: {
    health: "f64",
    radius: "f32",
    step: "f32",
    turnStep: "f32",
    sightRange: "f32",
    sightNoise: "f32",
    halfCone: "f32",

    blockedByTanks: "u8",
    looksAlongBarrel: "u8",
    /** Negative when unarmed. */
    attackRange: "f32",
    weapon0: "i32",
    weapon1: "i32",
    weapon2: "i32",
    /** The attack range that each mount's weapon would give it alone; negative for an empty mount. */
    range0: "f32",
    range1: "f32",
    range2: "f32",
    returnsFire: "u8",
    /** The seconds that it attacks in vain before it closes in. */
    patience: "u8",
    armorFront: "f64",
    armorSide: "f64",
    armorRear: "f64",
    isShotProof: "u8",
    fireOnTheMove: "u8",
    /** The speed of the shot that it leads, in units a second, or 0 to aim straight. */
    leadSpeed: "f32",
    /** The speed of its first shot that does not steer itself, or 0. */
    shellSpeed: "f32",
    /** 0 for a barrel with no motor. */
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
    radioLoss: "f32",
    /** What agents know a type by: its damage a second, and the share that its armour absorbs from a random side. */
    firepower: "f32",
    meanArmor: "f32",
  },
  fields: {
    maxSightRange: "f32",
    maxAttackRange: "f32",
    anyBarrelSight: "u8",
    anyBlockedByTanks: "u8",
    anySightNoise: "u8",
    anySalvo: "u8",
    anyAmmo: "u8",
    anyArmor: "u8",
    anyFullArmor: "u8",
    /** Some type attacks beyond its `sureRange`. */
    anyUnsure: "u8",
    anyImmobile: "u8",
  },
} as const satisfies Layout;

export const Weapons = {
  name: "Weapons",
  isHot: true,
  /** Within this distance it reaches any tank, whatever that does. */
  cached: { sureReach: "f32" },
  installed: {
    kind: "u8",
    /** Units a second, like a missile's velocity. */
    speed: "f32",
    damage: "f64",
    reload: "f64",
    spread: "f32",
    /** -1 for unlimited. */
    ammo: "i32",
    fuel: "i32",
    /** How far from its tank it can hit a target that stands still. */
    reach: "f32",
    lockRange: "f32",
    /** The most that a tick may add to the velocity. */
    steer: "f32",
    guidance: "u8",
    gain: "f32",
    blast: "f32",
    altitude: "f32",
  },
  /** The greatest speed of any cruise missile or nuke, and whether a policy guides any weapon. */
  settings: { fastestBomber: "f32", anyPolicy: "u8" },
} as const satisfies Layout;

export const Teams = {
  name: "Teams",
  state: { shots: total, hits: total, friendlyHits: total, kills: total },
  installed: { hasFlag: "u8", flagX: "f32", flagY: "f32" },
  columns: {
    /** The route to its flag, in a battle with captures. */
    flagRoute: "i32",
    tanks: "i32",
    /** Those of its tanks that only salvos and blasts can hurt. */
    shotProof: "i32",
    buildings: "i32",
    missiles: "i32",
    /** Those of its missiles that keep it in the battle. */
    threats: "i32",
    /** Summed on request. */
    health: "f64",
  },
} as const satisfies Layout;

const upToStops = ranged("i32", ({ rows }) => [0, rows.stops]);

/** The work that groups and `order` commands have given to tanks. */
export const Assignments = {
  name: "Assignments",
  state: {
    behavior: oneOf(enums.Behavior),
    fireOnTheMove: oneOf(enums.Override),
    firstStop: upToStops,
    stops: upToStops,
  },
  /** Its tanks, living or dead. */
  cached: { tanks: "i32" },
  /** What is yet to be counted: each order's gain in tanks, and a list of those that have changed. */
  columns: { joining: "i32", isChanged: "u8", spare: "i32" },
  uses: { spare: ["changed", "newNumber"] },
  fields: {
    changes: "i32",
    /** Orders that have tanks, and their stops. */
    usedRows: "i32",
    /** A bit for each `Behavior` that some tank has. */
    behaviors: "u32",
  },
  parts: { byBehavior: { ...listOf("i32"), rows: Object.keys(enums.Behavior).length } },
} as const satisfies Layout;

/** The goals and waypoints of all orders. */
export const Stops = {
  name: "Stops",
  state: { x: ranged("f32", ({ x }) => [0, x[1]]), y: ranged("f32", ({ y }) => [0, y[1]]) },
  cached: { route: "i32" },
} as const satisfies Layout;
