/** Work stops this often, so that commands and requests for frames get a turn. */
const SLICE_MILLISECONDS = 8;
/** A battle that has fallen further behind the clock than this gives the time up, and does not race to win it back. */
const MOST_DEBT_MILLISECONDS = 100;

interface Work {
  tick(): void;
  /** Called after each run of ticks. */
  rest(): void;
  fail(error: unknown): void;
}

/** Calls for ticks at a steady rate, or as fast as they can be done. */
export class Pacer {
  readonly #work: Work;
  /** Timers are held back by 4 ms when they nest, which would idle a battle that runs flat out. Messages are not. */
  readonly #soon = new MessageChannel();
  #soonIsPosted = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Milliseconds a tick, or null while stopped. */
  #interval: number | null = null;
  #due = 0;

  constructor(work: Work) {
    this.#work = work;
    this.#soon.port1.onmessage = () => {
      this.#soonIsPosted = false;
      this.#slice();
    };
  }

  get running(): boolean {
    return this.#interval !== null;
  }

  /** The least time from one tick to the next. */
  get milliseconds(): number {
    return this.#interval ?? 0;
  }

  run(ticksPerSecond: number): void {
    this.#interval = 1000 / ticksPerSecond;
    this.#due = performance.now();
    this.#schedule();
  }

  stop(): void {
    this.#interval = null;
    clearTimeout(this.#timer);
  }

  #slice(): void {
    const started = performance.now();
    try {
      let now = started;
      while (this.#interval !== null && this.#due <= now && now - started < SLICE_MILLISECONDS) {
        this.#due = Math.max(this.#due + this.#interval, now - MOST_DEBT_MILLISECONDS);
        this.#work.tick();
        now = performance.now();
      }
      if (!this.running) return;
      this.#work.rest();
      this.#schedule();
    } catch (error) {
      this.stop();
      this.#work.fail(error);
    }
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    const wait = this.#due - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.#slice(), Math.ceil(wait));
    else if (!this.#soonIsPosted) {
      this.#soonIsPosted = true;
      this.#soon.port2.postMessage(null);
    }
  }
}
