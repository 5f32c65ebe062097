// The built-in scenarios at the ends of their range of sizes.
import { builtInScenarios, EventKind, loadScenario, scaleScenario } from "enfilade";
import { expect, test } from "vitest";
import { start } from "../support/battles.js";

const startScaled = async (name, tanks, options) => start(scaleScenario(await loadScenario(name), tanks), options);

test.each(Object.keys(builtInScenarios).filter((name) => name !== "skirmish"))(
  "%s starts at four million",
  async (name) => {
    const battle = await startScaled(name, 4_000_000);
    expect(battle.teams.reduce((sum, { alive }) => sum + alive, 0)).toBe(4_000_000);
  },
);

test.each([2000, 20_000, 1_000_000, 4_000_000])("in war at %i, every team's tanks fire at once", async (tanks) => {
  const battle = await startScaled("war", tanks);
  battle.step(3);
  // Each has fewer than ten buildings.
  for (const { shots } of battle.teams) expect(shots).toBeGreaterThan(10);
  expect(battle.separatedTeams()).toEqual([]);
});

test("war uses every kind of weapon, and is fought to its end", async () => {
  const battle = await startScaled("war", 2000, { threads: 1, events: true });
  battle.run();
  expect(battle.outcome.reason).toBe("elimination");
  const { kind, weapon } = battle.events;
  const telling = [EventKind.hit, EventKind.blast, EventKind.intercept];
  const used = new Set(weapon.filter((_, row) => telling.includes(kind[row])));
  expect([...used].map((index) => battle.weapons[index]).sort()).toEqual([
    "barrage",
    "cannon",
    "cruise",
    "interceptor",
    "nuke",
    "rocket",
    "shell",
  ]);
});
