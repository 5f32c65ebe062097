/** The helper threads of one memory, as their leader sees them. */
import { constants } from "../layout/enums.js";
import { startHelpers } from "./helpers.js";
import { coreCount, type Helper } from "./platform.js";
import { POOL_BYTES, Signal, signalsAt } from "./signals.js";

/**
 * How often an idle thread looks for work before it sleeps, for each helper, as the leader has to wake them one by one.
 * That gains about 6% on 16 threads. With more threads than cores, one that spins keeps another from working.
 */
const SPINS = 20_000;

export class WorkerPool {
  static sizeFor(threads: number): number {
    return POOL_BYTES + threads * constants.SHARE_BYTES;
  }

  private constructor(
    readonly address: number,
    private readonly signals: Int32Array,
    private readonly helpers: Helper[],
  ) {}

  /** It starts a helper for each workspace. */
  static async start(
    workspaces: number[],
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    address: number,
  ): Promise<WorkerPool> {
    const signals = signalsAt(memory, address);
    signals[Signal.shares] = workspaces.length + 1;
    signals[Signal.spins] = SPINS * (workspaces.length < coreCount() ? workspaces.length : 1);
    const onDeath = () => void Atomics.store(signals, Signal.failed, 1);
    const helpers = await startHelpers({ module, memory, pool: address }, workspaces, onDeath);
    const pool = new WorkerPool(address, signals, helpers);
    pool.#open();
    return pool;
  }

  get hasFailed(): boolean {
    return Atomics.load(this.signals, Signal.failed) !== 0;
  }

  checkHealth(): void {
    if (this.hasFailed) throw new Error("a helper thread failed");
  }

  /** Grows the memory to that many pages with every helper back in JavaScript: one left in the kernel would trap. */
  outsideKernel(pages: number, grow: () => void): void {
    this.#close();
    const countInside = () => Atomics.load(this.signals, Signal.inside);
    for (let inside = countInside(); inside > 0; inside = countInside()) {
      const wait = Atomics.wait(this.signals, Signal.inside, inside, 1000 * constants.PATIENCE_SECONDS);
      if (wait === "timed-out") Atomics.store(this.signals, Signal.failed, 1);
      this.checkHealth();
    }
    try {
      grow();
      Atomics.store(this.signals, Signal.pages, pages);
    } finally {
      this.#open();
    }
  }

  dismiss(): void {
    Atomics.store(this.signals, Signal.dismissed, 1);
    this.#close();
    this.#wake(Signal.shift);
    for (const helper of this.helpers) helper.stop();
  }

  #open(): void {
    Atomics.store(this.signals, Signal.open, 1);
    this.#wake(Signal.shift);
  }

  #close(): void {
    Atomics.store(this.signals, Signal.open, 0);
    this.#wake(Signal.signal);
  }

  #wake(counter: number): void {
    Atomics.add(this.signals, counter, 1);
    Atomics.notify(this.signals, counter);
  }
}
