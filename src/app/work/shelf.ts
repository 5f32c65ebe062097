/** The user's own work, kept in this browser's IndexedDB. It is only ever data here, and goes nowhere else. */
import { createStore, del, type UseStore, update, values } from "idb-keyval";
import { Signal, Watched } from "../signal.js";

export interface Shelved {
  id: string;
  name: string;
  /** Counts its saves, so that one from another tab is noticed. */
  revision: number;
  changedAt: number;
}

export const newId = () => Math.random().toString(36).slice(2, 12);

/** Why the browser refused the latest save, while it does. */
export const storageFault = new Watched<unknown>(null);

addEventListener("beforeunload", (event) => {
  if (storageFault.value) event.preventDefault();
});

export class Shelf<Content extends object> {
  readonly changed = new Signal();
  /** The id of an item that has come from outside, and is to be shown. */
  readonly received = new Signal<string>();
  readonly #store: UseStore;
  /** As far as this tab knows. Where the browser keeps nothing, they last here until the page is left. */
  #known = new Map<string, Shelved & Content>();

  readonly #leftPrefix: string;
  readonly #recovered: Promise<unknown>;

  constructor(kind: string) {
    this.#store = createStore(`enfilade-${kind}`, "items");
    this.#leftPrefix = `enfilade-unsaved-${kind}-`;
    // Where the browser keeps nothing, there is nothing to recover.
    this.#recovered = this.#recover().catch(() => {});
  }

  /** The latest first. */
  async list(): Promise<(Shelved & Content)[]> {
    const stored = await this.#recovered.then(() => values<Shelved & Content>(this.#store)).catch(() => []);
    const unstored = storageFault.value ? this.#known : [];
    this.#known = new Map([...stored.map((item) => [item.id, item] as const), ...unstored]);
    return [...this.#known.values()].sort((a, b) => b.changedAt - a.changedAt);
  }

  async get(id: string): Promise<(Shelved & Content) | undefined> {
    return (await this.list()).find((item) => item.id === id);
  }

  async remove(id: string): Promise<void> {
    this.#known.delete(id);
    await del(id, this.#store);
    this.changed.emit();
  }

  /** That name, with a number after it if it is taken. */
  freeName(wanted: string): string {
    const taken = new Set([...this.#known.values()].map(({ name }) => name));
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
    return name;
  }

  /** Stores the next revision. Says false, and changes nothing, if another tab has stored one in the meantime. */
  async put(item: Shelved & Content): Promise<boolean> {
    let isNext = true;
    const choose = (stored?: Shelved & Content) => {
      isNext = !stored || stored.revision === item.revision - 1;
      return stored && !isNext ? stored : item;
    };
    try {
      await update(item.id, choose, this.#store);
    } finally {
      if (isNext) this.#known.set(item.id, item);
    }
    return isNext;
  }

  /** Takes in what a file holds. The same content a second time only comes to the front. */
  async receive(name: string, content: Content): Promise<void> {
    const isSame = (item: Content) =>
      Object.entries(content).every(([key, value]) => item[key as keyof Content] === value);
    const keeper = new Keeper(this, (await this.list()).find(isSame) ?? name);
    await keeper.save(content);
    this.received.emit(keeper.id);
    this.changed.emit();
  }

  /** A page that is closing cannot wait for IndexedDB, so it leaves its last change where the next will find it. */
  leaveBehind(item: Shelved & Content): void {
    localStorage.setItem(this.#leftPrefix + item.id, JSON.stringify(item));
  }

  async #recover(): Promise<void> {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(this.#leftPrefix))) {
      const left: Shelved & Content = JSON.parse(localStorage.getItem(key) ?? "");
      const newer = (stored?: Shelved & Content) =>
        stored && stored.changedAt > left.changedAt ? stored : { ...left, revision: (stored?.revision ?? 0) + 1 };
      await update(left.id, newer, this.#store);
      localStorage.removeItem(key);
    }
  }
}

/** One piece of work on a shelf. Where two tabs change the same one, the second carries on as a copy. */
export class Keeper<Content extends object> {
  id: string;
  name: string;
  readonly #shelf: Shelf<Content>;
  #revision: number;
  #unsaved: Content | null = null;
  #saving: Promise<void> | null = null;

  constructor(shelf: Shelf<Content>, from: Shelved | string) {
    const start = typeof from === "string" ? { id: newId(), name: shelf.freeName(from), revision: 0 } : from;
    this.#shelf = shelf;
    this.id = start.id;
    this.name = start.name;
    this.#revision = start.revision;
  }

  /** Saves at once, or after the save that is under way. */
  save(content: Content): Promise<void> {
    this.#unsaved = content;
    addEventListener("pagehide", this.#leave);
    this.#saving ??= this.#flush();
    return this.#saving;
  }

  async remove(): Promise<void> {
    await this.#saving;
    removeEventListener("pagehide", this.#leave);
    await this.#shelf.remove(this.id);
  }

  readonly #leave = () => this.#unsaved && this.#shelf.leaveBehind(this.#next(this.#unsaved));

  #next(content: Content): Shelved & Content {
    return { ...content, id: this.id, name: this.name, revision: this.#revision + 1, changedAt: Date.now() };
  }

  async #flush(): Promise<void> {
    try {
      for (let content = this.#unsaved; content; content = this.#unsaved) {
        if (await this.#shelf.put(this.#next(content))) {
          this.#revision++;
          if (content === this.#unsaved) this.#unsaved = null;
        } else [this.id, this.name] = [newId(), this.#shelf.freeName(`${this.name} (copy)`)];
      }
      removeEventListener("pagehide", this.#leave);
      storageFault.value = null;
    } catch (error) {
      storageFault.value ??= error;
    }
    this.#saving = null;
    this.#shelf.changed.emit();
  }
}
