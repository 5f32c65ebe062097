/** The pieces that messages about bad input are made of. */
import { distance } from "fastest-levenshtein";
import type { Path } from "./path.js";

const LONGEST_QUOTE = 60;
const MOST_CHOICES = 20;

/** Spells out control characters, so that text from a file can't drive a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export const grouped: (value: number) => string = new Intl.NumberFormat("en-US", { maximumFractionDigits: 4 }).format;

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A short quotation of any value, however large or deep it is. */
export function quote(value: unknown): string {
  if (!Array.isArray(value)) return quoteFlat(value);
  return value.length > 4 ? `a list of ${grouped(value.length)}` : `[${value.map(quoteFlat).join(", ")}]`;
}

function quoteFlat(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (value === undefined) return "nothing";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "[…]";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Writes a path as in JavaScript: `teams[0].groups[1].count`. */
export function pathText(path: Path): string {
  const step = (key: string | number, index: number) => {
    if (typeof key === "number" || !/^[\p{L}_$][\p{L}\d_$-]{0,59}$/u.test(key)) return `[${quote(key)}]`;
    return index === 0 ? key : `.${key}`;
  };
  return path.map(step).join("");
}

/** Like `indexOf`, but an accent matches whether it is part of its letter or follows it, as macOS may write it. */
export function indexOfName(names: readonly string[], name: string): number {
  const exact = names.indexOf(name);
  return exact >= 0 ? exact : names.findIndex((other) => other.normalize() === name.normalize());
}

/** The name that was most likely meant, if any is close. */
export function nearest(word: string, names: readonly string[]): string | undefined {
  if (word.length > LONGEST_QUOTE) return undefined;
  const plain = (text: string) => text.normalize("NFKC").toLowerCase();
  let best: string | undefined;
  // Two swapped letters are two edits, so even a short word is allowed that many.
  let fewestEdits = Math.min(word.length, Math.max(2, Math.floor(word.length / 3)) + 1);
  for (const name of names) {
    const edits = distance(plain(word), plain(name));
    if (edits < fewestEdits) [best, fewestEdits] = [name, edits];
  }
  return best;
}

export function choices(names: readonly unknown[]): string {
  const more = names.length > MOST_CHOICES ? ` and ${grouped(names.length - MOST_CHOICES)} more` : "";
  return names.slice(0, MOST_CHOICES).map(quote).join(", ") + more;
}

/** Says that `word` is not one of `names`, which one is nearest, and what they all are. */
export function unknownName(noun: string, word: string, names: readonly string[]): string {
  const meant = nearest(word, names);
  const hint = meant === undefined ? "." : `; did you mean ${quote(meant)}?`;
  return `unknown ${noun} ${quote(word)}${hint} Allowed: ${choices(names)}`;
}
