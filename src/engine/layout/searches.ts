/** What a thread needs to search for neighbours; see assembly/spatial/query.ts. */
import { constants } from "./enums.js";
import type { Layout } from "./record.js";

const { BLOCK } = constants;

/** Where tanks look; see spatial/view.ts. */
export const Views = {
  name: "Views",
  rows: BLOCK,
  workspace: { angle: "f32", lookX: "f32", lookY: "f32", coneCos: "f32", coneSin: "f32" },
} as const satisfies Layout;

/** Two lists of the wedges that are still open, for this step and the next; see spatial/wedges.ts. */
const Wedges = {
  name: "Wedges",
  rows: 2 * BLOCK,
  workspace: { quadrant: "i32", low: "f32", high: "f32" },
  /** The pieces that are left of the wedge at hand, and the row that they must end by. */
  fields: { first: "i32", end: "i32", limit: "i32" },
} as const satisfies Layout;

/** A gap is a squared distance from the query's point. */
export const Query = {
  name: "Query",
  rows: BLOCK,
  workspace: {
    /** One vector each: the cone, the bins that are left to read, and where rays start. */
    cone: "f32",
    bins: "i32",
    fromX: "f32",
    fromY: "f32",
    /** The units listed; and for a sort, their ids and places. */
    unit: "i32",
    gap: "f32",
    id: "i32",
    rank: "i32",
    /** The units found, nearest first. */
    nearest: "i32",
    nearestGap: "f32",
    /** A list of hulls' shadows, by their slopes. */
    shadowLow: "f32",
    shadowHigh: "f32",
  },
  fields: {
    grid: "u32",
    x: "f32",
    y: "f32",
    team: "i32",
    among: "u8",
    heedsWalls: "u8",
    /** The gaps between which a unit is still of interest. */
    least: "f32",
    bound: "f32",
    /** A unit to pass over, or -1. */
    excluded: "i32",
    /** The slot of the tank that looks, if hulls block its sight; or -1. */
    amongHulls: "i32",
    /** A `Filter`, or 0. */
    filter: "u32",
    /** Walls shade only what they would still hide if both ends of the line moved this far, which is at most 1. */
    drift: "f32",
    wanted: "i32",
    found: "i32",
    /** The length of the list, how much of it has been given out, and the entry of the grid from which it goes on. */
    listed: "i32",
    taken: "i32",
    entry: "i32",
  },
  parts: {
    wedges: Wedges,
    /** For each quadrant, the slopes of the cone, and those between which there may be enemies in it. */
    enemySlopes: {
      name: "EnemySlopes",
      rows: 4,
      workspace: { coneLow: "f32", coneHigh: "f32", low: "f32", high: "f32" },
    },
  },
} as const satisfies Layout;

/** See spatial/packets.ts. */
export const Packet = {
  name: "Packet",
  rows: 2 * BLOCK,
  workspace: {
    /** The candidates. */
    x: "f32",
    y: "f32",
    tag: "i32",
    /** Vectors of keys: one for each candidate, for each round, and for each place of the answer. */
    keys: "i32",
    picked: "i32",
    kept: "i32",
    /** Where the rays to those picked start. */
    fromX: "f32",
    fromY: "f32",
  },
} as const satisfies Layout;
