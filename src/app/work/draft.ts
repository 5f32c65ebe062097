import { InputError, parseScenario, type Scenario } from "enfilade/browser";
import { promisifyRequest } from "idb-keyval";
import { Watched } from "../signal.js";
import { type Attachments, embed, embedInText, freeName } from "./attachments.js";
import { Keeper, retryRefused } from "./keeper.js";
import { rewrite } from "./rewrite.js";
import { Shelf } from "./shelf.js";
import { database, newId } from "./storage.js";

interface KeptBattle {
  text: string;
  /** The last text that ran; empty if none has. */
  ran: string;
  /** Its key among the files. */
  attachments: string;
}

/** Where a draft can be had again, until it is edited. */
export type Origin = { scenario: string; tanks?: number; seed?: number } | { link: string };

export const battleShelf = new Shelf<KeptBattle>("battles");
/** Maps are large and seldom change, so they lie apart, and a key press does not write them again. */
const withFiles = database("files");
/** One draft for each battle, so that a tab is never in conflict with itself, and Undo outlasts a look at another. */
const drafts = new WeakMap<Keeper<KeptBattle>, Draft>();

/** Asked at every save, as another tab may have deleted them. */
const storeFiles = (key: string, attachments: Attachments) =>
  withFiles("readwrite", async (store) => {
    if ((await promisifyRequest(store.count(key))) === 0) store.put(attachments, key);
  });

async function dropUnusedFiles(key: string): Promise<void> {
  if (!key || (await battleShelf.stored()).some(({ attachments }) => attachments === key)) return;
  await withFiles("readwrite", (store) => promisifyRequest(store.delete(key)));
  retryRefused();
}

/** Typing with no longer pause than this is undone as one step. */
const TYPING_MILLISECONDS = 1000;
/** The oldest steps are forgotten once all together have this many characters. */
const MOST_UNDO_CHARACTERS = 50_000_000;

/** A scenario as its author has it. The text is the whole truth, and every other view edits the text. */
export class Draft {
  readonly text: Watched<string>;
  /** Null once it is the user's own. */
  origin: Origin | null;
  readonly #firstName: string;
  #ran: string;
  #attachments: Attachments;
  /** Empty until these attachments are first saved. */
  #attachmentsKey = "";
  /** That of the files as they were before one was attached, until they can go. */
  #formerKey = "";
  #keeper: Keeper<KeptBattle> | null = null;
  #done: string[] = [];
  #undone: string[] = [];
  #typedAt = -Infinity;

  constructor(name: string, text: string, attachments: Attachments = {}, origin: Origin | null = null) {
    this.#firstName = name;
    this.#ran = text.replace(/\r\n?/g, "\n");
    this.text = new Watched(this.#ran);
    this.#attachments = attachments;
    this.origin = origin;
  }

  static async fromShelf(id: string): Promise<Draft> {
    const kept = await battleShelf.get(id);
    if (!kept) throw new Error("This browser has no such battle. To pass one to another browser, use Link or Save.");
    const keeper = battleShelf.keeperOf(kept);
    const open = drafts.get(keeper);
    if (open) return open;
    const key = kept.attachments;
    const files = key ? await withFiles("readonly", (store) => promisifyRequest<Attachments>(store.get(key))) : {};
    const draft = new Draft(kept.name, kept.text, files);
    [draft.#ran, draft.#attachmentsKey, draft.#keeper] = [kept.ran, key, keeper];
    drafts.set(keeper, draft);
    return draft;
  }

  /** Its id on the shelf. */
  get id(): string | undefined {
    return this.#keeper?.id;
  }

  get name(): string {
    return this.#keeper?.name ?? this.#firstName;
  }

  get isDeleted(): boolean {
    return this.#keeper?.isDeleted ?? false;
  }

  get ran(): string {
    return this.#ran;
  }

  get attachments(): Attachments {
    return this.#attachments;
  }

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Its files go by their names. Throws an `InputError` whose places are `line:L:C`. */
  read(text = this.text.value): Scenario {
    return parseScenario(text, "line");
  }

  choice(text = this.text.value): { draft: Draft; text: string; source: Scenario } {
    return { draft: this, text, source: embed(this.read(text), this.#attachments) };
  }

  /** The text with its files inside it, so that it opens anywhere. */
  whole(): string {
    const text = this.text.value;
    try {
      return rewrite(text, embed(this.read(), this.#attachments));
    } catch (error) {
      // Half-written text is worth saving too.
      if (error instanceof InputError) return embedInText(text, this.#attachments);
      throw error;
    }
  }

  write(text: string, { isTyped = false } = {}): void {
    if (text === this.text.value) return;
    const goesOnTyping = isTyped && performance.now() - this.#typedAt < TYPING_MILLISECONDS;
    if (!goesOnTyping) this.#done.push(this.text.value);
    while (this.#done.length > 1 && this.#done.length * text.length > MOST_UNDO_CHARACTERS) this.#done.shift();
    this.#undone.length = 0;
    this.#show(text);
    if (isTyped) this.#typedAt = performance.now();
  }

  /** Changes the text to say that. A scenario of the wrong shape is refused, and changes nothing. */
  adopt(scenario: Scenario): void {
    const text = rewrite(this.text.value, scenario);
    this.read(text);
    this.write(text);
  }

  /** Gives the way to take back all changes from here on, so that Redo knows nothing of them. */
  checkpoint(): () => void {
    const [text, done, undone] = [this.text.value, [...this.#done], [...this.#undone]];
    return () => {
      [this.#done, this.#undone] = [done, undone];
      this.#show(text);
    };
  }

  undo(): void {
    this.#move(this.#done, this.#undone);
  }

  redo(): void {
    this.#move(this.#undone, this.#done);
  }

  /** Gives the name for the text to use. An older file keeps its own, as Undo may need it. */
  attach(wanted: string, contents: string): string {
    const name = freeName(this.#attachments, wanted, contents);
    this.#attachments = { ...this.#attachments, [name]: contents };
    this.#formerKey ||= this.#attachmentsKey;
    this.#attachmentsKey = "";
    return name;
  }

  rename(name: string): void {
    this.#own().rename(name);
    this.keep();
  }

  /** Another battle of the user's, with the same text and files. */
  copy(): Draft {
    const copy = new Draft(this.origin ? `my ${this.name}` : `${this.name} (copy)`, this.text.value, this.#attachments);
    copy.#ran = this.#ran;
    return copy;
  }

  /** The battle on show now comes from that text. */
  noteRun(text: string): void {
    const isKept = this.#keeper !== null && text === this.#ran;
    this.#ran = text;
    if (!this.origin && !isKept) this.keep();
  }

  keep(): void {
    const attachments = this.#attachments;
    if (Object.keys(attachments).length > 0) this.#attachmentsKey ||= newId();
    const [key, former] = [this.#attachmentsKey, this.#formerKey];
    this.#formerKey = "";
    this.#own()
      .save({ text: this.text.value, ran: this.#ran, attachments: key }, async () => {
        if (key) await storeFiles(key, attachments);
      })
      .then(() => dropUnusedFiles(former))
      // They only take up room.
      .catch(() => {});
  }

  /** Throws, and deletes nothing, if another tab has changed it. */
  async remove(): Promise<void> {
    await this.#keeper?.remove();
    await dropUnusedFiles(this.#attachmentsKey).catch(() => {});
  }

  #own(): Keeper<KeptBattle> {
    this.#keeper ??= new Keeper(battleShelf, this.origin ? `my ${this.#firstName}` : this.#firstName);
    drafts.set(this.#keeper, this);
    this.origin = null;
    return this.#keeper;
  }

  #move(from: string[], to: string[]): void {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.text.value);
    this.#show(text);
  }

  #show(text: string): void {
    this.#typedAt = -Infinity;
    // First, so that those who hear of the text find it under its new name.
    this.#own();
    this.text.value = text;
    this.keep();
  }
}
