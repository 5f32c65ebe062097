import { draw, mix } from "../../scenario/random.js";

/** Below every `Purpose` of the kernel's. */
const PURPOSE = -1;

/** A hash and not a stream, so that no draw disturbs another and nothing needs saving. */
export function randomFor(seed: number, squad: number, tick: number, ids: Int32Array) {
  const moment = draw(draw(draw(mix(seed), PURPOSE), squad), tick);
  return (row: number, index = 0): number => {
    const id = ids[row];
    if (id === undefined)
      throw new RangeError(`random(i) needs a unit's index, from 0 to ${ids.length - 1}, not ${row}`);
    return draw(draw(moment, id), index) / 2 ** 32;
  };
}
