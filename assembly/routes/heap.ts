// A binary min-heap of numbered items whose keys can be lowered. `place` is an item's position plus one, or 0.
import { Column } from "../core/table";
import { Heap } from "../generated/layout";

/** Adds an item, or lowers the key of one that is there. */
export function offer(heap: Heap, item: i32, key: f64): void {
  const keys = heap.key;
  const items = heap.item;
  const places = heap.place;
  let position = places[item] - 1;
  if (position < 0) position = heap.count++;
  while (position > 0) {
    const parent = (position - 1) >> 1;
    if (keys[parent] <= key) break;
    inline.always(put(keys, items, places, position, items[parent], keys[parent]));
    position = parent;
  }
  inline.always(put(keys, items, places, position, item, key));
}

export function takeLeast(heap: Heap): i32 {
  const keys = heap.key;
  const items = heap.item;
  const places = heap.place;
  const least = items[0];
  const count = --heap.count;
  const key = keys[count];
  const item = items[count];
  let position = 0;
  for (let child = 1; child < count; child = 2 * position + 1) {
    // The entry at `count` is the one being placed, so choosing it ends the descent.
    child += <i32>(keys[child + 1] < keys[child]);
    if (keys[child] >= key) break;
    inline.always(put(keys, items, places, position, items[child], keys[child]));
    position = child;
  }
  inline.always(put(keys, items, places, position, item, key));
  places[least] = 0;
  return least;
}

function put(keys: Column<f64>, items: Column<i32>, places: Column<i32>, position: i32, item: i32, key: f64): void {
  keys[position] = key;
  items[position] = item;
  places[item] = position + 1;
}

export function empty(heap: Heap): void {
  while (heap.count > 0) heap.place[heap.item[--heap.count]] = 0;
}
