import asc from "assemblyscript/asc";
import { beforeAll, expect, test } from "vitest";
import { HEADER_BYTES } from "../../../src/engine/layout/record.js";
import { ThreadScratch } from "../../../src/engine/layout/scratch.js";
import { workspaceOffsets } from "../../../src/engine/layout/workspace.js";
import { Machine } from "../../../src/engine/memory/machine.js";
import { Store } from "../../../src/engine/memory/store.js";
import { seededRandom } from "../../support/random.js";

let [probe, scratch, workspaceColumn] = [];

beforeAll(async () => {
  let wasm;
  const flags = ["tests/kernel/routes/probe.ts", "--target", "checked", "--optimizeLevel", "0"];
  const { error } = await asc.main(flags, { stderr: process.stderr, writeFile: (_, bytes) => (wasm = bytes) });
  if (error) throw error;
  const machine = await Machine.create(1);
  const [workspace] = machine.createWorkspaces(1);
  workspaceColumn = (name) =>
    new Uint16Array(machine.memory.buffer, workspace + workspaceOffsets.get(name) + HEADER_BYTES, 256);
  const { instance } = await WebAssembly.instantiate(wasm, {
    env: { memory: machine.memory },
    host: { workspace, grow() {}, now() {} },
  });
  [probe, scratch] = [instance.exports, new Store(machine).create(ThreadScratch)];
});

test("the heap gives its items by rising key, also after keys are lowered, and can be used again", () => {
  const random = seededRandom(1);
  const { heap } = scratch.routes.search;
  heap.reserve(200);
  for (let round = 0; round < 5; round++) {
    const keys = new Map();
    for (let turn = 0; turn < 1000; turn++) {
      if (keys.size > 0 && random() < 0.35) {
        const item = probe.takeLeast(heap.address);
        expect(keys.get(item)).toBe(Math.min(...keys.values()));
        keys.delete(item);
      } else {
        const item = Math.floor(random() * 200);
        keys.set(item, Math.floor(random() * (keys.get(item) ?? 500)));
        probe.offer(heap.address, item, keys.get(item));
      }
      expect(heap.count).toBe(keys.size);
    }
    probe.empty(heap.address);
  }
});

const NO_WAY = 0xffff;

/** Relaxes every step until none is shorter. A step costs 29, or 41 on a diagonal, which cuts no corner. */
function relaxed(seeds, closed) {
  const distances = Array.from(seeds, (seed, cell) => (closed[cell] ? NO_WAY : seed));
  const isOpen = (x, y) => x >= 0 && x < 16 && y >= 0 && y < 16 && !closed[16 * y + x];
  for (let changed = true; changed; ) {
    changed = false;
    for (let step = 0; step < 256 * 9; step++) {
      const [x, y, dx, dy] = [step & 15, (step >> 4) & 15, ((step >> 8) % 3) - 1, Math.floor(step / 768) - 1];
      if (!isOpen(x, y) || !isOpen(x + dx, y + dy) || !isOpen(x + dx, y) || !isOpen(x, y + dy)) continue;
      const through = distances[16 * (y + dy) + x + dx] + (dx && dy ? 41 : 29);
      if (through >= distances[16 * y + x]) continue;
      distances[16 * y + x] = through;
      changed = true;
    }
  }
  return distances;
}

test("a flood gives the shortest distances in a sector, among any walls", () => {
  const random = seededRandom(2);
  const flood = { closed: workspaceColumn("Flood.closed"), first: workspaceColumn("Flood.first") };
  for (let round = 0; round < 100; round++) {
    flood.closed.set(flood.closed.map(() => (random() < round / 200 ? NO_WAY : 0)));
    flood.first.fill(NO_WAY);
    for (let seed = 0; seed <= round % 3; seed++) flood.first[Math.floor(random() * 256)] = 100 * seed;
    const expected = relaxed(flood.first, flood.closed);
    probe.floodFirst(scratch.address);
    expect([...flood.first]).toEqual(expected);
  }
});
