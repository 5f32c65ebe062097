/** Reads a folder's `runs.csv` piece by piece, since it may have a million rows. */
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../input/files.js";
import { refuseIn } from "../../input/index.js";
import type { Experiment } from "./experiment.js";
import { MANIFEST, TABLE } from "./folder.js";
import { headerFault, isBlankLine, type Row, rowReader } from "./row-reader.js";

export interface TableEnd {
  /** The bytes up to the last line's end, or 0 if the header is not among them. What follows was cut short. */
  wholeBytes: number;
  /** A last row that lacks nothing but its line's end, as some spreadsheets leave it. It is not taken. */
  unended?: Row;
}

export async function readTable(folder: string, experiment: Experiment, take: (row: Row) => void): Promise<TableEnd> {
  const path = join(folder, TABLE);
  if (!existsSync(path)) return { wholeBytes: 0 };
  const readRow = rowReader(experiment);
  let [wholeBytes, lineNumber, hasHeader, endedInReturn] = [0, 0, false, false];

  const readLine = (line: string) => {
    const place = `${path}:${++lineNumber}`;
    if (isBlankLine(line)) return;
    if (hasHeader) {
      const row = readRow(line);
      if (typeof row === "string")
        refuseIn(place, `this row is damaged: ${row}; mend it, or delete it and sweep again`);
      take(row);
      return;
    }
    const fault = headerFault(experiment, line);
    if (fault) refuseIn(place, `these are not the columns of the experiment in ${MANIFEST}: ${fault}`);
    hasHeader = true;
  };

  let rest: Buffer[] = [];
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    const end = Math.max(chunk.lastIndexOf("\n"), chunk.lastIndexOf("\r")) + 1;
    if (end > 0) {
      const whole = Buffer.concat([...rest, chunk.subarray(0, end)]);
      const text = decodeText(whole, path, []);
      // A chunk may end between the two halves of a CRLF.
      const lines = (endedInReturn ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
      for (const line of lines.slice(0, -1)) readLine(line);
      [rest, wholeBytes, endedInReturn] = [[], wholeBytes + whole.length, text.endsWith("\r")];
    }
    rest.push(chunk.subarray(end));
  }
  if (!hasHeader) return { wholeBytes: 0 };
  // The last cell of a row is its error, so only a row without one is known to be whole.
  const last = readRow(Buffer.concat(rest).toString());
  return { wholeBytes, unended: typeof last === "string" || last.error ? undefined : last };
}
