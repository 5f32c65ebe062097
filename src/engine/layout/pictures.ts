/** What the kernel makes frames in; frame-types.ts describes the results. */
import type { Layout } from "./record.js";
import { listOf } from "./space.js";

/** A frame's units, each column as wide as its attribute; see assembly/io/tiling.ts and frame.ts. */
export const Sprites = {
  name: "Sprites",
  columns: { row: "i32", id: "u32", position: "f64", motion: "u32", swing: "u32", pose: "u32", look: "u32" },
  fields: {
    tileSize: "f32",
    tileColumns: "i32",
    tileRows: "i32",
    /** The tiles whose units are wanted: the first, and the one after the last. */
    left: "i32",
    right: "i32",
    top: "i32",
    bottom: "i32",
    areMissiles: "u8",
    /** The table is sorted in this many slices, each by one thread. */
    slices: "i32",
  },
  parts: {
    tileStart: listOf("i32"),
    /** For each slice and tile: how many units it has there, and then how many of the tile's come before its next. */
    tallies: listOf("i32"),
    /** Ids, and then rows, of units that are wanted wherever they are. */
    tracked: listOf("i32"),
  },
} as const satisfies Layout;

/** Tanks as a picture of square texels; see assembly/io/rasters.ts. */
export const Raster = {
  name: "Raster",
  columns: { color: "u32" },
  /** `full` is the number of tanks that fill a texel. */
  fields: { left: "f32", top: "f32", perTexel: "f32", columns: "i32", rows: "i32", full: "f32" },
  /** Four numbers a team and, for wrecks, a texel: red, green, blue and a weight. */
  parts: { sums: listOf("f32"), palette: listOf("f32") },
} as const satisfies Layout;

export const Pictures = {
  name: "Pictures",
  fields: {
    /** Slots from here on hold only wrecks that `losses` has, as long as there are `counted` tanks. */
    settled: "i32",
    counted: "i32",
    /** See `Profile`. */
    ms: "f64",
    sharedMs: "f64",
  },
  parts: {
    sprites: Sprites,
    forces: Raster,
    /** For each texel of `forces`. `missiles` is 0 between frames. */
    fire: { name: "Fire", columns: { missiles: "i32", level: "u8" } },
    losses: Raster,
    /** By tank id: `losses` has its wreck. */
    isLost: listOf("u8"),
  },
} as const satisfies Layout;
