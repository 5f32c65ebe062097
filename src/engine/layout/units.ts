/** The things on the map. */
import { enums } from "./enums.js";
import type { Layout } from "./record.js";
import {
  angle,
  count,
  double,
  flag,
  float,
  lever,
  MOST_I32,
  mapX,
  mapY,
  mounts,
  oneOf,
  ranged,
  rowOf,
  side,
  slot,
  team,
} from "./state.js";

/** What a neighbour grid needs. It leaves out a unit whose `state` is 0. */
export const Units = {
  name: "Units",
  columns: { id: "i32", x: "f32", y: "f32", team: "u8", state: "u8" },
} as const satisfies Layout;

const speed = ranged("f32", (bounds) => bounds.speed);

/** Stored by slot, in map order. */
export const Tanks = {
  name: "Tanks",
  isHot: true,
  sortedBy: ["id"],
  base: Units,
  state: {
    id: count,
    x: mapX,
    y: mapY,
    team,
    state: oneOf(enums.TankState),
    type: rowOf("types", "u16"),
    /** What f32 rounding has cut from the position so far. */
    carryX: lever,
    carryY: lever,
    vx: speed,
    vy: speed,
    heading: angle,
    barrel: angle,
    /** The barrel's angular speed, in radians a tick. */
    spin: angle,
    health: double,
    order: rowOf("orders", "i32"),
    /** The stop of its order that it is bound for. */
    leg: count,
    /** What the hull is asked to do in this tick: radians to turn, and units to drive. */
    turn: float,
    drive: ranged("f32", (bounds) => bounds.step),
    /** A wanderer's present rate of turn, in radians a tick. */
    drift: float,
    /** How long it has been held up lately, as a distance. It steers that wide of its route. */
    berth: float,
    plan: oneOf(enums.Plan),
    steerX: float,
    steerY: float,
    sees: slot,
    target: slot,
    aim: oneOf(enums.Aim),
    aimX: float,
    aimY: float,
    /** -1 or 1 aims at that side of the target, whose centre is too close to a corner to shoot at. */
    lean: side,
    /** Where a shot came from, while it turns that way; see rules/alarm.ts. */
    alarm: ranged("u16", [0, 0xffff]),
    /** The seconds that it has attacked since it last hurt anything; see rules/halting.ts. */
    fruitless: ranged("u8", [0, 0xff]),
    /** The tick from which each weapon is loaded, or NEVER_LOADED. */
    readyAt0: count,
    readyAt1: count,
    readyAt2: count,
    /** A bit a weapon: it fires next from the right rail. */
    rails: mounts,
    /** A bit a weapon: fire in this tick. */
    trigger: mounts,
  },
  cached: {
    headX: "f32",
    headY: "f32",
    radius: "f32",
    behavior: "u8",
    /** See rules/halting.ts. */
    fireOnTheMove: "u8",
    /** The blocked neighbours of its cell. */
    around: "u8",
    /** The two runs of wall that last hid an enemy from it; see spatial/occluders.ts. */
    occluder: "u32",
    olderOccluder: "u32",
    /** What is known of the ways to the tank seen and to the target; see spatial/visibility.ts. */
    seesRay: "i32",
    targetRay: "i32",
    /** How far others may close in before it must look round again, and where it looked then; see spatial/skin.ts. */
    hullSlack: "u8",
    sightSlack: "u8",
    slackAngle: "u16",
  },
  columns: {
    pushX: "f32",
    pushY: "f32",
    /** How deep it is pressed into a tank ahead of it, as a share of its radius. */
    squeeze: "f32",
    spareByte: "u8",
    spare: "i32",
  },
  uses: {
    spareByte: [
      // A `Contact`, until tanks have decided.
      "contact",
      // While firing: for each block, the offsets of the tanks that fire.
      "shooters",
    ],
    spare: [
      // In a sort, by old slot.
      "newSlot",
      // While firing, by id: how many missiles a tank launches, and then the id of the first.
      "shotsById",
      // While salvos are fired: a bit for each team that has a lethal missile after it.
      "doomedBy",
      // While damage is done: the row of the missile that gets the kill, or that it answers; or -1.
      "blame",
      // While a policy's tanks look round: a tank's row in the batch, or -1.
      "batchRow",
    ],
  },
  fields: {
    /** Slots from here on hold only the dead, and no tick visits them. */
    active: "i32",
    living: "i32",
    /** Tanks that have taken part, and those of them that have joined since the last sort. */
    mustered: "i32",
    unsorted: "i32",
    sortAt: "i32",
    maxRadius: "f32",
    mixedRadii: "u8",
    /** No wall can be between any two, so they need no rays. That takes a tenth off a tick of flocks that fight. */
    areInTheOpen: "u8",
    /** The farthest that any tank has moved in this tick. */
    maxStep: "f32",
    /** What the next tick takes from every slack, and the fraction that is left over; see spatial/invalidation.ts. */
    closed: "u8",
    closedCarry: "f32",
  },
} as const satisfies Layout;

/** Stored by tank id. */
export const Roster = {
  name: "Roster",
  state: { group: count },
  columns: { slot: "i32" },
} as const satisfies Layout;

/** Stored by tank id, in a battle with limited ammunition: the shots that each mount has fired. */
export const Magazines = {
  name: "Magazines",
  state: { spent0: count, spent1: count, spent2: count },
} as const satisfies Layout;

/** Stored by tank id, in a battle with the behaviour `tactical`: how its target has been moving across its sights. */
export const Tracks = {
  name: "Tracks",
  /** The side that it drives to, the tick at which it began to, and the ticks of its stroke before that, or 0. */
  state: { target: slot, side, since: count, stroke: count },
} as const satisfies Layout;

export const Missiles = {
  name: "Missiles",
  isHot: true,
  sortedBy: ["id"],
  base: Units,
  state: {
    id: count,
    x: float,
    y: float,
    team,
    state: oneOf(enums.Flight),
    weapon: rowOf("weapons", "u16"),
    z: float,
    vx: float,
    vy: float,
    vz: float,
    owner: count,
    /** Ticks of flight left. */
    fuel: count,
    target: slot,
    /** The id of the missile that an interceptor is after, or of the building that was hit; or -1. See also rules/arms.ts. */
    quarry: ranged("i32", [-1, MOST_I32]),
    /** The aim point, where an interceptor expects its quarry, or the acceleration that a policy has ordered. */
    aimX: float,
    aimY: float,
    /** The rail that it left from: -1 left, 1 right. */
    rail: side,
  },
  cached: { fate: "u8", kind: "u8" },
  stateFields: { nextMissile: count },
} as const satisfies Layout;

/** Stored by id. `state` is 1 while it stands. */
export const Buildings = {
  name: "Buildings",
  base: Units,
  state: {
    id: count,
    x: mapX,
    y: mapY,
    team,
    state: flag,
    health: double,
    readyAt: count,
    /** Routes have been told that it fell. */
    cleared: flag,
    /** A `strike` command that waits for the reload. */
    hasStrike: flag,
    strikeX: mapX,
    strikeY: mapY,
  },
  installed: {
    kind: "u8",
    weapon: "i32",
    manual: "u8",
    left: "u16",
    right: "u16",
    top: "u16",
    bottom: "u16",
  },
  columns: {
    trigger: "u8",
    aimX: "f32",
    aimY: "f32",
    /** The row of the missile that it is about to fire at. */
    quarry: "i32",
    blame: "i32",
  },
  fields: { hasAirDefense: "u8" },
} as const satisfies Layout;
