/** Threads, and what they work with. */
import type { Layout } from "./record.js";
import { listOf } from "./space.js";

/** How the threads of one memory meet; see assembly/core/parallel.ts and threads/crew.ts. */
export const Crew = {
  name: "Crew",
  fields: {
    /** Counts up when helpers are called into the kernel or sent home. */
    shift: "i32",
    open: "i32",
    dismissed: "i32",
    failed: "i32",
    /** Helpers inside the kernel, and those of them asleep there. */
    inside: "i32",
    asleep: "i32",
    /** The memory's size, by which a helper knows that it has grown. */
    pages: "i32",
    signal: "i32",
    battle: "u32",
    job: "u32",
    blocks: "i32",
    unclaimed: "i32",
    unfinished: "i32",
    leaderAsleep: "i32",
    /** Counts the blocks that helpers finish while the leader sleeps. */
    pulse: "i32",
  },
} as const satisfies Layout;

/** One thread's own space. Its columns have a row for each unit of the block at hand. */
export const Desk = {
  name: "Desk",
  isHot: true,
  columns: {
    /** A search: where it looks, the best found so far and its squared distance. */
    lookX: "f32",
    lookY: "f32",
    coneCos: "f32",
    coneSin: "f32",
    best: "i32",
    bound: "f32",
    /** The bins that start the first and last row of a tank's surroundings; see systems/sight/sift.ts. */
    firstBin: "i32",
    lastBin: "i32",
    binsWide: "i32",
    looseCone: "f32",
    inView: "i32",
    /** A `Touch`: what looking round has shown of the hulls next to it. */
    touch: "i32",
    /** What a missile may meet: a wall, and the `nearBits` of spatial/crowding.ts with the starts of their runs. */
    nearWall: "i32",
    nearHulls: "i32",
    upperRun: "i32",
    lowerRun: "i32",
    /** A ray: where it ends, and whether it is wanted. */
    toX: "f32",
    toY: "f32",
    asked: "i32",
    /** Where a hull or a seeker would steer. */
    wantX: "f32",
    wantY: "f32",
    /** For sorting: a unit's key, where it goes, and the result. */
    key: "i32",
    place: "i32",
    sorted: "i32",
    /** Units of the block that need more work, and what that work has turned up. */
    list: "i32",
    leads: "i32",
  },
  fields: {
    /** Work counters. */
    rays: "f64",
    candidates: "f64",
    flights: "f64",
    maxStep: "f32",
    lastHull: "i32",
  },
  parts: {
    /** Each ray as it lies in its strip; see spatial/ray-batch.ts. */
    fitted: {
      name: "FittedRays",
      isHot: true,
      columns: { word: "i32", rows: "f32", middle: "f32", slope: "f32", half: "f32", low: "f32", high: "f32" },
    },
    /** Four rows each, for the one search at hand: its box of bins, and the shades of spatial/shade.ts. */
    search: { name: "Search", isHot: true, columns: { box: "i32", shadeX: "f32", shadeY: "f32", shadeArea: "f32" } },
    /** A row for each cell of the sector at hand; see routes/flood.ts. */
    pools: {
      name: "Pools",
      columns: { closed: "u16", teams: "u16", first: "u16", second: "u16", third: "u16", fourth: "u16" },
    },
    /** The same with a border, for one route: each cell's cost as its end, and its distance; see routes/levels.ts. */
    cells: { name: "SectorCells", columns: { cost: "u32", distance: "u32" } },
    /** Fine fields that this thread has worked out. */
    arrowKeys: { name: "ArrowKeys", columns: { stamp: "i32", sector: "i32" } },
    arrows: listOf("u8"),
    heap: { name: "Heap", columns: { key: "f64", item: "i32", place: "i32" } },
    /** For each node, the sector through which the search for a field has come to it. */
    cameThrough: listOf("i32"),
    /** For `pathLength`: steps taken to each cell. */
    steps: { name: "Steps", columns: { straight: "i32", diagonal: "i32" } },
  },
} as const satisfies Layout;

export const Events = {
  name: "Events",
  columns: {
    kind: "u8",
    tick: "i32",
    x: "f32",
    y: "f32",
    z: "f32",
    team: "u8",
    weapon: "u16",
    missile: "u32",
    subject: "i32",
  },
  fields: { wanted: "u8" },
} as const satisfies Layout;

/** A frame's units, each column as wide as its attribute; see frame-types.ts. */
export const Sprites = {
  name: "Sprites",
  columns: { id: "u32", position: "f64", motion: "u32", pose: "u32", look: "u32" },
  fields: { tileSize: "f32", tileColumns: "i32", tileRows: "i32" },
  parts: { tileStart: listOf("i32") },
} as const satisfies Layout;
