import { expect, test } from "vitest";
import { workbench } from "../support/sweeps.js";

const { write, rowsOf, enfilade } = workbench();

test("memory stays flat over 10,000 runs", () => {
  write("memory.js", "export default { megabytes: () => process.memoryUsage.rss() / 2 ** 20 };");
  expect(enfilade("sweep brawl.json --seeds 10000 --ticks 1 --metrics memory.js --jobs 2 --out many").status).toBe(0);
  const megabytes = rowsOf("many/runs.csv").map((row) => +row.megabytes);
  expect(megabytes).toHaveLength(10_000);
  // Heaps take a few thousand runs to reach their working size.
  expect(Math.max(...megabytes.slice(8000)) - Math.max(...megabytes.slice(0, 4000))).toBeLessThan(50);
});
