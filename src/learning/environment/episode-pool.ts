/**
 * The threads of a learning environment, as their leader sees them. Unlike a battle's helpers, each of these runs whole
 * battles, whose tables may need to grow. Only the leader can lay out memory, so a helper then asks it, and waits.
 */
import { constants } from "../../engine/layout/enums.js";
import type { Environment } from "../../engine/layout/learning.js";
import type { Machine } from "../../engine/memory/machine.js";
import type { View } from "../../engine/memory/store.js";
import { awaitChange } from "../../engine/threads/episode-helper.js";
import { startHelpers } from "../../engine/threads/helpers.js";
import type { Helper } from "../../engine/threads/platform.js";
import { episodeSignalsAt, EpisodeSignal as Signal } from "../../engine/threads/signals.js";

const PAGE = 65_536;

/** After this long a wait, the leader lets its event loop tell it of a helper that has died. */
const NAP_MILLISECONDS = 200;

export class EpisodePool {
  #helpers: Helper[] = [];
  readonly #signals: Int32Array;
  readonly #claims: Int32Array;

  /** The environment has a batch for each thread. */
  constructor(
    private readonly machine: Machine,
    private readonly environment: View<typeof Environment>,
  ) {
    this.#signals = episodeSignalsAt(machine.memory, environment.pool.address);
    environment.claims.resize(environment.batches.count * constants.LINE_WORDS);
    this.#claims = environment.claims.at.fill(environment.episodes.count);
  }

  async start(): Promise<void> {
    const { module, memory } = this.machine;
    const { address: environment, pool, batches } = this.environment;
    const onDeath = () => void Atomics.store(this.#signals, Signal.failed, 1);
    const workspaces = this.machine.createWorkspaces(batches.count - 1);
    this.#helpers = await startHelpers({ module, memory, pool: pool.address, environment }, workspaces, onDeath);
  }

  get hasFailed(): boolean {
    return Atomics.load(this.#signals, Signal.failed) !== 0;
  }

  /** Sets the helpers to work on the battles that are not the host's. */
  open(): void {
    const signals = this.#signals;
    const battles = this.environment.episodes.count;
    const threads = this.#helpers.length + 1;
    Atomics.store(signals, Signal.pages, this.machine.data.byteLength / PAGE);
    Atomics.store(signals, Signal.unfinished, battles);
    for (let thread = 0; thread < threads; thread++) {
      Atomics.store(this.#claims, thread * constants.LINE_WORDS, Math.floor((thread * battles) / threads));
    }
    if (threads > 1) this.#wake(Signal.round);
  }

  /** Gives room to a helper that is waiting for it. The leader calls this between its own pieces of work. */
  serve(): void {
    const signals = this.#signals;
    const table = Atomics.load(signals, Signal.crampedTable);
    if (table === 0) return;
    try {
      this.machine.growers.get(table >>> 0)?.(Atomics.load(signals, Signal.wantedRows));
    } catch (error) {
      Atomics.store(signals, Signal.failed, 1);
      throw error;
    } finally {
      Atomics.store(signals, Signal.crampedTable, 0);
      Atomics.notify(signals, Signal.crampedTable);
    }
  }

  /** Joins in, and ends once all battles are stepped. */
  async finish(): Promise<void> {
    const signals = this.#signals;
    try {
      while (!this.hasFailed && !this.machine.kernel.stepEpisodes(this.environment.address, 0)) this.serve();
    } catch (error) {
      Atomics.store(signals, Signal.failed, 1);
      throw error;
    }
    for (;;) {
      const bell = Atomics.load(signals, Signal.bell);
      if (Atomics.load(signals, Signal.dismissed)) return;
      if (this.hasFailed) throw new Error("A helper thread of the environment failed");
      if (Atomics.load(signals, Signal.unfinished) === 0) return;
      this.serve();
      if (!awaitChange(signals, Signal.bell, bell, NAP_MILLISECONDS))
        await new Promise((resolve) => setTimeout(resolve));
    }
  }

  dismiss(): void {
    Atomics.store(this.#signals, Signal.dismissed, 1);
    this.#wake(Signal.round);
    for (const helper of this.#helpers) helper.stop();
  }

  #wake(counter: number): void {
    Atomics.add(this.#signals, counter, 1);
    Atomics.notify(this.#signals, counter);
  }
}
