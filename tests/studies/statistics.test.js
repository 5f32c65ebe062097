import { expect, test } from "vitest";
import { compare, estimateIqm } from "../../src/studies/statistics.ts";
import { seededRandom } from "../support/random.js";

test.each([
  [[1, 0, 1], 2 / 3],
  [[0, 10, 11, 100], 10.5],
  [[7, 0, 1, 2, 3, 4, 100], 3.4],
  [[1, 2, 3, 4, 5, 6, 70, 80], 4.5],
])("the interquartile mean of %j leaves out a quarter at each end, rounded down", (samples, expected) => {
  expect(estimateIqm(samples).mean).toBeCloseTo(expected, 12);
});

test("seeds that disagree give a wide interval, and one seed gives none", () => {
  expect(estimateIqm([1, 0, 1])).toMatchObject({ seeds: 3, low: 0, high: 1 });
  expect(estimateIqm([1]).low).toBeNaN();
});

test("the interval holds the true figure about 19 times in 20", () => {
  const random = seededRandom(1);
  const isHeld = () => {
    const { low, high } = estimateIqm(Array.from({ length: 12 }, random), 300);
    return low <= 0.5 && high >= 0.5;
  };
  const held = Array.from({ length: 200 }, isHeld).filter(Boolean).length;
  expect(held).toBeGreaterThan(176);
  expect(held).toBeLessThan(198);
});

test("a verdict needs enough seeds, however far apart the cells are", () => {
  const between = (seeds, comparisons) => compare(Array(seeds).fill(0), Array(seeds).fill(1), comparisons);
  expect(between(3, 1)).toMatchObject({ verdict: "too few seeds", improvement: 0, change: { mean: -1, high: -1 } });
  expect(compare([1, 2, 3, 4, 5], [11, 12, 13, 14, 15], 1).verdict).toBe("lower");
  expect(compare([1, 2, 3, 4, 5], [11, 12, 13, 14, 15], 20).verdict).toBe("too few seeds");
  expect(between(5, 1).verdict).toBe("lower");
  expect(compare([1, 5, 3, 4, 2], [2, 1, 6, 3, 4], 1)).toMatchObject({ verdict: "within noise", improvement: 0.48 });
});
