/** The map, the neighbour grids and the routes. */
import { limits } from "../../input/limits.js";
import { enums } from "./enums.js";
import type { Layout, Scalar } from "./record.js";
import { count, oneOf, ranged, team } from "./state.js";

/** A table of one column, `at`. */
export function listOf<Type extends Scalar>(type: Type): { name: string; columns: { at: NoInfer<Type> } } {
  return { name: `List_${type}`, columns: { at: type } };
}

export const Ground = {
  name: "Ground",
  settings: { columns: "i32", rows: "i32", cellSize: "f64" },
  fields: {
    perCell: "f32",
    /** Walls have been opened since tanks last sensed; see spatial/invalidation.ts. */
    hasOpened: "u8",
    /** Some cell inside the map stops tanks. */
    hasObstacles: "u8",
    stripRows: "i32",
    regionCount: "i32",
    /** Marks the cells that are taken in this round of placing. */
    round: "u8",
  },
  parts: {
    /** A `Cell` each. A fallen building's cells turn to ruin here only at the next route refresh. */
    cells: { name: "Cells", state: { at: oneOf(enums.Cell) } },
    /** For each cell, a bit for each neighbour that stops tanks. */
    around: listOf("u8"),
    /** Bitmaps of what stops sight and of what stops tanks; see spatial/strips.ts. */
    opaque: listOf("u32"),
    solid: listOf("u32"),
    /** Empty on flat ground without craters. */
    heights: { name: "Heights", state: { at: ranged("f32", [-2 * limits.height, 2 * limits.height]) } },
    /** Layers scraped off each cell; empty in a battle without blasts. */
    layers: { name: "Layers", state: { at: ranged("u8", [0, 2]) } },
    /** For each patch, the value of `tick` once its last change was done. */
    changedAt: listOf("i32"),
    /** For each cell, a label of its connected ground; empty until needed, and again when a building falls. */
    regions: listOf("i32"),
    /** For `pathLength`: the jumps from each cell, row by row and then column by column, and which lines have them. */
    jumps: { name: "Jumps", columns: { onward: "i16", back: "i16" } },
    measuredLines: listOf("u8"),
    /** Boxes of cells in which tanks were lately placed, each with its largest region. */
    areas: { name: "Areas", columns: { left: "i32", right: "i32", top: "i32", bottom: "i32", region: "i32" } },
    /** For each cell, the last round of placing in which a hull touched it. */
    taken: listOf("u8"),
  },
} as const satisfies Layout;

export const Grid = {
  name: "Grid",
  /** The units in bin order. A tag holds the unit's slot and team. */
  columns: { x: "f32", y: "f32", tag: "i32" },
  fields: {
    units: "u32",
    unitCount: "i32",
    /** The kernel loads these four as one. */
    originX: "f32",
    originY: "f32",
    perWidth: "f32",
    perHeight: "f32",
    /** And these two. */
    columns: "i32",
    rows: "i32",
    /** With the origin, the box round all its units. */
    right: "f32",
    bottom: "f32",
    tilesPerRow: "i32",
    /** The longest range that it is often searched to, which decides whether it has a tree. */
    longestSearch: "f32",
    /** Above 0, its bins are square and at least this wide. */
    leastSide: "f32",
  },
  parts: {
    /** Where each bin's units start. */
    starts: listOf("i32"),
    /** For each tile of bins, a bit for each team in it. */
    tiles: listOf("u16"),
    /** See spatial/quadtree.ts. `below` is a node's first row, or the complement of a tile's row and column. */
    tree: {
      name: "Quadtree",
      columns: { left: "f32", right: "f32", top: "f32", bottom: "f32", teams: "i32", below: "i32" },
    },
    /** The box round each block of units. */
    bounds: { name: "Bounds", columns: { left: "f32", right: "f32", top: "f32", bottom: "f32", units: "i32" } },
    /** Bands of rows. `entry` is how many units one holds, and then where its first goes. */
    bands: { name: "Bands", columns: { firstRow: "i32", endRow: "i32", entry: "i32" } },
  },
} as const satisfies Layout;

/** The coarse graph; see routes/graph.ts. */
const Graph = {
  name: "Graph",
  fields: {
    columns: "i32",
    rows: "i32",
    built: "u8",
    /** How many of the `changes` the edges know of. */ changesSeen: "i32",
  },
  parts: {
    sectors: {
      name: "Sectors",
      columns: { owned: "u32", firstNode: "i32", firstPortal: "i32", firstEdge: "i32", stale: "u8" },
    },
    /** A node as one sector sees it. */
    portals: { name: "Portals", columns: { node: "i32", sector: "i32", place: "u8" } },
    /** Four a node: its portals, or -1. */
    nodePortals: listOf("i32"),
    nodeCells: listOf("i32"),
    /** The sectors in which cells have opened since the graph was built, as they did. */
    changes: listOf("i32"),
    /** For each sector, the distances between all its portals. */
    edges: listOf("u16"),
  },
} as const satisfies Layout;

/** Where every tank and building was at one refresh, and what follows from that. Each sector has a list of its own. */
const Beacons = {
  name: "Beacons",
  sortedBy: ["cell", "team", "immunity"],
  state: { cell: count, team, immunity: oneOf(enums.Immunity) },
  cached: { next: "i32" },
  /** A bit for each team that has any. */
  fields: { teams: "i32" },
  parts: {
    /** Each sector's first beacon. */
    first: { name: "FirstBeacons", cached: { at: "i32" } },
    /** For each `Immunity` that advances leave out, and each sector: a bit for each team with another beacon there. */
    present: { name: "BeaconTeams", cached: { at: "i32" } },
    /**
     * For each advance and sector: the cell of the nearest enemy beacon as the crow flies; and, once it has a field,
     * how much its own crowd there adds to the cost of crossing it.
     */
    outlook: { name: "Outlook", cached: { crow: "i32", jam: "u8" } },
  },
} as const satisfies Layout;

export const Heap = { name: "Heap", columns: { key: "f64", item: "i32", place: "i32" } } as const satisfies Layout;

/** A search of the graph, which can be left and taken up again; see routes/search.ts. */
export const RouteSearch = {
  name: "RouteSearch",
  /** For an aimed search: the sector and the node by which it came to each node, and a list of those that it has touched. */
  columns: { cameThrough: "i32", cameFrom: "i32", touched: "i32" },
  fields: {
    route: "i32",
    /** Where its field starts in `routes.distances`. */
    start: "i32",
    /** Sectors that have offered their ends. */
    seeded: "i32",
    hasCutOff: "u8",
    /** For an advance's next field: the tick in which it was begun, the visits so far, and those that the last one took. */
    begunAt: "i32",
    visits: "i32",
    lastVisits: "i32",
    /** The cell that it makes for, or -1 when it covers the map. */
    aim: "i32",
    hasLandmarks: "u8",
  },
  parts: {
    heap: Heap,
    /** Two words for each sector in the queue: a bit for each portal that has found a shorter way. */
    improved: listOf("u32"),
    /** Each landmark's distance at `aim`. */
    bearings: listOf("u32"),
  },
} as const satisfies Layout;

/** The rows are numbered as in routes/numbering.ts. */
export const Routes = {
  name: "Routes",
  columns: {
    goal: "i32",
    /** Tanks whose orders lead here. */
    crowd: "i32",
    isCounted: "u8",
    /** Tanks that had arrived here when this tick began. */
    arrived: "i32",
    /** A list of the routes with any such. */
    reached: "i32",
    isWanted: "u8",
    /** A list of the routes that wait for their field. */
    wanted: "i32",
    /** Names the route's present field, or is 0 when that is missing or out of date. */
    stamp: "i32",
    field: "i32",
    /** How many of the graph's changes the field knows of, or -1 when it must be made afresh. */
    changesSeen: "i32",
    /** The field is true up to this distance; and the farthest that a tank has lately needed. See routes/refresh.ts. */
    limit: "u32",
    needed: "u32",
    /** Until this tick it gets whole fields, as one has proved too short. */
    wholeUntil: "i32",
    usedAt: "i32",
  },
  /** How many of the values of `Immunity` have advances of their own. */
  settings: { immunities: "i32" },
  stateFields: {
    refreshAt: count,
    /** The tick at which `nextBeacons` come into force, or 0. */
    switchAt: count,
    /** Until this tick tanks drop their plans in turn, as a building has fallen. */
    replanUntil: count,
  },
  fields: { anyWanted: "u8", wantedCount: "i32", reachedCount: "i32", lastStamp: "i32", fieldJobs: "i32" },
  parts: {
    graph: Graph,
    beacons: Beacons,
    nextBeacons: Beacons,
    /** Fields, each a distance for every node, and the route that holds each. */
    distances: listOf("u32"),
    holders: listOf("i32"),
    /** For each node, its distance from each landmark; see routes/estimate.ts. */
    bearings: listOf("u32"),
    /** The address of each advance's `RouteSearch`, which works on its next field. */
    searches: listOf("u32"),
    /** See routes/corridors.ts. `hand` is the next to be looked at when one is needed. */
    corridors: {
      name: "Corridors",
      columns: { tank: "i32", goal: "i32", stamp: "i32", changesSeen: "i32", usedAt: "i32" },
      fields: { hand: "i32" },
      parts: {
        pages: listOf("u32"),
        free: listOf("i32"),
        /** By tank id: its corridor plus one. */ ofTank: listOf("i32"),
      },
    },
  },
} as const satisfies Layout;
