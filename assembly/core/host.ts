// The kernel's only imports. The thread that leads a step calls the functions, and only between jobs.

/** The address of this thread's own space for jobs; see src/engine/layout/workspace.ts. */
export declare const workspace: usize;

/** Gives a table room for that many rows, keeping those it has. Its columns may move. */
export declare function grow(table: usize, rows: i32): void;

/** Milliseconds, for timings alone: no result may depend on them. */
export declare function now(): f64;
