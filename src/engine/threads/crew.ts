/** The helper threads of one memory, as their leader sees them. */
import { constants } from "../layout/enums.js";
import { type Helper, startHelper } from "./platform.js";
import { CREW_BYTES, Signal, signalsAt } from "./signals.js";

export class Crew {
  static readonly size = CREW_BYTES;

  private constructor(
    readonly address: number,
    private readonly signals: Int32Array,
    private readonly helpers: Helper[],
  ) {}

  static async hire(
    count: number,
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    address: number,
  ): Promise<Crew> {
    const signals = signalsAt(memory, address);
    const onExit = () => void Atomics.store(signals, Signal.failed, 1);
    const helpers = Array.from({ length: count }, (_, index) =>
      startHelper({ module, memory, crew: address, thread: index + 1 }, onExit),
    );
    const crew = new Crew(address, signals, helpers);
    try {
      await Promise.all(helpers.map((helper) => helper.ready));
    } catch (error) {
      crew.dismiss();
      throw error;
    }
    crew.#open();
    return crew;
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
