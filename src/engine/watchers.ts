/** Those who watch a battle, and what each has yet to hear of the coming tick. */
import type { Battle, Command, Watcher } from "./api.js";

/** A recorder must hear of the commands that other watchers give while they listen. */
export interface Listener extends Watcher {
  readonly hearsLast?: boolean;
}

function dueAtOf(watcher: Watcher): number {
  const { dueAt } = watcher;
  if (dueAt === undefined && watcher.see === undefined) return Number.POSITIVE_INFINITY;
  if (typeof dueAt === "number" && !Number.isNaN(dueAt)) return dueAt;
  throw new TypeError(`A watcher's dueAt must be the tick at which to call see, or Infinity for never, not ${dueAt}`);
}

export class Watchers {
  readonly #unheard = new Map<Listener, Command[]>();

  add(watcher: Watcher): () => void {
    if (typeof (watcher?.see ?? watcher?.hear) !== "function" || typeof (watcher.hear ?? watcher.see) !== "function") {
      throw new TypeError("A watcher must have a function see, a function hear, or both");
    }
    dueAtOf(watcher);
    if (!this.#unheard.has(watcher)) this.#unheard.set(watcher, []);
    return () => void this.#unheard.delete(watcher);
  }

  get dueAt(): number {
    let due = Number.POSITIVE_INFINITY;
    for (const watcher of this.#unheard.keys()) due = Math.min(due, dueAtOf(watcher));
    return due;
  }

  get anyHears(): boolean {
    for (const watcher of this.#unheard.keys()) if (watcher.hear) return true;
    return false;
  }

  get hasNotes(): boolean {
    for (const unheard of this.#unheard.values()) if (unheard.length > 0) return true;
    return false;
  }

  show(battle: Battle): void {
    for (const watcher of this.#unheard.keys()) if (dueAtOf(watcher) <= battle.tick) watcher.see?.(battle);
  }

  /** Keeps commands that have been carried out for `tell`. */
  note(commands: readonly Command[]): void {
    for (const [watcher, unheard] of this.#unheard)
      if (watcher.hear) this.#unheard.set(watcher, unheard.concat(commands));
  }

  /** Tells each what has been noted and, with `queued`, what that then holds. */
  tell(tick: number, queued?: () => readonly Command[]): void {
    const watchers = [...this.#unheard.keys()];
    for (const watcher of watchers.sort((a, b) => Number(a.hearsLast ?? false) - Number(b.hearsLast ?? false))) {
      const noted = this.#unheard.get(watcher);
      if (!noted || !watcher.hear) continue;
      const commands = noted.concat(queued?.() ?? []);
      this.#unheard.set(watcher, []);
      if (commands.length > 0) watcher.hear(commands, tick);
    }
  }
}
