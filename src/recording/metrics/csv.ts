/** Cells of a CSV file. */
import { printable } from "../../input/index.js";

/** A name from a scenario. One that a spreadsheet would run as a formula gets an apostrophe, and so stays text. */
export function textCell(text: string): string {
  const safe = printable(text).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  // Some spreadsheets split at semicolons, where a formula could then begin.
  return /[",;]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Those that a double holds exactly. */
const powersOfTen = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Arithmetic takes a quarter of the time of `toPrecision`, where there is a power for it. */
function toDigits(value: number, digits: number): number {
  const scale = powersOfTen[digits - 1 - Math.floor(Math.log10(Math.abs(value)))];
  return scale ? (Math.sign(value) * Math.round(Math.abs(value) * scale)) / scale : Number(value.toPrecision(digits));
}

/** A short decimal that reads back as the same 32-bit float. */
export function floatCell(value: number): number {
  if (Number.isInteger(value)) return value;
  const short = toDigits(value, 7);
  return Math.fround(short) === value ? short : toDigits(value, 9);
}
