/**
 * A jitter buffer. Ticks can cost very different times, so frames come in bursts; they are shown by a clock that runs at
 * their average rate, and just far enough behind that it seldom has to wait for one.
 */
import { MOST_UNREAD } from "./messages.js";

/** The rate and the delay go by the frames of this long, and by at least so many. */
const WINDOW = { milliseconds: 2500, frames: 36 };
/** A battle that comes this near its speed is taken to keep it. */
const KEEPS_UP = 0.97;
/** The clock makes up an error in about this long, or so many ticks, by running faster or slower by at most that share. */
const CORRECTION = { milliseconds: 400, ticks: 10, most: 0.5 };
/** Behind by this many times that long, it jumps. */
const JUMP = 1.5;

interface Arrival {
  at: number;
  tick: number;
  /** That of the frame before, after which this one is needed. */
  after: number;
}

/** Ticks a millisecond, by least squares. */
function slopeOf(arrivals: Arrival[]): number {
  const mean = (read: (arrival: Arrival) => number) =>
    arrivals.reduce((sum, each) => sum + read(each), 0) / arrivals.length;
  const [at, tick] = [mean(({ at }) => at), mean(({ tick }) => tick)];
  return mean((each) => (each.at - at) * (each.tick - tick)) / mean((each) => (each.at - at) ** 2);
}

export class Playout<Item extends { tick: number }> {
  /** The first is on show. */
  #queue: Item[] = [];
  #arrivals: Arrival[] = [];
  /** In ticks. A frame is shown while this runs up to its tick. */
  #clock = 0;
  #readAt: number | null = null;

  /** `onShow` is called for every item in turn, also for one that is passed over. */
  constructor(private readonly onShow: (item: Item) => void) {}

  add(item: Item, at: number): void {
    const newest = this.#queue.at(-1);
    this.#queue.push(item);
    if (!newest) {
      this.#clock = item.tick;
      this.onShow(item);
      return;
    }
    const arrivals = this.#arrivals;
    arrivals.push({ at, tick: item.tick, after: newest.tick });
    while (arrivals.length > WINDOW.frames && at - (arrivals[0]?.at ?? at) > WINDOW.milliseconds) arrivals.shift();
  }

  /** Goes to the newest frame, as the battle stands still or has jumped in time. */
  flush(): void {
    while (this.#queue.length > 1) this.#showNext();
    this.#clock = this.#queue[0]?.tick ?? 0;
    this.forgetPace();
    this.#readAt = null;
  }

  forgetPace(): void {
    this.#arrivals = [];
  }

  /** Moves on to that time, and gives how far through its tick the frame then on show is. Rates are ticks a millisecond. */
  advance(now: number, wantedRate: number, guessedRate: number): number {
    const elapsed = now - (this.#readAt ?? now);
    this.#readAt = now;
    const [arrivals, queue] = [this.#arrivals, this.#queue];
    const measured = arrivals.length >= 4 ? slopeOf(arrivals) || guessedRate : guessedRate;
    const rate = measured >= KEEPS_UP * wantedRate ? wantedRate : measured;
    const newest = queue.at(-1)?.tick ?? 0;
    const safe = Math.min(...arrivals.map(({ at, after }) => after + rate * (now - at)), Infinity);
    // The worker sends no more once too many wait, so the clock must not fall so far behind.
    const target = Math.min(Math.max(safe, queue.at(2 - MOST_UNREAD)?.tick ?? -Infinity), newest + rate * elapsed);

    const behind = (target - this.#clock) / rate - elapsed;
    const patience = Math.max(CORRECTION.milliseconds, CORRECTION.ticks / rate);
    const correction = Math.min(Math.max(behind / patience, -CORRECTION.most), CORRECTION.most);
    const clock = behind > JUMP * patience ? target : this.#clock + rate * elapsed * (1 + correction);
    this.#clock = Math.min(clock, newest);
    while ((queue[0]?.tick ?? Infinity) < this.#clock) this.#showNext();
    return Math.min(Math.max(1 - ((queue[0]?.tick ?? 0) - this.#clock), 0), 1);
  }

  #showNext(): void {
    this.#queue.shift();
    this.onShow(this.#queue[0] as Item);
  }
}
