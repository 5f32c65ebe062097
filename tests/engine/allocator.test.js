import { expect, test } from "vitest";
import { ALIGNMENT, Allocator } from "../../src/engine/memory/allocator.js";
import { seededRandom } from "../support/random.js";

const START = 4096;

test("a gap is used again by the first block that fits it, and split", () => {
  const allocator = new Allocator(START);
  const [, middle] = [1, 200, 1].map((bytes) => allocator.take(bytes));
  allocator.giveBack(middle);
  expect(allocator.take(300).address).toBe(START + 6 * ALIGNMENT);
  expect([allocator.take(65), allocator.take(128)].map(({ address }) => address - middle.address)).toEqual([0, 128]);
});

test("blocks are aligned and never overlap, and all room comes back in any order", () => {
  const random = seededRandom(1);
  const allocator = new Allocator(START);
  const held = [];
  const giveOneBack = () => allocator.giveBack(held.splice(Math.floor(random() * held.length), 1)[0]);
  for (let turn = 0; turn < 3000; turn++) {
    if (held.length > 0 && random() < 0.45) giveOneBack();
    else {
      const bytes = 1 + Math.floor(random() ** 3 * 5000);
      const { address, size } = allocator.take(bytes);
      const overlaps = held.some((other) => other.address < address + size && address < other.address + other.size);
      expect([address % ALIGNMENT, size >= bytes, address + size <= allocator.top, overlaps]).toEqual([
        0,
        true,
        true,
        false,
      ]);
      held.push({ address, size });
    }
  }
  while (held.length > 0) giveOneBack();
  expect(allocator.top).toBe(START);
});
