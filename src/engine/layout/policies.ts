/** What policies add. It is all in tables of its own, which stay empty in a battle that has no policy. */
import { constants } from "./enums.js";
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
    /** The length of its last radio message. */
    said: ranged("u8", [0, constants.RADIO_WIDTH]),
  },
} as const satisfies Layout;

const Floats = { name: "Floats", state: { at: float } } as const satisfies Layout;

export const Policies = {
  name: "Policies",
  settings: { fullSight: "u8" },
  parts: {
    /** By order, up to the last whose behaviour is `policy`: the number of its policy. */
    orders: { name: "OrderPolicies", state: { policy: count } },
    pilots: Pilots,
    /** `RADIO_WIDTH` numbers for each tank id, once any tank has spoken. */
    messages: Floats,
    /** A row for each squad. Their ids and their memories follow one another in the next two tables. */
    squads: { name: "Squads", state: { units: count, width: count } },
    members: { name: "Members", state: { id: count } },
    memories: Floats,
  },
} as const satisfies Layout;

const Neighbours = {
  name: "Neighbours",
  columns: {
    present: "u8",
    id: "i32",
    type: "u16",
    dx: "f32",
    dy: "f32",
    distance: "f32",
    vx: "f32",
    vy: "f32",
    health: "f32",
    target: "i32",
  },
  fields: { size: "i32" },
} as const satisfies Layout;

/** One decision's observations and orders, with a row for each unit by rising id. Made when first needed. */
export const ObservationBatch = {
  name: "ObservationBatch",
  /** A key is 64 bits: the unit's id above its slot, so that the host can sort by id. */
  columns: { key: "f64", id: "i32" },
  fields: { ofMissiles: "u8", rayCount: "i32", radioWidth: "i32" },
  parts: {
    self: {
      name: "Selves",
      columns: {
        team: "u8",
        type: "u16",
        x: "f32",
        y: "f32",
        vx: "f32",
        vy: "f32",
        heading: "f32",
        barrel: "f32",
        health: "f32",
        timer: "f32",
      },
    },
    enemies: Neighbours,
    friends: Neighbours,
    target: Neighbours,
    missile: Neighbours,
    rays: listOf("f32"),
    route: listOf("f32"),
    radio: listOf("f32"),
    heard: listOf("u8"),
    actions: {
      name: "Actions",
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
      },
    },
    messages: listOf("f32"),
    /** The missiles, row for row, as a grid wants them. */
    flyers: { name: "Flyers", base: Units, columns: Units.columns },
    flyerGrid: Grid,
  },
} as const satisfies Layout;
