// A set of tank ids that gives them back in rising order. It has a bit for each id, and above those a bit for each word
// that is not empty, so the ids of the long dead cost next to nothing.
import { IdSet } from "../generated/layout";

export function makeRoomForIds(set: IdSet, ids: i32): void {
  set.resize((ids >> 5) + 1);
  set.words.resize((ids >> 10) + 1);
}

export function addId(set: IdSet, id: i32): void {
  set.bits[id >> 5] |= 1 << (id & 31);
  set.words.at[id >> 10] |= 1 << ((id >> 5) & 31);
}

/** From any thread. */
export function addIdAtomically(set: IdSet, id: i32): void {
  if (atomic.or<u32>(set.bits.address(id >> 5), 1 << (id & 31)) !== 0) return;
  atomic.or<u32>(set.words.at.address(id >> 10), 1 << ((id >> 5) & 31));
}

/** Takes out the lowest id, which is known to be at least `from`; or gives -1. */
export function takeLowestId(set: IdSet, from: i32): i32 {
  const words = set.words.at;
  for (let group = from >> 10; group < set.words.count; group++) {
    if (words[group] === 0) continue;
    const word = 32 * group + <i32>ctz(words[group]);
    const bits = set.bits[word];
    set.bits[word] = bits & (bits - 1);
    words[group] &= words[group] - <u32>((bits & (bits - 1)) === 0);
    return 32 * word + <i32>ctz(bits);
  }
  return -1;
}
