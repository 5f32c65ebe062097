/** All of the kernel's memory, declared once. The build writes the kernel's classes from this. */

import { enums } from "./enums.js";
import { Environment, Ledger } from "./learning.js";
import { Pictures } from "./pictures.js";
import { ObservationBatch, Policies } from "./policies.js";
import type { Layout } from "./record.js";
import { Assignments, Stops, Teams, Types, Weapons } from "./rules.js";
import { ThreadScratch } from "./scratch.js";
import { Grid, Ground, listOf, Routes } from "./space.js";
import { LAST_TICK, oneOf, ranged } from "./state.js";
import { Swarms } from "./swarms.js";
import { Trainer } from "./training.js";
import { Buildings, Magazines, Missiles, Roster, Tanks, Tracks, Units } from "./units.js";
import { Copying, Digest, Events, Threads, WorkerPool } from "./work.js";

export { constants, enums, traits } from "./enums.js";
export { columnHeader, HEADER_BYTES, keyOf, offsetsOf, recordsIn, SPARE_ROWS } from "./record.js";
export { workspaceOffsets } from "./workspace.js";

/** See assembly/core/id-set.ts. */
const IdSet = { name: "IdSet", columns: { bits: "u32" }, parts: { words: listOf("u32") } } as const satisfies Layout;

export const Battle = {
  name: "Battle",
  stateFields: {
    tick: ranged("i32", [0, LAST_TICK]),
    ending: oneOf(enums.Ending),
    winner: ranged("i32", ({ rows }) => [-1, rows.teams - 1]),
    endedAt: ranged("i32", ({ tick }) => [0, tick]),
  },
  settings: {
    seed: "u32",
    tickRate: "f32",
    tickLength: "f32",
    friendlyFire: "u8",
    craters: "u8",
    capture: "u8",
    lastTick: "i32",
  },
  parts: {
    tanks: Tanks,
    roster: Roster,
    tracks: Tracks,
    magazines: Magazines,
    missiles: Missiles,
    buildings: Buildings,
    types: Types,
    weapons: Weapons,
    teams: Teams,
    orders: Assignments,
    stops: Stops,
    policies: Policies,
    ground: Ground,
    routes: Routes,
    tankGrid: Grid,
    /** For each block: how many of its units are listed, their missiles, and then the slot of the first. */
    blocks: { name: "Blocks", columns: { listed: "i32", shots: "i32" } },
    /** A bit for each tank id: it fires in this tick. */
    firing: IdSet,
    /** The same for salvos, in a battle that has them. */
    salvoing: IdSet,
    /** This tick's damage. A victim is a tank's slot, or the complement of a building's id. */
    hits: { name: "Hits", columns: { victim: "i32", missile: "i32" }, fields: { anyLeft: "u8" } },
    /** Rows of some table: those that a sort takes, in their new order, or those to be removed. */
    rowList: listOf("i32"),
    /** While tanks flock: the heading of each entry of `tankGrid`, as two halves. */
    headings: listOf("i32"),
    /** In a battle with chasers or evaders, by slot; see behaviors/quarry.ts. */
    quarries: { name: "Quarries", cached: { slot: "i32", others: "f32" }, fields: { closed: "f32" } },
    /** By slot, while what a policy's tanks were told holds; see spatial/sightings.ts. */
    sightings: { name: "Sightings", cached: { seen: "i32" } },
    /** For a counting sort of missiles, or of their blocks. */
    tileStarts: listOf("i32"),
    /** The bytes that a sort is moving: up to four of each row of a column. */
    moving: { name: "Moving", fields: { start: "u32", width: "u32" } },
    /** The ids of the tanks that died in the last tick. */
    casualties: listOf("i32"),
    /** Room for one column of any table, on its way to a new order or to the host; or for a count, within one phase. */
    spare: listOf("u32"),
    /** Numbers from the host for one call. */
    input: listOf("f64"),
    events: Events,
    ledger: Ledger,
    threads: Threads,
    // From here on they are seldom read in a small battle's tick, so assembly/environment/prefetch.ts stops here.
    buildingGrid: Grid,
    /** Cruise missiles and nukes, in battles with air defence. */
    threatGrid: Grid,
    /** For each missile of such a battle: an interceptor is going to meet it. */
    engaged: listOf("u8"),
    swarms: Swarms,
    pictures: Pictures,
    digest: Digest,
    copying: Copying,
    /** The state as it was at a keyframe, while that is being packed. */
    copy: listOf("u32"),
    /** Milliseconds spent in each `Phase`. */
    timings: listOf("f64"),
  },
} as const satisfies Layout;

export const roots = [Units, Battle, WorkerPool, ThreadScratch, ObservationBatch, Environment, Trainer];
