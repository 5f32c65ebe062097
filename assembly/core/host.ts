// The kernel's only imports. The thread that leads a step calls them, and only between jobs.

/** Gives a table room for that many rows, keeping those it has. Its columns may move. */
export declare function grow(table: usize, rows: i32): void;

/** Milliseconds, for timings alone: no result may depend on them. */
export declare function now(): f64;
