/** One thread's own space in a battle. Each phase has its part; see also workspace.ts. */
import { constants } from "./enums.js";
import { NetworkScratch } from "./networks.js";
import type { Layout } from "./record.js";
import { Packet, Query, Views } from "./searches.js";
import { Heap, listOf, RouteSearch } from "./space.js";
import { SwarmSums } from "./swarms.js";

/** A row for each unit of the block at hand; or a list of those that need more work, by their lane. */
const perUnit = { rows: constants.BLOCK } as const;
/** One vector. */
const perLane = { rows: 4 } as const;

/** The caller writes `toX`, `toY` and `queue`; see spatial/ray-batch.ts and spatial/visibility.ts. */
const RayBatch = {
  name: "RayBatch",
  ...perUnit,
  workspace: {
    toX: "f32",
    toY: "f32",
    /** A mask: the ray is wanted, and not yet known to be blocked. */
    isOpen: "i32",
    queue: "i32",
    /** Each ray of the queue as it lies in its strip. */
    word: "i32",
    rows: "f32",
    middle: "f32",
    slope: "f32",
    half: "f32",
    low: "f32",
    high: "f32",
    /** Where in those each ray is that may be blocked. */
    kept: "i32",
  },
  /** The hull that last blocked a ray. */
  fields: { lastHull: "i32" },
} as const satisfies Layout;

const Sight = {
  name: "Sight",
  ...perUnit,
  workspace: {
    /** The nearest enemy seen so far, and its squared distance. */
    nearest: "i32",
    nearestSquared: "f32",
    /** The tanks to be scanned: those that see an enemy and have no occluder, and the rest. Then those to be searched. */
    open: "i32",
    obstructed: "i32",
    searches: "i32",
    /** For each tank of the list at hand: the bins to scan, one over the reach, and its slack. */
    left: "i32",
    right: "i32",
    top: "i32",
    bottom: "i32",
    perReach: "f32",
    slack: "f32",
  },
  /** For `failures`, see sight/blindness.ts. */
  fields: { openCount: "i32", obstructedCount: "i32", searchCount: "i32", failures: "i32" },
} as const satisfies Layout;

/** For a list of points: the bins that start the first and last row round each, and how many are in a row. */
const Boxes = {
  name: "Boxes",
  ...perUnit,
  workspace: { firstBin: "i32", lastBin: "i32", width: "i32" },
} as const satisfies Layout;

/** A row for each tank of the block; see behaviors/flock.ts. */
const Flocking = {
  name: "Flocking",
  ...perUnit,
  workspace: {
    isFlocking: "i32",
    /** A list of rows. */
    lane: "i32",
    /** One over its radius, and its radius over its personal space. */
    perRadius: "f32",
    perSpace: "f32",
    /** Its friends' number, and their sums. */
    friends: "i32",
    towardX: "i32",
    towardY: "i32",
    alongX: "i32",
    alongY: "i32",
    pressX: "i32",
    pressY: "i32",
    wantX: "f32",
    wantY: "f32",
  },
  parts: { boxes: Boxes },
} as const satisfies Layout;

const Contacts = {
  name: "Contacts",
  ...perUnit,
  workspace: {
    /** The slots of the tanks that look round. The columns after it have a row for each of those. */
    due: "i32",
    reach: "f32",
    skin: "f32",
    nearestSquared: "f32",
    slack: "i32",
    /** A `Met` for each kind that it has met. */
    kinds: "i32",
    /** Only a checked build counts them. */
    pairCount: "i32",
    /** The rows of those that have a pair. */
    touching: "i32",
  },
  parts: {
    boxes: Boxes,
    /** A vector for each row of `due`. Over its pairs: the sums of x, y and sides, and the bits of the greatest depth. */
    totals: { name: "ContactTotals", rows: 4 * constants.BLOCK, workspace: { at: "i32" } },
    /** Hulls that may touch, as `pairOf` gives them. The listing goes on from a row of `due` and an entry. */
    pairs: {
      name: "Pairs",
      rows: 4 * constants.BLOCK,
      workspace: { at: "i32" },
      fields: { nextRow: "i32", nextEntry: "i32" },
    },
  },
} as const satisfies Layout;

const RouteScratch = {
  name: "RouteScratch",
  ...perUnit,
  /** The tanks that plan now; the distances of one sector's portals. */
  workspace: { due: "i32", portals: "u32" },
  /** Where this thread's own field starts, and up to what estimate a search has just filled it, or 0; see routes/corridors.ts. */
  fields: { ownField: "i32", searchedTo: "u32" },
  parts: {
    /** The tanks that have a goal and no plan yet, and the rows of those that are left; see routes/steering.ts. */
    errands: {
      name: "Errands",
      ...perUnit,
      workspace: { slot: "i32", goalX: "f32", goalY: "f32", route: "i32", options: "i32", left: "i32" },
      fields: { listed: "i32" },
    },
    /** For a batch of errands: their tanks, the cells traced, the bounds of the bisection, and the rows that it still tests. */
    traces: {
      name: "Traces",
      ...perUnit,
      workspace: { slot: "i32", cells: "i32", good: "i32", bad: "i32", open: "i32" },
    },
    /** The cells of the routes last traced. */
    path: { name: "Path", rows: 4 * constants.BLOCK, workspace: { at: "i32" } },
    /** For each tank that is due, its own plan while it is asked for another; see policies/routes.ts. */
    ownPlans: { name: "OwnPlans", ...perUnit, workspace: { x: "f32", y: "f32", plan: "i32" } },
    /** A row for each cell of the sector at hand; see routes/flood.ts. */
    flood: { name: "Flood", rows: 16 * 16, workspace: { closed: "u16", first: "u16", second: "u16" } },
    /** The same for one route: each cell's cost as its end, its distance, and a bound; see routes/levels.ts. */
    cells: { name: "SectorCells", rows: 16 * 16, workspace: { cost: "u32", distance: "u32", least: "u32" } },
    /** This thread's cache of flow fields, which does last. */
    flowKeys: { name: "FlowKeys", columns: { stamp: "i32", sector: "i32" } },
    flow: listOf("i8"),
    search: RouteSearch,
    /** For `pathLength`: the search that last reached each cell, the steps that it took, and the direction of the last. */
    paths: {
      name: "PathSearch",
      columns: { reachedIn: "i32", straight: "i32", diagonal: "i32", stepX: "i8", stepY: "i8" },
      fields: { round: "i32", goalColumn: "i32", goalRow: "i32" },
      parts: { heap: Heap },
    },
  },
} as const satisfies Layout;

export const ThreadScratch = {
  name: "ThreadScratch",
  /** See spatial/prefetch.ts. */
  fields: { prefetched: "i32" },
  parts: {
    counters: { name: "Counters", fields: { rays: "f64", candidates: "f64", flights: "f64" } },
    /** By team, over all of this thread's blocks: the missiles that have ended, and what they hit. */
    tally: {
      name: "Tally",
      rows: constants.MOST_TEAMS,
      columns: { missiles: "i32", threats: "i32", hits: "i32", friendlyHits: "i32" },
    },
    /** The hash of each row, as a u64. */
    hashing: { name: "Hashing", ...perUnit, workspace: { row: "f64" } },
    rays: RayBatch,
    /** Each missile's place and squared reach, where its two runs start, and the hulls there that are near; see spatial/crowding.ts. */
    nearRuns: {
      name: "NearRuns",
      ...perUnit,
      workspace: { x: "f32", y: "f32", bound: "f32", upperRun: "i32", lowerRun: "i32", bits: "i32" },
    },
    /** A unit's tile, and the place after its bin in the grid's `starts`. */
    binning: { name: "Binning", ...perUnit, workspace: { tile: "i32", place: "i32" } },
    query: Query,
    packet: Packet,
    views: Views,
    /** The slots of this block's tanks that are in a batch, and those of them that spatial/packets.ts is not sure of. */
    observers: { name: "Observers", ...perUnit, workspace: { slot: "i32", unsure: "i32" } },
    sight: Sight,
    /** The cells of a band of the far view, which are 0 between jobs; see io/density.ts. */
    corners: listOf("f32"),
    /** For the one search at hand: the shadows of spatial/occluders.ts, and whether they have hidden anyone. */
    shadows: {
      name: "Shadows",
      ...perLane,
      workspace: { cornerX: "f32", cornerY: "f32", area: "f32" },
      fields: { anyShaded: "u8" },
    },
    targeting: { name: "Targeting", ...perUnit, workspace: { isTargetSeen: "i32", adjusting: "i32" } },
    contacts: Contacts,
    network: NetworkScratch,
    routes: RouteScratch,
    steering: {
      name: "Steering",
      ...perUnit,
      workspace: {
        /** The direction that a hull would steer in, or 0 and 0. */
        wantX: "f32",
        wantY: "f32",
        /** A list of tanks, for the behaviour at hand. */
        due: "i32",
        fighters: "i32",
        /** See behaviors/quarry.ts. */
        quarryX: "f32",
        quarryY: "f32",
        gapSquared: "f32",
        reach: "f32",
        catchAt: "f32",
      },
      parts: {
        /** Those that one evader could take. */
        ways: { name: "Ways", rows: 16, workspace: { alongX: "f32", alongY: "f32", delay: "f32", worth: "f32" } },
      },
    },
    flocking: Flocking,
    swarmSums: SwarmSums,
    movement: {
      name: "Movement",
      ...perUnit,
      workspace: { fromX: "f32", fromY: "f32", nearWalls: "i32", mayTouch: "i32", barrelError: "f32" },
      /** Over all of this thread's blocks. */
      fields: { maxStep: "f32" },
      /** Where four hulls come to; see spatial/walls.ts. */
      parts: { slide: { name: "Slide", ...perLane, workspace: { x: "f32", y: "f32" } } },
    },
    /** Whether a missile is a seeker that steers for its target, the direction that it would steer in, and how hard. */
    homing: { name: "Homing", ...perUnit, workspace: { isLocked: "i32", wantX: "f32", wantY: "f32", limit: "f32" } },
    /** Whether a missile may meet a wall, and the list of those that may meet anything. */
    flight: {
      name: "LowFlight",
      ...perUnit,
      workspace: { isLow: "i32", nearWall: "i32", candidates: "i32" },
    },
  },
} as const satisfies Layout;
