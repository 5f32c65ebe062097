/** The learning environment: many battles, and the arrays that a trainer reads and writes. See assembly/environment/. */
import type { Layout } from "./record.js";
import { listOf } from "./space.js";

/** Each hit since the environment last looked. Other battles keep none. */
export const Ledger = {
  name: "Ledger",
  columns: {
    /** The missile's id, weapon and team, and the id of the tank that fired it, or -1. */
    missile: "i32",
    weapon: "u16",
    team: "u8",
    shooter: "i32",
    /** A tank's id, or -1 for a building. */
    victim: "i32",
    victimTeam: "u8",
    /** The health that was lost, and whether that was the last of it. */
    lost: "f32",
    isFatal: "u8",
  },
  fields: { isKept: "u8" },
  parts: {
    /** By tank id: its place among the environment's agents, or -1. */
    agentOf: listOf("i32"),
  },
} as const satisfies Layout;

/** What each agent has done and suffered in a step. */
export const Tallies = {
  name: "Tallies",
  cached: {
    damage: "f32",
    kills: "f32",
    buildingDamage: "f32",
    razed: "f32",
    friendlyDamage: "f32",
    hurt: "f32",
    death: "f32",
    win: "f32",
  },
} as const satisfies Layout;

/** How the threads of an environment meet; see src/learning/environment/episode-pool.ts. */
export const EpisodePool = {
  name: "EpisodePool",
  fields: {
    /** Counts up at each step. */
    round: "i32",
    unfinished: "i32",
    failed: "i32",
    dismissed: "i32",
    /** The memory's size, by which a helper knows that it has grown. */
    pages: "i32",
    /** One helper at a time takes the lock, and asks the leader to give a table room for some rows. */
    lock: "i32",
    crampedTable: "i32",
    wantedRows: "i32",
    /** Counts up whenever the leader has something to do. */
    bell: "i32",
  },
} as const satisfies Layout;

export const Environment = {
  name: "Environment",
  settings: {
    every: "i32",
    tactic: "u8",
    featureCount: "i32",
    /** Numbers in an agent's action, and the discrete actions that there are, or 0. */
    actionSize: "i32",
    choiceCount: "i32",
    /** Numbers in a battle's state, or 0; and the missiles that it has room for from each tank and building. */
    stateSize: "i32",
    statePlaces: "i32",
  },
  parts: {
    pool: EpisodePool,
    weights: {
      name: "RewardWeights",
      settings: { damage: "f32", kill: "f32", hurt: "f32", death: "f32", win: "f32", teamSpirit: "f32" },
    },
    /** Of one battle. A missile's `id` is -1. */
    agents: { name: "Agents", installed: { id: "i32", team: "u8" } },
    /** By building id, in health parts. */
    fullHealth: listOf("f64"),
    /** The squads that the agents make up. */
    squads: listOf("i32"),
    /** The runs of agents that one team's missiles of one squad take in turn. */
    benches: { name: "Benches", installed: { squad: "i32", team: "u8", first: "i32", seats: "i32" } },

    /** A row for each battle. One that `isHosted` is stepped or reset by the host, in the step under way. */
    episodes: { name: "Episodes", columns: { battle: "u32", isHosted: "u8", isOver: "u8" } },
    /** For each battle and bench: how many seats are taken, and where to look for a free one. */
    seatings: { name: "Seatings", columns: { taken: "i32", next: "i32" } },
    /** For each battle and team: its agents' own rewards, summed; how many have acted; and 1 for a win, or -1 for a loss. */
    teams: { name: "TeamRewards", columns: { sum: "f32", agents: "i32", result: "f32" } },
    /** For each battle and agent. Along a bench, `seated` lists the agents in the order of their missiles' ids. */
    rows: { name: "AgentRows", columns: { isActive: "u8", isThere: "u8", missile: "i32", seated: "i32" } },
    /** For each of those rows, the ids of the enemies that it last observed, if its actions can name one. */
    enemyIds: listOf("i32"),
    /** For each thread, its batch. */
    batches: listOf("u32"),
    /** Where in a `Battle` the addresses of the columns are that every tick uses; see assembly/environment/prefetch.ts. */
    busyColumns: listOf("u32"),
    /** For each thread, a cache line apart: the next of its share of the battles. */
    claims: listOf("i32"),

    /** The trainer's arrays. It may write over the results, so nothing is read back from those. */
    actions: listOf("f32"),
    observations: listOf("f32"),
    masks: listOf("u8"),
    advice: listOf("f32"),
    speakers: listOf("i32"),
    states: listOf("f32"),
    results: {
      name: "Results",
      columns: { rewards: "f32", terminated: "u8", truncated: "u8", active: "u8" },
    },
    tallies: Tallies,
  },
} as const satisfies Layout;
