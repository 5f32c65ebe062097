import type { Events } from "../engine/api.js";

export interface RecentEvents extends Events {
  /** How many older events were let go because nobody read them in time. */
  readonly dropped: number;
}

/** Whole ticks are let go, oldest first, once more events than this are waiting. The newest tick is always kept. */
const MOST_WAITING = 65_536;

const columnTypes = {
  kind: Uint8Array,
  tick: Int32Array,
  x: Float32Array,
  y: Float32Array,
  z: Float32Array,
  team: Uint8Array,
  weapon: Uint16Array,
  missile: Uint32Array,
  subject: Int32Array,
} satisfies Record<Exclude<keyof Events, "count">, unknown>;

/** A copy of the batches, end to end. */
function join(batches: Events[], dropped: number): RecentEvents {
  const count = batches.reduce((sum, batch) => sum + batch.count, 0);
  const columns = Object.entries(columnTypes).map(([name, Column]) => {
    const column = new Column(count);
    let length = 0;
    for (const batch of batches) {
      column.set(batch[name as keyof typeof columnTypes].subarray(0, batch.count), length);
      length += batch.count;
    }
    return [name, column];
  });
  return { ...Object.fromEntries(columns), count, dropped };
}

const NO_EVENTS = join([], 0);

/** Events that wait to be read, in bounded memory. It keeps the arrays that it is given. */
export class EventBacklog {
  #batches: Events[] = [];
  #count = 0;
  #dropped = 0;

  add(events: Events & { dropped?: number }): void {
    this.#dropped += events.dropped ?? 0;
    if (events.count === 0) return;
    this.#batches.push({ ...events });
    this.#count += events.count;
    while (this.#count > MOST_WAITING && this.#batches.length > 1) {
      const oldest = this.#batches.shift()?.count ?? 0;
      this.#count -= oldest;
      this.#dropped += oldest;
    }
  }

  take(): RecentEvents {
    const [first = NO_EVENTS, second] = this.#batches;
    const events = second ? join(this.#batches, this.#dropped) : { ...first, dropped: this.#dropped };
    this.#batches = [];
    this.#count = this.#dropped = 0;
    return events;
  }
}
