import type { Events } from "../engine/api.js";
import type { BufferPool } from "./buffer-pool.js";

export interface RecentEvents extends Events {
  /** How many older events were let go because nobody read them in time. */
  readonly dropped: number;
}

/** Whole ticks are let go, oldest first, once more events than this are waiting. The newest tick is always kept. */
const MOST_WAITING = 65_536;

/** The widest come first, so that all can lie in one buffer. */
const columnTypes = {
  tick: Int32Array,
  x: Float32Array,
  y: Float32Array,
  z: Float32Array,
  missile: Uint32Array,
  subject: Int32Array,
  weapon: Uint16Array,
  kind: Uint8Array,
  team: Uint8Array,
} satisfies Record<Exclude<keyof Events, "count">, unknown>;

const EVENT_BYTES = Object.values(columnTypes).reduce((sum, Column) => sum + Column.BYTES_PER_ELEMENT, 0);

/** A copy of the batches, end to end: in one buffer of the pool's or, with none, in arrays of its own. */
export function joinEvents(batches: Events[], pool?: BufferPool): Events {
  const count = batches.reduce((sum, batch) => sum + batch.count, 0);
  const buffer = count > 0 ? pool?.take(count * EVENT_BYTES) : undefined;
  let offset = 0;
  const columns = Object.entries(columnTypes).map(([name, Column]) => {
    const column = buffer ? new Column(buffer, offset, count) : new Column(count);
    offset += column.byteLength;
    let length = 0;
    for (const batch of batches) {
      column.set(batch[name as keyof typeof columnTypes], length);
      length += batch.count;
    }
    return [name, column];
  });
  return { ...Object.fromEntries(columns), count };
}

const NO_EVENTS = joinEvents([]);

/** Events that wait to be read, in bounded memory. Each batch comes in a buffer that then goes to the pool. */
export class EventBacklog {
  #batches: Events[] = [];
  #count = 0;
  #dropped = 0;

  constructor(private readonly pool: BufferPool) {}

  add(events: Events & { dropped?: number }): void {
    this.#dropped += events.dropped ?? 0;
    if (events.count === 0) return;
    this.#batches.push(events);
    this.#count += events.count;
    while (this.#count > MOST_WAITING && this.#batches.length > 1) this.#dropped += this.#release();
  }

  /** As `joinEvents` gives them. */
  take(pool?: BufferPool): RecentEvents {
    const only = pool && this.#batches.length === 1 ? this.#batches.pop() : undefined;
    const events = {
      ...(only ?? (this.#count > 0 ? joinEvents(this.#batches, pool) : NO_EVENTS)),
      dropped: this.#dropped,
    };
    this.clear();
    return events;
  }

  clear(): void {
    while (this.#batches.length > 0) this.#release();
    this.#count = this.#dropped = 0;
  }

  /** Lets the oldest batch go, and gives its count. */
  #release(): number {
    const { count, kind } = this.#batches.shift() as Events;
    this.#count -= count;
    this.pool.give(kind.buffer);
    return count;
  }
}
