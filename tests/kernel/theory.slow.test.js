import { loadPolicy, loadScenario } from "enfilade";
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
import { mean, start } from "../support/battles.js";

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

test.each([
  ["a swarm", 0, false, false],
  ["a mill", 2, false, true],
  ["a parallel group", 14, true, false],
])("Couzin's zones give %s with an alignment of %i", async (_, alignment, isPolarized, isMilling) => {
  const [scenario, policy] = [
    await loadScenario("examples/policies/zones.json"),
    await loadPolicy("examples/policies/zones.ts"),
  ];
  const swarms = [];
  for (let seed = 1; seed <= 6; seed++) {
    const policies = { school: { ...policy, params: { ...policy.params, alignment } } };
    const battle = await start({ ...scenario, seed }, { threads: 1, policies });
    battle.run(1000);
    swarms.push(battle.swarms[0]);
  }
  const isHigh = (measure) => mean(swarms.map((swarm) => swarm[measure])) > 0.5;
  expect([isHigh("polarization"), isHigh("milling")]).toEqual([isPolarized, isMilling]);
});
