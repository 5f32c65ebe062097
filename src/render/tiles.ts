import type { Frame, Sprites } from "../engine/frame-types.js";
import type { Bounds } from "./camera.js";

/** From the first sprite up to, but not including, the last. */
export type Run = readonly [start: number, end: number];

/** The sprites in the tiles that `bounds` touches: a run for each row of tiles, joined where they meet. */
export function runsWithin(bounds: Bounds, tiles: Frame["tiles"], { tileStart }: Sprites): Run[] {
  const left = Math.max(0, Math.floor(bounds.left / tiles.size));
  const right = Math.min(tiles.columns - 1, Math.floor(bounds.right / tiles.size));
  const top = Math.max(0, Math.floor(bounds.top / tiles.size));
  const bottom = Math.min(tiles.rows - 1, Math.floor(bounds.bottom / tiles.size));
  const runs: [number, number][] = [];
  for (let row = top; row <= bottom && left <= right; row++) {
    const start = tileStart[row * tiles.columns + left] ?? 0;
    const end = tileStart[row * tiles.columns + right + 1] ?? 0;
    const last = runs.at(-1);
    if (last?.[1] === start) last[1] = end;
    else if (end > start) runs.push([start, end]);
  }
  return runs;
}
