import type { View } from "../render/detail.js";
import type { Wishes } from "../render/picture.js";
import type { Wish } from "./messages.js";

/** A unit stays in the frames for this many reads after it was last looked for. */
const TRACKED_READS = 60;
/** For more than this, frames have every unit. */
const MOST_TRACKED = 64;
/** The time between reads is the median of this many, which a stall or a hidden tab does not move. */
const TIMED_READS = 5;
const LONGEST_GAP_MILLISECONDS = 500;

/** One view that takes in both, for a picture that is drawn on two canvases. */
function joined({ bounds: a, zoom }: View, { bounds: b, zoom: other }: View): View {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  const bounds = { left, top, right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) };
  return { bounds, zoom: Math.max(zoom, other) };
}

/** Gathers what the page needs of the coming frames, and tells the worker when that has changed. */
export class WishList implements Wishes {
  readonly #send: (wish: Omit<Wish, "spare">) => void;
  #read: Wish["read"] | null = null;
  #reads = 0;
  #readTimes: number[] = [];
  #view: { value: View; read: number } | null = null;
  /** By id, the read at which each was last looked for. */
  readonly #tracked = { tanks: new Map<number, number>(), missiles: new Map<number, number>() };
  #told = "";
  #isPosted = false;

  constructor(send: (wish: Omit<Wish, "spare">) => void) {
    this.#send = send;
  }

  noteRead(read: Wish["read"], now: number): void {
    this.#read = read;
    this.#reads++;
    this.#readTimes = [...this.#readTimes.slice(-TIMED_READS), now];
    this.#tellSoon();
  }

  show(view: View): void {
    if (!Object.values(view.bounds).every(Number.isFinite)) return;
    const value = this.#view?.read === this.#reads && this.#isPosted ? joined(this.#view.value, view) : view;
    this.#view = { value, read: this.#reads };
    this.#tellSoon();
  }

  track(kind: "tanks" | "missiles", id: number): void {
    if (id === (id | 0)) this.#tracked[kind].set(id, this.#reads);
  }

  /** Another worker has taken over, which has heard nothing, and counts its frames anew. */
  restart(): void {
    this.#told = "";
    this.#read = null;
  }

  /** After the draw that follows a read, so that one message covers both. */
  #tellSoon(): void {
    if (this.#isPosted) return;
    this.#isPosted = true;
    queueMicrotask(() => {
      this.#isPosted = false;
      if (!this.#read) return;
      const wanted = { read: this.#read, view: this.#view?.value ?? null, tracked: this.#stillTracked() };
      const readMilliseconds = this.#usualGap();
      // The gap is never quite the same, so only a large change of it is news.
      const key = JSON.stringify([wanted, Math.round(Math.log2(readMilliseconds))]);
      if (key !== this.#told) this.#send({ ...wanted, readMilliseconds });
      this.#told = key;
    });
  }

  #usualGap(): number {
    const times = this.#readTimes;
    const gaps = times.slice(1).map((time, index) => time - (times[index] ?? 0));
    return Math.min(gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] ?? 1000 / 60, LONGEST_GAP_MILLISECONDS);
  }

  #stillTracked(): Wish["tracked"] {
    const [tanks = [], missiles = []] = Object.values(this.#tracked).map((reads) => {
      for (const [id, read] of reads) if (this.#reads - read > TRACKED_READS) reads.delete(id);
      return [...reads.keys()];
    });
    return tanks.length + missiles.length > MOST_TRACKED ? null : { tanks, missiles };
  }
}
