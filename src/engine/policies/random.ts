const GOLDEN = 0x9e3779b9;

function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return second ^ (second >>> 16);
}

const fold = (hash: number, value: number) => mix((hash + Math.imul(value + 1, GOLDEN)) | 0);

/** A hash and not a stream, so that no draw disturbs another and nothing needs saving. */
export function randomFor(seed: number, squad: number, tick: number, ids: Int32Array) {
  const moment = fold(fold(mix(seed), squad), tick);
  return (row: number, draw = 0): number => {
    const id = ids[row];
    if (id === undefined)
      throw new RangeError(`random(i) needs a unit's index, from 0 to ${ids.length - 1}, not ${row}`);
    return (fold(fold(moment, id), draw) >>> 0) / 2 ** 32;
  };
}
