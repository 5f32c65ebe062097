import { describe, expect, test } from "vitest";
import { builtInScenarios, loadScenario, resolveScenario, scaleScenario } from "../../src/scenario/index.js";

const countsOf = (scenario) => scenario.teams.flatMap(({ groups = [] }) => groups.map((group) => group.count));
const tanksOf = (setup) => setup.groups.reduce((sum, group) => sum + group.count, 0);

test("four times the tanks get twice the ground each way", () => {
  const scenario = (k) => ({
    map: { size: [100 * k, 50 * k] },
    teams: [
      {
        flag: [10 * k, 20 * k],
        buildings: [{ type: "base", at: [30 * k, 30 * k] }],
        groups: [
          { count: 10 * k * k, area: [k, 2 * k, 30 * k, 40 * k], behavior: "goal", goal: [90 * k, 5 * k] },
          { count: 5 * k * k, behavior: "patrol", waypoints: [[7 * k, 8 * k]] },
        ],
      },
    ],
  });
  const original = scenario(1);
  expect(scaleScenario(original, 60)).toEqual(scenario(2));
  expect(original).toEqual(scenario(1));
});

test("places are rounded down to hundredths", () => {
  const scenario = {
    map: { size: [100, 100] },
    teams: [{ flag: [10, 100], groups: [{ count: 7, area: [10, 0, 50, 100] }] }],
  };
  expect(scaleScenario(scenario, 14)).toEqual({
    map: { size: [142, 142] },
    teams: [{ flag: [14.14, 141.42], groups: [{ count: 14, area: [14.14, 0, 70.71, 141.42] }] }],
  });
});

test("on the largest map the ground between armies gives way, so that they keep their density and their order", () => {
  const groups = [100, 800].map((x) => ({ count: 100, area: [x, 400, 100, 100] }));
  const scaled = scaleScenario({ map: { size: [1000, 1000] }, teams: [{ flag: [500, 450], groups }] }, 80_000);
  expect(scaled.map.size).toEqual([8192, 8192]);
  const [{ flag, groups: armies }] = scaled.teams;
  expect(armies.map(({ area }) => area.slice(2))).toEqual([
    [2000, 2000],
    [2000, 2000],
  ]);
  expect(flag).toEqual([4096, armies[0].area[1] + 1000]);
});

test("a drawn map keeps its size and places", () => {
  const scenario = { map: { rows: ["...."] }, teams: [{ groups: [{ count: 1, area: [0, 0, 8, 2] }] }] };
  expect(scaleScenario(scenario, 4)).toEqual({ ...scenario, teams: [{ groups: [{ count: 4, area: [0, 0, 8, 2] }] }] });
});

test("small groups survive, empty ones stay empty, and placed tanks count toward the total", () => {
  const scenario = { teams: [{ groups: [{ count: 1000 }, { count: 1 }, { count: 0 }, { at: [[1, 1]] }] }] };
  expect(countsOf(scaleScenario(scenario, 11))).toEqual([9, 1, 0, undefined]);
});

test("scaling that makes no sense is refused", async () => {
  const [skirmish, clash] = await Promise.all([loadScenario("skirmish"), loadScenario("clash")]);
  expect(() => scaleScenario(skirmish, 100)).toThrow('only groups with a "count"');
  expect(() => scaleScenario(clash, 4_000_001)).toThrow("from 1 to 4,000,000");
  const mixed = { teams: [{ groups: [{ count: 5 }, { at: Array(3).fill([1, 1]) }] }] };
  expect(() => scaleScenario(mixed, 2)).toThrow('3 stand "at" fixed points');
});

describe("built-in scenarios", () => {
  test("there are eleven, each with one line of description", () => {
    const names = [
      "cat-and-mouse",
      "clash",
      "flank",
      "flocks",
      "island-war",
      "melee",
      "missile-storm",
      "siege",
      "skirmish",
      "trained-army",
      "war",
    ];
    expect(Object.keys(builtInScenarios).sort()).toEqual(names);
    for (const description of Object.values(builtInScenarios)) expect(description).toMatch(/^.{10,100}$/);
  });

  test.each(Object.keys(builtInScenarios).filter((name) => name !== "skirmish"))("%s scales exactly", async (name) => {
    const scenario = await loadScenario(name);
    for (const tanks of [1, 7, 333, 100_001, 4_000_000]) {
      expect(tanksOf(await resolveScenario(scaleScenario(scenario, tanks)))).toBe(tanks);
    }
  });
});
