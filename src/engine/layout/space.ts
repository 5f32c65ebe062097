/** The map, the neighbour grids and the routes. */
import { limits } from "../../scenario/limits.js";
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
    /** Some cell inside the map stops tanks. */
    hasObstacles: "u8",
    stripRows: "i32",
    regionCount: "i32",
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
    /** While placing tanks: cells that a hull touches. */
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
    bandRows: "i32",
    tilesPerRow: "i32",
  },
  parts: {
    /** Where each bin's units start. */
    starts: listOf("i32"),
    /** For each tile of bins, a bit for each team in it. */
    tiles: listOf("u16"),
    /** The box round each block of units. */
    bounds: { name: "Bounds", columns: { left: "f32", right: "f32", top: "f32", bottom: "f32", units: "i32" } },
    /** How many units each band of rows holds, and then where its first goes. */
    bands: listOf("i32"),
  },
} as const satisfies Layout;

/** The coarse graph; see routes/graph.ts. */
const Graph = {
  name: "Graph",
  fields: { columns: "i32", rows: "i32", built: "u8" },
  parts: {
    sectors: {
      name: "Sectors",
      columns: { owned: "u32", firstNode: "i32", firstPortal: "i32", firstEdge: "i32", stale: "u8" },
    },
    /** A node as one sector sees it. */
    portals: { name: "Portals", columns: { node: "i32", sector: "i32", place: "u8" } },
    /** Four a node: its portals, or -1. */
    nodePortals: listOf("i32"),
    /** For each sector, the distances between all its portals. */
    edges: listOf("u16"),
  },
} as const satisfies Layout;

/** First one route a team, toward its enemies, then one for each cell that is a goal or waypoint. */
export const Routes = {
  name: "Routes",
  columns: {
    goal: "i32",
    /** Tanks whose orders lead here. */
    crowd: "i32",
    /** Tanks that had arrived here when this tick began. */
    arrived: "i32",
    wanted: "u8",
    /** Names the route's present field, or is 0 when it has none. */
    stamp: "i32",
    field: "i32",
    usedAt: "i32",
  },
  stateFields: { refreshAt: count },
  fields: {
    anyWanted: "u8",
    lastStamp: "i32",
    /** A bit for each team whose fronts are being measured. */
    measuring: "i32",
  },
  parts: {
    graph: Graph,
    /** Where every tank and building was at the last refresh. Their order means nothing; each sector has a list. */
    beacons: { name: "Beacons", sortedBy: ["cell", "team"], state: { cell: count, team }, columns: { next: "i32" } },
    firstBeacon: listOf("i32"),
    /** For each sector, a bit for each team with a beacon there. */
    beaconTeams: listOf("i32"),
    /** For each team and sector, the cell of the nearest enemy beacon as the crow flies. */
    crow: listOf("i32"),
    /** For each team and portal, the way to an enemy within the sector; measured when its route needs a field. */
    fronts: listOf("u16"),
    /** For each team and sector, how much its own crowd there adds to the cost of crossing it; made with `fronts`. */
    jams: listOf("u8"),
    /** Fields, each a distance for every node, and the route that holds each. */
    distances: listOf("u32"),
    holders: listOf("i32"),
    queue: listOf("i32"),
  },
} as const satisfies Layout;
