/**
 * Only ending its worker can stop a policy that hangs. So before each call of one, the worker tells the page what has
 * changed on the timeline, and from that another worker can take the battle up where it was.
 */
import type { Command } from "../engine/api.js";

export interface Journal {
  /** The maps are whole, and not only changes. */
  isWhole: boolean;
  tick: number;
  firstTick: number;
  lastTick: number;
  /** The last tick of an opened recording that is still on the timeline. */
  adoptedUntil: number;
  recordedEnd: number | null;
  waiting: Command[];
  sampleTicks: number;
  strengthTicks: number;
  commands: Map<number, string>;
  keyframes: Map<number, Uint8Array>;
  hashes: Map<number, string>;
  samples: Map<number, string>;
  strengths: Map<number, number[]>;
  policies: Map<string, { source: string; file: string }>;
}

/** A map that can say what has changed in it. Until it is first asked, it notes nothing. */
export class JournaledMap<Key, Value> extends Map<Key, Value> {
  #changed: Set<Key> | null = null;

  override set(key: Key, value: Value): this {
    this.#changed?.add(key);
    return super.set(key, value);
  }

  override delete(key: Key): boolean {
    this.#changed?.add(key);
    return super.delete(key);
  }

  /** An entry that has gone is `undefined`, for `updated` to delete. */
  takeChanges(): Map<Key, Value> {
    const keys = [...(this.#changed ?? this.keys())];
    this.#changed = new Set();
    return new Map(keys.map((key) => [key, this.get(key) as Value]));
  }

  replaceWith(entries: Map<Key, Value>): void {
    this.clear();
    for (const [key, value] of entries) this.set(key, value);
  }
}

/** Uses up both. */
export function updated(journal: Journal | null, changes: Journal): Journal {
  if (!journal || changes.isWhole) return changes;
  for (const [name, change] of Object.entries(changes)) {
    const kept = journal[name as keyof Journal];
    if (!(kept instanceof Map)) Object.assign(journal, { [name]: change });
    else
      for (const [key, value] of change)
        value === undefined ? kept.delete(key as never) : kept.set(key as never, value);
  }
  return journal;
}
