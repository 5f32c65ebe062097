/** Text for people. Names come from files, so all of it goes through `printable`. */
import { InputError, messageOf, printable } from "../input/index.js";

/** Indented columns. The first is always aligned left. Accents are composed, so that they take up no place. */
export function table(rows: (string | number)[][], align: "left" | "right"): string {
  const texts = rows.map((row) => row.map((cell) => printable(cell.toLocaleString("en-US").normalize())));
  const widthOf = (column: number) => Math.max(...texts.map((row) => row[column]?.length ?? 0));
  const pad = (text: string, column: number) =>
    column === 0 || align === "left" ? text.padEnd(widthOf(column)) : text.padStart(widthOf(column));
  return texts.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n");
}

const posixWord = (word: string) => (/^[\p{L}\w./=:,+@-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/**
 * cmd.exe knows only double quotes, and PowerShell takes those too. Both expand names within them, so % and $ step
 * outside and are escaped. Backslashes are doubled where a quote follows.
 */
function windowsWord(word: string): string {
  if (/^[\p{L}\w./=:+-]+$/u.test(word)) return word;
  const quoted = (part: string) => `"${part.replace(/(\\+)(?="|$)/g, "$1$1").replaceAll('"', '""')}"`;
  return word.replace(/[%$]|[^%$]+|^$/g, (part) => (/[%$]/.test(part) ? `^${part}` : quoted(part)));
}

/** A command that can be pasted into this system's shell. */
export function commandLine(...words: string[]): string {
  return printable(`enfilade ${words.map(process.platform === "win32" ? windowsWord : posixWord).join(" ")}`);
}

export function complain(error: unknown): void {
  const message = messageOf(error);
  console.error(error instanceof InputError ? message : `enfilade: ${printable(message)}`);
}
