import { loadScenario, scaleScenario } from "enfilade";
import { describe, expect, test } from "vitest";
import { tricks } from "../../bench/tricks.mjs";
import { dummy, start, tank, versus } from "../support/battles.js";

const tactical = (at, rest) => tank(at, { behavior: "tactical", ...rest });

describe.each([undefined, "city"])("on a map generated as %s, tactical beats", (generate) => {
  test.each([["advance"], ...Object.entries(tricks)])("%s", async (_, policy) => {
    const army = (x, behavior) => [{ count: 40, area: [x, 20, 40, 100], heading: x > 10 ? 180 : 0, behavior }];
    const scenario = versus(army(10, "tactical"), army(130, policy ? "policy" : "advance"), {
      tickRate: 20,
      map: { generate, size: [180, 140] },
    });
    let wins = 0;
    for (const seed of [1, 2, 3]) {
      const battle = await start({ ...scenario, seed }, { policies: policy ? { blue: policy } : {} });
      battle.run();
      wins += battle.outcome.winner === "red";
    }
    expect(wins).toBeGreaterThanOrEqual(policy ? 2 : 3);
  });
});

describe("a tactical tank", () => {
  test("with the longer reach stays out of the enemy's", async () => {
    const types = { long: { sight: { range: 40 }, attackRange: 40 }, short: { attackRange: 15, speed: 5 } };
    const blue = [tank([260, 200], { type: "short", heading: 180, behavior: "advance" })];
    const battle = await start(versus([tactical([200, 200], { type: "long" })], blue, { types }));
    battle.run();
    expect([battle.outcome.winner, battle.tanks.health[0]]).toEqual(["red", 300]);
  });

  test("keeps its front armour to the enemy", async () => {
    const types = { plated: { armor: { front: 1 } }, gunner: { aim: "lead" } };
    const battle = await start(
      versus([tactical([200, 200], { type: "plated" })], [tank([240, 200], { type: "gunner", heading: 180 })], {
        types,
      }),
    );
    battle.run();
    expect([battle.teams[1].hits > 3, battle.tanks.health[0]]).toEqual([true, 300]);
  });

  test("shoots the weakest in view before the nearest", async () => {
    const blue = [dummy([220, 200]), tank([224, 203], { type: "weak" })];
    const battle = await start(versus([tactical([200, 200])], blue, { types: { weak: { weapons: [], health: 50 } } }));
    battle.step(420);
    expect([battle.tanks.health[1] > 250, battle.tanks.health[2]]).toEqual([true, 0]);
  });

  test("holds its fire while a friend is in the way, where that would hurt", async () => {
    const red = [tactical([200, 200], { type: "turret" }), dummy([210, 200])];
    const battle = await start(
      versus(red, [dummy([220, 200])], { types: { turret: { speed: 0 } }, rules: { friendlyFire: true } }),
    );
    battle.step(300);
    expect(battle.teams[0].shots).toBe(0);
  });
});

test("a tank that cannot hit from where it has halted closes in", async () => {
  const types = { gun: { weapons: ["wild"] }, dummy: { weapons: [], health: 10, radius: 0.02 } };
  const weapons = { wild: { base: "shell", spread: 60 } };
  const battle = await start(
    versus([tank([200, 200], { type: "gun", behavior: "advance" })], [dummy([229, 200])], { types, weapons }),
  );
  battle.step(800);
  expect(battle.tanks.x[0]).toBe(200);
  battle.step(400);
  expect(battle.tanks.x[0]).toBeGreaterThan(220);
});

test("in the scenario flank the smaller army wins, and loses if it all comes from the front", async () => {
  const scenario = scaleScenario(await loadScenario("flank"), 400);
  const [red, blue] = scenario.teams;
  const [x, y, width, height] = red.groups[0].area;
  const frontal = {
    ...red,
    groups: red.groups.map((group) => ({ ...group, area: [x - 4 * width, y, 5 * width, height], heading: 0 })),
  };
  const winners = [];
  for (const attackers of [red, frontal]) {
    const battle = await start({ ...scenario, tickRate: 20, teams: [attackers, blue] });
    expect(battle.teams[0].alive).toBeLessThan(0.7 * battle.teams[1].alive);
    battle.run();
    winners.push(battle.outcome.winner);
  }
  expect(winners).toEqual(["red", "blue"]);
});
