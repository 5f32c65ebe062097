/** The measures of a swarm; see assembly/swarms/. They take no room until they are asked for. */
import { constants } from "./enums.js";
import type { Layout } from "./record.js";
import { Grid, listOf } from "./space.js";

/** By team. The sums are of whole numbers, so no order of adding changes them. */
export const Swarms = {
  name: "Swarms",
  columns: {
    x: "f64",
    y: "f64",
    headX: "f64",
    headY: "f64",
    /** Of the cross products, the squared distances from the centre, and the distances to the nearest friend. */
    turning: "f64",
    spread: "f64",
    gaps: "f64",
    polarization: "f64",
    milling: "f64",
    radius: "f64",
    spacing: "f64",
    clusters: "i32",
  },
  fields: { linkSquared: "f32" },
  parts: {
    grid: Grid,
    /** For each entry of that grid, an earlier one of its cluster, or itself. */
    parents: listOf("i32"),
  },
} as const satisfies Layout;

/** One job's share of up to four of those sums, and one vector of squared distances. */
export const SwarmSums = {
  name: "SwarmSums",
  rows: constants.MOST_TEAMS,
  workspace: { first: "f64", second: "f64", third: "f64", fourth: "f64", gap: "f32" },
} as const satisfies Layout;
