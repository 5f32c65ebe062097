/** All of the kernel's memory, declared once. The build writes the kernel's classes from this. */
import { Briefing, Policies } from "./policies.js";
import type { Layout } from "./record.js";
import { Orders, Stops, Teams, Types, Weapons } from "./rules.js";
import { Grid, Ground, listOf, Routes } from "./space.js";
import { Buildings, Missiles, Roster, Tanks, Units } from "./units.js";
import { Crew, Desk, Events, Sprites } from "./work.js";

export { constants, enums } from "./enums.js";
export { offsetsOf } from "./record.js";
export { Crew, Desk };

export const Battle = {
  name: "Battle",
  fields: {
    tick: "i32",
    seed: "u32",
    tickRate: "f32",
    tickLength: "f32",
    friendlyFire: "u8",
    craters: "u8",
    capture: "u8",
    lastTick: "i32",
    ending: "u8",
    winner: "i32",
    endedAt: "i32",
    /** The address of the `Crew`, or 0 on one thread. */
    crew: "u32",
    /** Whether to time the phases. */
    timed: "u8",
    sharedMs: "f64",
    /** What a job needs to know beyond its block. */
    jobTable: "u32",
    jobColumn: "u32",
    jobOffset: "u32",
  },
  parts: {
    tanks: Tanks,
    roster: Roster,
    missiles: Missiles,
    buildings: Buildings,
    types: Types,
    weapons: Weapons,
    teams: Teams,
    orders: Orders,
    stops: Stops,
    policies: Policies,
    ground: Ground,
    routes: Routes,
    tankGrid: Grid,
    buildingGrid: Grid,
    /** Cruise missiles and nukes, in battles with air defence. */
    threatGrid: Grid,
    /** For each block: how many of its units are listed, their missiles, and then the slot of the first. */
    blocks: { name: "Blocks", columns: { listed: "i32", shots: "i32" } },
    /** A bit for each tank id: it fires in this tick. */
    firing: listOf("u32"),
    /** This tick's damage. A victim is a tank's slot, or the complement of a building's id. */
    hits: { name: "Hits", columns: { victim: "i32", missile: "i32" } },
    /** Rows of some table: those that a sort takes, in their new order, or those to be removed. */
    rowList: listOf("i32"),
    tileStarts: listOf("i32"),
    /** Room for one column of any table, on its way to a new order or to the host. */
    spare: listOf("u32"),
    /** Numbers from the host for one call. */
    input: listOf("f64"),
    events: Events,
    sprites: Sprites,
    /** The address of each thread's `Desk`. */
    desks: listOf("u32"),
    /** Milliseconds spent in each `Phase`. */
    timings: listOf("f64"),
  },
} as const satisfies Layout;

export const roots = [Units, Battle, Crew, Desk, Briefing];
