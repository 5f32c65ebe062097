import { expect, test } from "vitest";
import {
  alignment,
  crossings,
  interceptTime,
  lanchesterSurvivors,
  leadTime,
  pursuitTime,
  westernWins,
} from "../../bench/theory.mjs";
import { mean } from "../support/battles.js";

test.each(crossings)("pure pursuit and perfect lead take the textbook times for %o", async (crossing) => {
  expect((await interceptTime("pursuit", crossing)) / pursuitTime(crossing)).toBeCloseTo(1, 2);
  expect((await interceptTime("lead", crossing)) / leadTime(crossing)).toBeCloseTo(1, 2);
});

test.each(crossings)("proportional navigation lies between the two for %o", async (crossing) => {
  const seconds = await interceptTime("proportional", crossing);
  expect(seconds).toBeGreaterThan(leadTime(crossing));
  expect(seconds).toBeLessThan(pursuitTime(crossing));
});

test("steady aimed fire follows Lanchester's square law", async () => {
  const runs = await Promise.all([1, 2, 3].map((seed) => lanchesterSurvivors(seed)));
  expect(Math.abs(mean(runs.map((run) => run.survivors)) - 800)).toBeLessThan(25);
});

test("a flock lines up with little noise, and not with much", async () => {
  expect(await alignment(0.02, 1)).toBeGreaterThan(0.95);
  expect(await alignment(1, 1)).toBeLessThan(0.15);
});

test.each([true, false])(
  "equal armies win equally often, with the western one listed first: %s",
  async (isWestFirst) => {
    // Three standard errors.
    expect(Math.abs((await westernWins(400, isWestFirst)) - 0.5)).toBeLessThan(0.075);
  },
);
