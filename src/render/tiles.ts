import { type Bounds, type Frame, type Sprites, tilesUnder } from "../engine/frame-types.js";
import { overlap } from "./detail.js";
import type { Picture } from "./picture.js";

/** From the first sprite up to, but not including, the last. */
export type Run = readonly [start: number, end: number];

/** The sprites in a box of tiles, but for those in `hole`: a run or two for each row, joined where they meet. */
function runsOf({ columns }: Frame["tiles"], { tileStart }: Sprites, box: Bounds, hole?: Bounds): Run[] {
  const runs: [number, number][] = [];
  const add = (row: number, left: number, right: number) => {
    if (left >= right) return;
    const [start = 0, end = 0] = [tileStart[row * columns + left], tileStart[row * columns + right]];
    const last = runs.at(-1);
    if (last?.[1] === start) last[1] = end;
    else if (end > start) runs.push([start, end]);
  };
  for (let row = box.top; row < box.bottom; row++) {
    if (hole && row >= hole.top && row < hole.bottom) {
      add(row, box.left, Math.min(box.right, hole.left));
      add(row, Math.max(box.left, hole.right), box.right);
    } else add(row, box.left, box.right);
  }
  return runs;
}

/** The frame's missiles in the tiles that `bounds` touches. */
export function missilesWithin({ frame }: Picture, bounds: Bounds): Run[] {
  return runsOf(frame.tiles, frame.missiles, tilesUnder(bounds, frame.tiles));
}

/** The tanks in the tiles that `bounds` touches: the frame's where it has them, and then the survey's. */
export function tanksWithin({ frame, survey }: Picture, bounds: Bounds): [fresh: Run[], surveyed: Run[]] {
  const box = tilesUnder(bounds, frame.tiles);
  return [
    runsOf(frame.tiles, frame.tanks, overlap(box, frame.packed)),
    survey ? runsOf(survey.tiles, survey.tanks, box, frame.packed) : [],
  ];
}
