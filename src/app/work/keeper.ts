import type { Signal } from "../signal.js";
import { askToPersist, newId, storageFault, storageNews } from "./storage.js";

export interface Shelved {
  id: string;
  name: string;
  /** Counts its saves, so that one from another tab is noticed. */
  revision: number;
  changedAt: number;
  /** Marks one run of saves, so that a change left behind by a closing page may follow the save that was under way. */
  writer?: string;
}

/** What a keeper needs of its shelf; see shelf.ts. */
interface Shelf<Content extends object> {
  readonly changed: Signal;
  readonly keepers: Set<Keeper<Content>>;
  readonly leftPrefix: string;
  freeName(wanted: string, id: string): string;
  put(item: Shelved & Content): Promise<{ put: Shelved; wasDeleted: boolean }>;
  delete(id: string, revision: number): Promise<boolean>;
}

/** Those whose last save failed, and the way to try again. */
const refused = new Map<object, () => unknown>();

/** One piece of work on a shelf. Where two tabs change the same one, the second carries on as a copy. */
export class Keeper<Content extends object> {
  id: string;
  name: string;
  revision: number;
  /** Once it is, saves are ignored. */
  isDeleted = false;
  readonly #shelf: Shelf<Content>;
  #writer: string;
  #content: Content | null;
  #prepare: (() => Promise<void>) | undefined;
  /** Count the changes that were asked for, and those that are stored. */
  #asked = 0;
  #done = 0;
  #saving: Promise<void> | null = null;

  /** For new work, give its name. For a listed item, use `Shelf.keeperOf`. */
  constructor(shelf: Shelf<Content>, from: (Shelved & Content) | string, writer = newId()) {
    const isNew = typeof from === "string";
    this.#shelf = shelf;
    this.#writer = writer;
    this.#content = isNew ? null : from;
    this.id = isNew ? newId() : from.id;
    this.name = isNew ? shelf.freeName(from, this.id) : from.name;
    this.revision = isNew ? 0 : from.revision;
    shelf.keepers.add(this);
  }

  /** The item as it is to be, until it is stored. */
  get unsaved(): (Shelved & Content) | null {
    if (!this.#content || this.#done === this.#asked) return null;
    const { id, name } = this;
    return { ...this.#content, id, name, revision: this.revision + 1, changedAt: Date.now(), writer: this.#writer };
  }

  /** Saves at once, or after the save that is under way. `prepare` first stores whatever the content refers to. */
  async save(content: Content, prepare = this.#prepare): Promise<void> {
    if (this.isDeleted) return;
    [this.#content, this.#prepare] = [content, prepare];
    this.#asked++;
    askToPersist();
    this.#saving ??= this.#flush();
    await this.#saving;
  }

  /** A name that another item has gets a number. */
  async rename(name: string): Promise<void> {
    this.name = this.#shelf.freeName(name, this.id);
    if (this.#content) await this.save(this.#content);
  }

  /** Throws, and deletes nothing, if another tab has changed it. */
  async remove(): Promise<void> {
    this.isDeleted = true;
    await this.#saving;
    try {
      if (this.revision > 0 && !(await this.#shelf.delete(this.id, this.revision))) {
        throw new Error(`Another tab has changed "${this.name}", so it was not deleted.`);
      }
      this.#done = this.#asked;
      this.#shelf.keepers.delete(this);
      this.#settle();
    } catch (error) {
      this.isDeleted = false;
      throw error;
    } finally {
      this.#shelf.changed.emit();
    }
  }

  async #flush(): Promise<void> {
    let fault: Error | undefined;
    try {
      while (this.#done < this.#asked) await this.#store();
    } catch (error) {
      fault = error as Error;
    }
    this.#saving = null;
    if (fault) {
      refused.set(this, () => this.#content && this.save(this.#content));
      storageFault.value ??= fault;
    } else this.#settle();
    this.#shelf.changed.emit();
  }

  async #store(): Promise<void> {
    const [item, asked] = [this.unsaved as Shelved & Content, this.#asked];
    await this.#prepare?.();
    const { put, wasDeleted } = await this.#shelf.put(item);
    if (wasDeleted) storageNews.emit(`Another tab deleted "${item.name}". As you have changed it, it is kept again.`);
    else if (put.id !== item.id) {
      storageNews.emit(`Another tab has changed "${item.name}" too, so your version is kept as "${put.name}".`);
    }
    if (this.name === item.name) this.name = put.name;
    [this.id, this.revision, this.#done] = [put.id, put.revision, asked];
  }

  /** Nothing of this one is unsaved, so there may be room for the others. */
  #settle(): void {
    try {
      localStorage.removeItem(this.#shelf.leftPrefix + this.#writer);
    } catch {
      // Where there is no localStorage, nothing was left in it.
    }
    this.#writer = newId();
    refused.delete(this);
    if (refused.size === 0) storageFault.value = null;
    retryRefused();
  }
}

export function retryRefused(): void {
  for (const retry of refused.values()) retry();
}
