/** The Moving AI Lab's format: the lines `type octile`, `height H`, `width W` and `map`, then the rows. */

import { InputError, type Problem } from "../../input/errors.js";
import { placeFinder } from "../../input/source.js";
import { grouped, quote } from "../../input/wording.js";
import type { Ground } from "../setup.js";
import { readGlyphs } from "./glyphs.js";
import { oversize } from "./grid.js";

/** The maps of the MAPF competition mark places of work with E and S. */
const legend = { ground: ".GSE", wall: "@OT", water: "W" };

interface Line {
  /** Where its first character that is not white space stands in the file. */
  offset: number;
  text: string;
}

/** Lazily, so that a huge file of the wrong kind is refused at its first line. */
function* filledLines(text: string): Generator<Line, undefined> {
  for (const { 0: line, index } of text.matchAll(/\S[^\r\n]*/g)) yield { offset: index, text: line.trimEnd() };
}

export function readMovingAi(text: string, file: string, cellSize: number): Ground {
  const lines = filledLines(text);
  const placeAt = placeFinder({ file, text });
  const problemAt = (line: Line | undefined, column: number, message: string): Problem => ({
    path: ["map", "file"],
    place: placeAt((line?.offset ?? 0) + column),
    message,
  });
  const refusal = (line: Line | undefined, message: string) => new InputError([problemAt(line, 0, message)]);

  const header = new Map<string, string>();
  let line = lines.next().value;
  for (; line?.text.toLowerCase() !== "map"; line = lines.next().value) {
    const [, key, value = ""] =
      line?.text.toLowerCase().match(/^(type|(?:height|width)(?=\s+0*[1-9]\d*$))\s+(\S+)$/) ?? [];
    if (key === undefined || header.has(key)) {
      const expected = '"type octile", "height N", "width N" and "map", once each and with N at least 1';
      throw refusal(line, `expected the header of a Moving AI map (${expected}), found ${quote(line?.text)}`);
    }
    header.set(key, value);
  }
  const missing = ["height", "width"].find((key) => !header.has(key));
  if (missing) throw refusal(line, `expected a line "${missing} N" before "map"`);
  const grid = { columns: Number(header.get("width")), rows: Number(header.get("height")), cellSize };
  const tooLarge = oversize(grid);
  if (tooLarge) throw refusal(line, tooLarge);

  const rows: Line[] = [];
  const height = `the header gives a height of ${grouped(grid.rows)}`;
  for (const row of lines) {
    if (rows.length === grid.rows) throw refusal(row, `${height}, but there is more after that many rows`);
    rows.push(row);
  }
  if (rows.length < grid.rows) throw refusal(rows.at(-1) ?? line, `${height}, but the rows end after ${rows.length}`);
  const texts = rows.map((row) => row.text);
  return readGlyphs(texts, grid, legend, (row, column, message) => problemAt(rows[row], column, message));
}
