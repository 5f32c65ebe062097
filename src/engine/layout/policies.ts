/** What policies add. It is all in tables of its own, which stay empty in a battle that has no policy. */
import { constants } from "./enums.js";
import { observationLayouts, observeKeys, perUnit, valuesOf } from "./observations.js";
import type { Layout } from "./record.js";
import { Grid, listOf } from "./space.js";
import { count, flag, float, lever, mounts, ranged } from "./state.js";
import { Units } from "./units.js";

/** The orders that each tank holds between decisions, by id. A row of zeros stands still and leaves the gun alone. */
const Pilots = {
  name: "Pilots",
  state: {
    throttle: lever,
    turn: lever,
    ownsGun: flag,
    /** The direction for the barrel. */
    aimX: ranged("f32", [-2, 2]),
    aimY: ranged("f32", [-2, 2]),
    fire: mounts,
    /** The built-in gun aims by this share of the full lead, and holds its fire unless `fire` has a bit. */
    leads: flag,
    lead: lever,
    /** The length of its last radio message. */
    said: ranged("u8", [0, constants.RADIO_WIDTH]),
  },
} as const satisfies Layout;

const Floats = { name: "Floats", state: { at: float } } as const satisfies Layout;

export const Policies = {
  name: "Policies",
  stateFields: {
    /**
     * How much of the coming tick is done already: 1 for its commands, and 2 more than the number of the last squad that
     * has decided. It is 0 between ticks, unless a policy has failed or a watcher is listening.
     */
    progress: count,
  },
  settings: { fullSight: "u8" },
  fields: { anyDecider: "u8" },
  parts: {
    /** By squad: who decides for it, and when. */
    deciders: {
      name: "Deciders",
      columns: {
        kind: "u8",
        every: "i32",
        /** The missiles' weapon, or -1 for tanks. */
        weapon: "i32",
        /** The one team whose missiles they are, or -1. */
        team: "i32",
        /** The address of its `ObservationBatch`. */
        batch: "u32",
        /** The address of its `Network`, if that is its kind. */
        network: "u32",
        /** A recorded decision stands in for it in this tick. */
        isDictated: "u8",
        /** Counted on request. */
        units: "i32",
      },
    },
    /** By order, up to the last whose behaviour is `policy`: the number of its policy. */
    orders: { name: "OrderPolicies", state: { policy: count } },
    pilots: Pilots,
    /** By slot, the squared distance that a tank last needed to search for each list. It is only a guess, so sorts leave it be. */
    needed: { name: "Needed", cached: { enemies: "f32", friends: "f32" } },
    /** `RADIO_WIDTH` numbers for each tank id, once any tank has spoken. */
    messages: Floats,
    /** A row for each squad. Their ids and their memories follow one another in the next two tables. */
    squads: { name: "Squads", state: { units: count, width: count } },
    members: { name: "Members", state: { id: count } },
    memories: Floats,
  },
} as const satisfies Layout;

/** A checked `observe`, key for key. */
const Declared = {
  name: "Declared",
  fields: Object.fromEntries(Object.keys(observeKeys).map((key) => [key, "i32"])) as Record<
    keyof typeof observeKeys,
    "i32"
  >,
} as const satisfies Layout;

/** What the actions of an agent or a network mean; see policies/spec.ts. */
const Controls = {
  name: "Controls",
  fields: {
    driving: "u8",
    gun: "u8",
    /** The gun's actions go by the built-in gun's target. */
    leads: "u8",
    target: "u8",
    autoGun: "u8",
    autoDrive: "u8",
    isDiscrete: "u8",
    driveChoices: "i32",
    gunChoices: "i32",
  },
} as const satisfies Layout;

const Orders = {
  name: "Orders",
  ...perUnit,
  /** The direction of `aim`, on its way to the pilots. With `leads`, which only actions set, `aim` is a share of the lead. */
  cached: { aimX: "f32", aimY: "f32", leads: "u8" },
  columns: {
    throttle: "f32",
    turn: "f32",
    aim: "f32",
    fire: "u8",
    autoGun: "u8",
    autoDrive: "u8",
    target: "i32",
    ax: "f32",
    ay: "f32",
    hasGoal: "u8",
    goalX: "f32",
    goalY: "f32",
  },
} as const satisfies Layout;

/** What turns a unit's observations into features; see assembly/agents/features.ts. */
const Frames = {
  name: "Frames",
  ...perUnit,
  columns: {
    /** Where its features go, and its heading. */
    address: "u32",
    cos: "f32",
    sin: "f32",
    /** How far it attacks or locks, and the slot of the tank that it does. */
    reach: "f32",
    target: "i32",
    /** For version 0: one over its own range, speed and full health. */
    perRange: "f32",
    perSpeed: "f32",
    perHealth: "f32",
  },
} as const satisfies Layout;

/** What the teacher would do in one unit's place. `enemy` is a place in its list, or -1. */
const Advice = {
  name: "Advice",
  fields: { throttle: "f32", turn: "f32", aim: "f32", lead: "f32", fire: "f32", enemy: "i32" },
} as const satisfies Layout;

/** One decision's observations, orders and memory, with a row for each unit by rising id. */
export const ObservationBatch = {
  name: "ObservationBatch",
  /** In an environment, `agent` is a unit's place among the agents, or -1. */
  columns: { id: "i32", slot: "i32", agent: "i32" },
  /** The address of the `Environment` whose agents these are, and the number of their battle there. */
  fields: { version: "u8", squad: "i32", ofMissiles: "u8", environment: "u32", episode: "i32" },
  parts: {
    declared: Declared,
    controls: Controls,
    ...observationLayouts,
    frames: Frames,
    advice: Advice,
    /** In an environment: room for what nobody reads, such as the features of a unit that is no agent. */
    discarded: listOf("f32"),
    orders: Orders,
    messages: valuesOf("f32"),
    memory: valuesOf("f32"),
    /** The rows whose goal a decision has changed. */
    newGoals: listOf("i32"),
    /** A decision on its way to or from a recording; see assembly/policies/transcript.ts. */
    words: { name: "DecisionWords", columns: { actual: "i32", expected: "i32" } },
    packed: listOf("u8"),
    /** For the sort of missiles by id: where each digit's go. */
    digits: listOf("i32"),
    /** The missiles, row for row, as a grid wants them. */
    flyers: { name: "Flyers", base: Units, columns: Units.columns },
    flyerGrid: Grid,
  },
} as const satisfies Layout;
