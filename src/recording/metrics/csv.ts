/** Cells of a CSV file. */
import { printable } from "../../input/index.js";

/** A name from a scenario. One that a spreadsheet would run as a formula gets an apostrophe, and so stays text. */
export function textCell(text: string): string {
  const safe = printable(text).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  // Some spreadsheets split at semicolons, where a formula could then begin.
  return /[",;]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** A short decimal that reads back as the same 32-bit float. */
export function floatCell(value: number): number {
  if (Number.isInteger(value)) return value;
  const short = Number(value.toPrecision(7));
  return Math.fround(short) === value ? short : Number(value.toPrecision(9));
}
