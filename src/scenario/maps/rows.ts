import { refuseAt } from "../../input/errors.js";
import type { Ground } from "../setup.js";
import { readGlyphs } from "./glyphs.js";
import { oversize } from "./grid.js";

const legend = { ground: ".", wall: "#", water: "~" };

/** A map drawn in the scenario itself. */
export function readRows(rows: readonly string[], cellSize: number): Ground {
  const path = ["map", "rows"];
  const grid = { columns: rows[0]?.length ?? 0, rows: rows.length, cellSize };
  const message = grid.columns === 0 ? "a map needs a first row with at least one cell" : oversize(grid);
  if (message) refuseAt(path, message);
  return readGlyphs(rows, grid, legend, (row, _column, message) => ({ path: [...path, row], message }));
}
