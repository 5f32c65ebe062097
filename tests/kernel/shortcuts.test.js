// The checked build redoes every shortcut by brute force, and traps on a difference; see assembly/core/validation.ts.
// SKIRMISHES=2000 fights more.
import { expect, onTestFinished, test } from "vitest";
import { createBattle, InputError } from "../../build/checked/index.js";
import { dummy, rows, seededRandom, tank, versus } from "../support/battles.js";
import { clutter } from "../support/random-maps.js";
import { randomSkirmish } from "../support/random-skirmishes.js";

const SKIRMISHES = Number(process.env.SKIRMISHES ?? 40);

const refuse = (error) => {
  if (!(error instanceof InputError)) throw error;
};

/** Gives the number of tanks that see an enemy at the end, or 0 if the scenario is refused. */
async function fight(seed) {
  const { scenario, policies, reinforcements } = randomSkirmish(seed);
  const battle = await createBattle(scenario, { threads: seed % 10 === 0 ? 2 : 1, policies }).catch(refuse);
  if (!battle) return 0;
  try {
    for (let round = 0; round < 3; round++) {
      battle.step(30);
      expect(battle.swarms).toHaveLength(2);
      battle.command(reinforcements());
    }
    return battle.tanks.sees.filter((id) => id >= 0).length;
  } catch (cause) {
    throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
  } finally {
    battle.dispose();
  }
}

test("every shortcut gives the answer of brute force", { timeout: 120_000 + 1000 * SKIRMISHES }, async () => {
  let lively = 0;
  for (let seed = 1; seed <= SKIRMISHES; seed++) lively += (await fight(seed)) > 5;
  expect(lively).toBeGreaterThan(SKIRMISHES / 2);
});

test("a tank that stands still sees an enemy as soon as the building between them falls", async () => {
  const blue = { groups: [dummy([33, 21])], buildings: [{ type: "base", at: [22, 21], health: 1 }] };
  const battle = await createBattle(versus([tank([9, 21])], blue, { map: { rows: rows(30, 20) } }));
  onTestFinished(() => battle.dispose());
  battle.step(2);
  expect(battle.tanks.sees[0]).toBe(-1);
  battle.step(60);
  expect(battle.tanks.sees[0]).toBe(1);
});

test("on a lattice, the lower id comes first of those that are equally far, however tanks are stored", async () => {
  const lattice = (left) => Array.from({ length: 25 }, (_, id) => [left - 4 * (id % 5), 30 - 4 * Math.floor(id / 5)]);
  const types = { default: { weapons: [], sight: { angle: 360 } } };
  const scenario = versus([{ at: lattice(30), behavior: "policy" }], [{ at: lattice(32), behavior: "manual" }], {
    types,
  });
  const told = [];
  const red = { observe: { enemies: 4, friends: 4 }, decide: ({ obs }) => void told.push([...obs.friends.id]) };
  const battle = await createBattle(scenario, { policies: { red } });
  onTestFinished(() => battle.dispose());
  battle.step(3);
  expect(told.at(-1).slice(4 * 12, 4 * 13)).toEqual([7, 11, 13, 17]);
});

const mixed = (behaviors, rest) => ({
  teams: behaviors.map((behavior) => ({ groups: [{ count: 120, area: [0, 0, 160, 120], behavior }] })),
  ...rest,
});

test.each([10, 60])(
  "a quarry stays the nearest enemy through deaths, sorts and orders, at %i ticks a second",
  async (tickRate) => {
    const types = { default: { health: 40, fireOnTheMove: true } };
    const map = { generate: "scatter", size: [160, 120] };
    const battle = await createBattle(mixed(["chase", "evade", "chase"], { tickRate, types, map }));
    onTestFinished(() => battle.dispose());
    const order = (behavior) => {
      const tanks = [...battle.tanks.health.keys()].filter((id) => battle.tanks.health[id] > 0);
      battle.command({ type: "order", tanks, behavior });
    };
    battle.step(40);
    // Nobody has a quarry for a while, and tanks drive on.
    order("wander");
    battle.step(30);
    order("chase");
    battle.step(90);
    const living = battle.teams.reduce((sum, { alive }) => sum + alive, 0);
    expect(living).toBeGreaterThan(10);
    expect(living).toBeLessThan(360);
  },
);

test("a battle in the open goes as it does with a pond that nobody comes near, with tanks on the border too", async () => {
  const onBorder = [
    [0, 10],
    [10, 0],
    [0, 0],
  ];
  const fights = [];
  for (const corner of [".", "~"]) {
    const map = { rows: [...Array(149).fill(".".repeat(150)), corner.padStart(150, ".")] };
    const battle = await createBattle(mixed(["wander", "evade"], { map, types: { default: { fireOnTheMove: true } } }));
    onTestFinished(() => battle.dispose());
    const seen = [];
    for (let tick = 0; tick < 90; tick++) {
      if (tick % 30 === 10)
        battle.command({
          type: "spawn",
          team: battle.teams[0].name,
          group: { at: onBorder, heading: 45, behavior: "hold" },
        });
      battle.step();
      seen.push([...battle.tanks.sees]);
    }
    fights.push({ seen, x: [...battle.tanks.x], health: [...battle.tanks.health] });
  }
  expect(fights[0]).toEqual(fights[1]);
  expect(new Set(fights[0].health).size).toBeGreaterThan(1);
});

test("a policy is told of just the enemy that its tank sees, on the border of an open map too", async () => {
  const types = { default: { weapons: [], sight: { angle: 360 } } };
  const at = [
    [0, 10],
    [5, 20],
  ];
  const scenario = versus([{ at, behavior: "policy" }], [{ at: [[15, 15]], behavior: "manual" }], { types });
  const told = [];
  const red = { observe: { enemies: 1 }, every: 1, decide: ({ obs }) => void told.push([...obs.enemies.id]) };
  const battle = await createBattle(scenario, { policies: { red } });
  onTestFinished(() => battle.dispose());
  for (let tick = 0; tick < 2; tick++) {
    battle.step();
    expect(told.at(-1)).toEqual([...battle.tanks.sees.slice(0, 2)]);
  }
  expect(told).toEqual([
    [-1, 2],
    [2, 2],
  ]);
});

test.each([360, 240, 90])("long sight of %i degrees finds knots of enemies in every direction", async (angle) => {
  const knots = [0, 1, 2].flatMap((row) => [0, 1, 2].map((column) => [10 + 140 * column, 10 + 140 * row, 20, 20]));
  const [middle] = knots.splice(4, 1);
  const army = (areas, count) => areas.map((area) => ({ count, area, behavior: "wander" }));
  const battle = await createBattle(
    versus(army([middle], 60), army(knots, 50), {
      map: { rows: clutter(seededRandom(angle), 160, 160, 0.01), cellSize: 2 },
      types: { default: { weapons: [], sight: { range: 200, angle } } },
    }),
  );
  onTestFinished(() => battle.dispose());
  const seen = new Set();
  for (let tick = 0; tick < 20; tick++) {
    battle.step();
    for (const id of battle.tanks.sees.subarray(0, 60)) if (id >= 0) seen.add(Math.floor((id - 60) / 50));
  }
  expect(seen.size).toBeGreaterThanOrEqual(3);
});
