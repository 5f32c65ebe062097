/** The helper threads of one memory, as their leader sees them. */
import { constants } from "../layout/enums.js";
import { failedToStart, type Helper, startHelper } from "./platform.js";
import { POOL_BYTES, Signal, signalsAt } from "./signals.js";

/**
 * A browser that is out of threads queues a worker, and says nothing. Seconds are counted one by one, so that time in
 * which this thread was too busy to hear an answer counts as one.
 */
export function awaitReady(helpers: Helper[]): Promise<unknown> {
  let timer: ReturnType<typeof setInterval>;
  return new Promise((resolve, reject) => {
    let seconds = 0;
    timer = setInterval(() => {
      if (++seconds >= constants.PATIENCE_SECONDS) reject(failedToStart(`it gave no answer in ${seconds} s`));
    }, 1000);
    Promise.all(helpers.map((helper) => helper.ready)).then(resolve, reject);
  }).finally(() => clearInterval(timer));
}

export class WorkerPool {
  static readonly size = POOL_BYTES;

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
    const onDeath = () => void Atomics.store(signals, Signal.failed, 1);
    const helpers: Helper[] = [];
    const pool = new WorkerPool(address, signals, helpers);
    try {
      for (const [index, workspace] of workspaces.entries()) {
        helpers.push(startHelper({ module, memory, pool: address, thread: index + 1, workspace }, onDeath));
      }
      await awaitReady(helpers);
    } catch (error) {
      // If one could not even be made, nothing waits for the others, whose failures would then go unhandled.
      for (const { ready } of helpers) ready.catch(() => {});
      pool.dismiss();
      throw error;
    }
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
