/**
 * Each thread has one workspace, whichever battles it runs, with the columns whose rows mean nothing from one job to the
 * next. They lie at fixed offsets, so the kernel reads no address to reach one, and they stay in the cache between battles.
 */
import { columnBytes, recordsIn } from "./record.js";
import { ThreadScratch } from "./scratch.js";

export let WORKSPACE_BYTES = 0;

/** By the name of a table and of its column, where the column's block starts. */
export const workspaceOffsets = new Map<string, number>();

// Parts with one layout share their columns.
for (const layout of new Set(recordsIn(ThreadScratch).map(({ layout }) => layout))) {
  for (const [name, type] of Object.entries(layout.workspace ?? {})) {
    workspaceOffsets.set(`${layout.name}.${name}`, WORKSPACE_BYTES);
    WORKSPACE_BYTES += columnBytes(type, layout.rows ?? 0);
  }
}
