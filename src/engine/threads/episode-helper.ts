/** What a helper thread of a learning environment does; see src/learning/environment/episode-pool.ts. */
import { instantiate } from "../kernel.js";
import { episodeSignalsAt, type HelperSetup, EpisodeSignal as Signal } from "./signals.js";

/** Long enough to bridge the gap between two steps of a quick trainer. */
const SPINS = 20_000;

export function awaitChange(signals: Int32Array, signal: number, value: number, milliseconds?: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(signals, signal) !== value) return true;
  return Atomics.wait(signals, signal, value, milliseconds) !== "timed-out";
}

export async function serveEpisodes(
  { module, memory, pool, thread, workspace, environment = 0 }: HelperSetup,
  reportReady: () => void,
): Promise<void> {
  const signals = episodeSignalsAt(memory, pool);
  const ring = () => {
    Atomics.add(signals, Signal.bell, 1);
    Atomics.notify(signals, Signal.bell);
  };

  function askForRoom(table: number, rows: number): void {
    while (Atomics.compareExchange(signals, Signal.lock, 0, 1) !== 0) Atomics.wait(signals, Signal.lock, 1);
    Atomics.store(signals, Signal.wantedRows, rows);
    Atomics.store(signals, Signal.crampedTable, table);
    ring();
    while (Atomics.load(signals, Signal.crampedTable) !== 0) awaitChange(signals, Signal.crampedTable, table);
    Atomics.store(signals, Signal.lock, 0);
    Atomics.notify(signals, Signal.lock);
    if (Atomics.load(signals, Signal.failed)) throw new Error("There is no room");
  }

  const kernel = await instantiate(module, memory, workspace, (table, rows) => {
    if (table !== 0) askForRoom(table, rows);
    // Growing by nothing makes this thread's instance see the size that the leader grew the memory to.
    memory.grow(0);
  });
  let round = Atomics.load(signals, Signal.round);
  reportReady();

  while (!Atomics.load(signals, Signal.dismissed) && !Atomics.load(signals, Signal.failed)) {
    awaitChange(signals, Signal.round, round);
    round = Atomics.load(signals, Signal.round);
    try {
      kernel.stepEpisodes(environment, thread);
    } catch {
      Atomics.store(signals, Signal.failed, 1);
    }
    ring();
  }
}
