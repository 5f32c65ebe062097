import { InputError, parseScenario, type Scenario } from "enfilade/browser";
import { createStore, del, get, set } from "idb-keyval";
import { Watched } from "../signal.js";
import { type Attachments, embed, freeName } from "./attachments.js";
import type { Choice } from "./choice.js";
import { rewrite } from "./rewrite.js";
import { Keeper, newId, Shelf, storageFault } from "./shelf.js";

interface KeptBattle {
  text: string;
  /** The last text that ran. */
  ran: string;
  /** Its key in `attachmentStore`. */
  attachments: string;
}

/** Where a draft can be had again, until it is edited. */
export type Origin = { scenario: string; tanks?: number; seed?: number } | { link: string };

export const battleShelf = new Shelf<KeptBattle>("battles");
/** Maps are large and seldom change, so they lie apart, and a key press does not write them again. */
const attachmentStore = createStore("enfilade-files", "items");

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
  /** Empty until these attachments are stored. */
  #attachmentsKey = "";
  #keeper: Keeper<KeptBattle> | null = null;
  readonly #done: string[] = [];
  readonly #undone: string[] = [];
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
    const draft = new Draft(kept.name, kept.text, kept.attachments ? await get(kept.attachments, attachmentStore) : {});
    draft.#ran = kept.ran;
    draft.#attachmentsKey = kept.attachments;
    draft.#keeper = new Keeper(battleShelf, kept);
    return draft;
  }

  /** Its id on the shelf. */
  get id(): string | undefined {
    return this.#keeper?.id;
  }

  get name(): string {
    return this.#keeper?.name ?? this.#firstName;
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

  choice(text = this.text.value): Choice {
    return { draft: this, text, source: embed(this.read(text), this.#attachments) };
  }

  /** The text with its files inside it, so that it opens anywhere. */
  whole(): string {
    const text = this.text.value;
    try {
      return rewrite(text, embed(this.read(), this.#attachments));
    } catch (error) {
      // Half-written text is worth saving too.
      if (error instanceof InputError) return text;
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
    this.#attachmentsKey = "";
    return name;
  }

  rename(name: string): void {
    this.#own().name = name;
    this.keep();
  }

  /** The battle on show now comes from that text. */
  noteRun(text: string): void {
    const isKept = this.#keeper !== null && text === this.#ran;
    this.#ran = text;
    if (!this.origin && !isKept) this.keep();
  }

  keep(): void {
    if (!this.#attachmentsKey && Object.keys(this.#attachments).length > 0) {
      this.#attachmentsKey = newId();
      this.#storeAttachments(this.#attachmentsKey);
    }
    this.#own().save({ text: this.text.value, ran: this.#ran, attachments: this.#attachmentsKey });
  }

  async remove(): Promise<void> {
    await this.#keeper?.remove();
    const isShared = (await battleShelf.list()).some(({ attachments }) => attachments === this.#attachmentsKey);
    if (this.#attachmentsKey && !isShared) await del(this.#attachmentsKey, attachmentStore);
    this.#attachmentsKey = "";
  }

  #own(): Keeper<KeptBattle> {
    this.#keeper ??= new Keeper(battleShelf, this.origin ? `my ${this.#firstName}` : this.#firstName);
    this.origin = null;
    return this.#keeper;
  }

  async #storeAttachments(key: string): Promise<void> {
    try {
      await set(key, this.#attachments, attachmentStore);
    } catch (error) {
      // The next change tries again.
      this.#attachmentsKey = "";
      storageFault.value = error;
    }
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
