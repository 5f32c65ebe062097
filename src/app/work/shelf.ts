/** The user's own work, kept in this browser's IndexedDB. It is only ever data here, and goes nowhere else. */
import { promisifyRequest } from "idb-keyval";
import { Signal } from "../signal.js";
import { Keeper, type Shelved } from "./keeper.js";
import { database, newId } from "./storage.js";

export type { Shelved };

const LABELS = ["id", "name", "revision", "changedAt", "writer"];

const holds = (item: object, content: object) =>
  Object.entries(content).every(
    ([key, value]) => LABELS.includes(key) || JSON.stringify(Object(item)[key]) === JSON.stringify(value),
  );

/** That name, with a number after it if another item has it. */
function freeName(items: Pick<Shelved, "id" | "name">[], wanted: string, id: string): string {
  const taken = new Set(items.filter((item) => item.id !== id).map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}

export class Shelf<Content extends object> {
  readonly changed = new Signal();
  /** The id of an item that has come from outside, and is to be shown. */
  readonly received = new Signal<string>();
  /** This tab's. Where the browser keeps nothing, the work lasts in them until the page is left. */
  readonly keepers = new Set<Keeper<Content>>();
  /** A page that is closing cannot wait for IndexedDB, so it leaves its last changes in `localStorage`, under this. */
  readonly leftPrefix: string;
  readonly #transact: ReturnType<typeof database>;
  readonly #recovered: Promise<unknown>;
  #listed: Pick<Shelved, "id" | "name">[] = [];

  constructor(kind: string) {
    this.#transact = database(kind);
    this.leftPrefix = `enfilade-unsaved-${kind}-`;
    // Where the browser keeps nothing, there is nothing to recover.
    this.#recovered = this.#recover().catch(() => {});
    addEventListener("pagehide", () => {
      for (const { unsaved } of this.keepers) {
        if (unsaved) localStorage.setItem(this.leftPrefix + unsaved.writer, JSON.stringify(unsaved));
      }
    });
  }

  /** The latest first. */
  async list(): Promise<(Shelved & Content)[]> {
    await this.#recovered;
    const stored = await this.stored().catch(() => []);
    const unstored = [...this.keepers].flatMap(({ unsaved }) => unsaved ?? []) as (Shelved & Content)[];
    const items = [...new Map([...stored, ...unstored].map((item) => [item.id, item])).values()];
    this.#listed = items.map(({ id, name }) => ({ id, name }));
    return items.sort((a, b) => b.changedAt - a.changedAt);
  }

  /** Fails, rather than leave any out. */
  stored(): Promise<(Shelved & Content)[]> {
    return this.#transact("readonly", (store) => promisifyRequest(store.getAll()));
  }

  async get(id: string): Promise<(Shelved & Content) | undefined> {
    return (await this.list()).find((item) => item.id === id);
  }

  /** The way to change, rename or delete a listed item. If this tab is at work on it already, that is the same keeper. */
  keeperOf(item: Shelved & Content): Keeper<Content> {
    const isCurrent = ({ id, revision, unsaved }: Keeper<Content>) =>
      id === item.id && (unsaved || revision >= item.revision);
    return [...this.keepers].find(isCurrent) ?? new Keeper(this, item);
  }

  /** As far as this tab knows. Storing has the last word. */
  freeName(wanted: string, id: string): string {
    return freeName(this.#listed, wanted, id);
  }

  /** Stores the next revision, and gives it as it was stored: as a new item, if another tab has changed or deleted it. */
  put(item: Shelved & Content): Promise<{ put: Shelved; wasDeleted: boolean }> {
    return this.#transact("readwrite", async (store) => {
      const stored: Shelved | undefined = await promisifyRequest(store.get(item.id));
      const isNext = (stored?.revision ?? 0) === item.revision - 1 || stored?.writer === item.writer;
      if (stored && !isNext && holds(stored, item)) return { put: stored, wasDeleted: false };
      const put = isNext
        ? { ...item, revision: (stored?.revision ?? 0) + 1 }
        : { ...item, id: newId(), revision: 1, name: stored ? `${item.name} (copy)` : item.name };
      if (put.name !== stored?.name) put.name = freeName(await promisifyRequest(store.getAll()), put.name, put.id);
      store.put(put, put.id);
      return { put, wasDeleted: !isNext && !stored };
    });
  }

  /** Says false, and deletes nothing, if another tab has stored a later revision. */
  delete(id: string, revision: number): Promise<boolean> {
    return this.#transact("readwrite", async (store) => {
      const stored: Shelved | undefined = await promisifyRequest(store.get(id));
      if (stored && stored.revision > revision) return false;
      store.delete(id);
      return true;
    });
  }

  /** Takes in what a file holds. The same content a second time only comes to the front. */
  async receive(name: string, content: Content): Promise<void> {
    const twin = (await this.list()).find((item) => holds(item, content));
    const keeper = twin ? this.keeperOf(twin) : new Keeper(this, name);
    await keeper.save({ ...twin, ...content });
    this.received.emit(keeper.id);
    this.changed.emit();
  }

  async #recover(): Promise<void> {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(this.leftPrefix))) {
      const left: Shelved & Content = JSON.parse(localStorage.getItem(key) ?? "");
      await new Keeper(this, { ...left, revision: left.revision - 1 }, key.slice(this.leftPrefix.length)).save(left);
    }
  }
}
