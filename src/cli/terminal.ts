/** Text for people. Names come from files, so all of it goes through `printable`. */
import { InputError, messageOf, printable } from "../scenario/index.js";

/** Indented columns. The first is always aligned left. */
export function table(rows: (string | number)[][], align: "left" | "right"): string {
  const texts = rows.map((row) => row.map((cell) => printable(cell.toLocaleString("en-US"))));
  const widthOf = (column: number) => Math.max(...texts.map((row) => row[column]?.length ?? 0));
  const pad = (text: string, column: number) =>
    column === 0 || align === "left" ? text.padEnd(widthOf(column)) : text.padStart(widthOf(column));
  return texts.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n");
}

const shellWord = (word: string) => (/^[\p{L}\w./=:,+@-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** A command that can be pasted into a shell. */
export const commandLine = (...words: string[]) => printable(`enfilade ${words.map(shellWord).join(" ")}`);

export function complain(error: unknown): void {
  const message = messageOf(error);
  console.error(error instanceof InputError ? message : `enfilade: ${printable(message)}`);
}
