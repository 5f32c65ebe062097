/** Where a battle's time and memory go. */
import type { Profile } from "./api.js";
import { phases } from "./layout/enums.js";
import type { World } from "./world.js";

export function readProfile({ state, store, threads }: World): Profile {
  const count = (name: "rays" | "candidates" | "flights") =>
    threads.reduce((sum, { counters }) => sum + counters[name], 0);
  const bytesOf = (...tables: { address: number }[]) => tables.reduce((sum, table) => sum + store.bytesOf(table), 0);
  const grid = state.tankGrid;
  const { sprites, forces, fire, losses, isLost } = state.pictures;
  const corners = threads.map((thread) => thread.corners);
  return {
    phaseMs: Object.fromEntries(phases.map((phase, index) => [phase, state.timings.at[index]])) as Profile["phaseMs"],
    sharedMs: state.threads.sharedMs,
    indivisibleMs: state.threads.indivisibleMs,
    barriers: state.threads.barriers,
    frames: { ms: state.pictures.ms, sharedMs: state.pictures.sharedMs },
    counters: { rays: count("rays"), candidates: count("candidates"), missiles: count("flights") },
    bytes: {
      total: store.bytesOf(),
      tanks: bytesOf(
        state.tanks,
        state.roster,
        state.spare,
        state.rowList,
        state.firing,
        grid,
        grid.starts,
        grid.tiles,
        grid.tree,
        state.headings,
        state.quarries,
        state.sightings,
      ),
      missiles: bytesOf(state.missiles),
      watching: bytesOf(sprites, sprites.tallies, forces, ...corners, fire, losses, losses.sums, isLost, state.copy),
    },
  };
}

/** Runs jobs that are no part of a tick, and keeps them out of the ticks' figures. Those of a frame have their own. */
export function betweenTicks<Result>({ state }: World, work: () => Result, isFrame = false): Result {
  const { threads, pictures } = state;
  const { sharedMs, indivisibleMs, barriers } = threads;
  const started = performance.now();
  const result = work();
  if (isFrame && threads.timed) {
    pictures.ms += performance.now() - started;
    pictures.sharedMs += threads.sharedMs - sharedMs;
  }
  Object.assign(threads, { sharedMs, indivisibleMs, barriers });
  return result;
}
