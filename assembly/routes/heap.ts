// A binary min-heap of numbered items whose keys can be lowered. `place` is an item's position plus one, or 0.
import { Heap } from "../generated/layout";

function put(heap: Heap, position: i32, item: i32, key: f64): void {
  heap.key[position] = key;
  heap.item[position] = item;
  heap.place[item] = position + 1;
}

/** Adds an item, or lowers the key of one that is there. */
export function offer(heap: Heap, item: i32, key: f64): void {
  let position = heap.place[item] - 1;
  if (position < 0) position = heap.count++;
  while (position > 0) {
    const parent = (position - 1) >> 1;
    if (heap.key[parent] <= key) break;
    put(heap, position, heap.item[parent], heap.key[parent]);
    position = parent;
  }
  put(heap, position, item, key);
}

export function takeLeast(heap: Heap): i32 {
  const least = heap.item[0];
  const count = --heap.count;
  const key = heap.key[count];
  const item = heap.item[count];
  let position = 0;
  for (let child = 1; child < count; child = 2 * position + 1) {
    // The entry at `count` is the one being placed, so choosing it ends the descent.
    child += <i32>(heap.key[child + 1] < heap.key[child]);
    if (heap.key[child] >= key) break;
    put(heap, position, heap.item[child], heap.key[child]);
    position = child;
  }
  put(heap, position, item, key);
  heap.place[least] = 0;
  return least;
}

export function empty(heap: Heap): void {
  while (heap.count > 0) heap.place[heap.item[--heap.count]] = 0;
}
