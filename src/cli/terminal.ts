/** Text for people. Names come from files, so all of it goes through `printable`. */
import { InputError, printable } from "../scenario/index.js";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Indented columns. The first is always aligned left. */
export function table(rows: (string | number)[][], align: "left" | "right"): string {
  const texts = rows.map((row) => row.map((cell) => printable(cell.toLocaleString("en-US"))));
  const widthOf = (column: number) => Math.max(...texts.map((row) => row[column]?.length ?? 0));
  const pad = (text: string, column: number) =>
    column === 0 || align === "left" ? text.padEnd(widthOf(column)) : text.padStart(widthOf(column));
  return texts.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n");
}

export function complain(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  console.error(error instanceof InputError ? message : `enfilade: ${printable(message)}`);
}
