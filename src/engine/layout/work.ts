/** Threads, and what they work with. */
import type { Layout } from "./record.js";

/** How the threads of one memory meet; see assembly/core/parallel.ts and threads/worker-pool.ts. */
export const WorkerPool = {
  name: "WorkerPool",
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
    leaderAsleep: "i32",
    /** The threads, each of which has a share of every job, and how often one looks for work before it sleeps. */
    shares: "i32",
    spins: "i32",
    signal: "i32",
    /** The job at hand: its `Threads`, its battle or 0, its function and its context or 0. */
    threads: "u32",
    battle: "u32",
    job: "u32",
    context: "u32",
    blocks: "i32",
    unfinished: "i32",
    /** Counts the blocks that helpers finish while the leader sleeps. */
    heartbeat: "i32",
    /** The blocks left of the first share. Those of the others follow the record, `SHARE_BYTES` apart. */
    unclaimed: "i32",
  },
  /** Idle helpers spin on `signal`, and the leader on `unfinished`, while the others claim blocks. */
  apart: ["signal", "threads", "unfinished", "heartbeat", "unclaimed"],
} as const satisfies Layout;

/** What a battle or a trainer shares its jobs over. */
export const Threads = {
  name: "Threads",
  /** The address of each thread's `ThreadScratch`. */
  columns: { scratch: "u32" },
  fields: {
    /** The address of the `WorkerPool`, or 0 on one thread. */
    pool: "u32",
    /** Whether to time the jobs and phases; see `Profile`. */
    timed: "u8",
    timesBlocks: "u8",
    sharedMs: "f64",
    indivisibleMs: "f64",
    barriers: "f64",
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
  /** `first` is the row of the first of those that the threads are writing. */
  fields: { wanted: "u8", first: "i32" },
} as const satisfies Layout;

/** A part of the hash, while the threads add to it; `sum` holds a u64. */
export const Digest = { name: "Digest", fields: { sum: "f64", isOrdered: "u8" } } as const satisfies Layout;

/** A column on its way to the host; see assembly/io/copy.ts. All but `width` and `rows` are addresses. */
export const Copying = {
  name: "Copying",
  fields: { from: "u32", to: "u32", width: "u32", rows: "i32", order: "u32", ids: "u32" },
} as const satisfies Layout;
