import { restoreBattle } from "enfilade";
import { describe, expect, test } from "vitest";
import { DEGREE, dummy, mean, start, stepUntil, tank, versus } from "../support/battles.js";

describe("armour", () => {
  async function firstHit({ heading, weapon = "shell", armor = { front: 0.8, side: 0.25, rear: 0.1 }, weapons }) {
    const types = { gun: { weapons: [weapon] }, plated: { weapons: [], returnsFire: false, armor } };
    const blue = [tank([120, 100], { type: "plated", heading })];
    const battle = await start(versus([tank([100, 100], { type: "gun" })], blue, { types, weapons }));
    stepUntil(battle, () => battle.teams[0].hits > 0);
    return 300 - battle.tanks.health[1];
  }

  test.each([
    [180, 2],
    [136, 2],
    [224, 2],
    [134, 7.5],
    [90, 7.5],
    [-46, 7.5],
    [44, 9],
    [0, 9],
  ])("of a tank that faces %d° lets %d of a shell from the west through", async (heading, damage) =>
    expect(await firstHit({ heading })).toBe(damage),
  );

  test("stops seekers too, but not salvos", async () => {
    expect(await firstHit({ heading: 180, weapon: "seeker" })).toBe(2);
    expect(await firstHit({ heading: 180, weapon: "salvo", weapons: { salvo: { damage: 10 } } })).toBe(10);
  });

  test("stops a lethal shell only when it is whole", async () => {
    const weapons = { shell: { damage: "lethal" } };
    expect(await firstHit({ heading: 180, weapons })).toBe(300);
    expect(await firstHit({ heading: 180, weapons, armor: { front: 1 } })).toBe(0);
  });
});

test("spread turns each shot by up to its angle, evenly, by the seed", async () => {
  async function angles(seed) {
    const weapons = { shell: { spread: 10, reload: 0, speed: 1, fuel: 100 } };
    const battle = await start(versus([tank([100, 100])], [dummy([125, 100])], { weapons, seed }));
    battle.step(1000);
    return Array.from(battle.missiles.vx, (vx, row) => Math.atan2(battle.missiles.vy[row], vx) / DEGREE);
  }
  const strays = await angles(1);
  expect(Math.max(...strays)).toBeCloseTo(10, 0);
  expect(Math.max(...strays.map(Math.abs))).toBeLessThan(10.001);
  expect(Math.abs(mean(strays))).toBeLessThan(0.6);
  expect(mean(strays.map(Math.abs))).toBeCloseTo(5, 0);
  expect(await angles(2)).not.toEqual(strays);
});

describe("ammunition", () => {
  test("runs out, also across a snapshot, and then the tank is unarmed and goes on its way", async () => {
    const red = [tank([100, 100], { behavior: "goal", goal: [100, 200] })];
    const battle = await start(versus(red, [dummy([120, 100])], { weapons: { shell: { ammo: 3 } } }));
    battle.step(70);
    expect(battle.inspectTank(0).ammo).toEqual([1]);
    const restored = await restoreBattle(battle.snapshot());
    restored.step(400);
    expect([restored.teams[0].shots, restored.tanks.target[0], restored.tanks.y[0] > 110]).toEqual([3, -1, true]);
    restored.dispose();
  });

  test("is each weapon's own, and a tank closes in to the reach of what it has left", async () => {
    const weapons = { shell: { ammo: 2 }, flame: { base: "shell", fuel: 0.1, ammo: "unlimited" }, salvo: { ammo: 0 } };
    const types = { mixed: { weapons: ["shell", "flame", "salvo"] } };
    const battle = await start(
      versus([tank([100, 100], { type: "mixed", behavior: "advance" })], [dummy([125, 100])], { weapons, types }),
    );
    battle.run(3000);
    expect([battle.outcome?.winner, battle.inspectTank(0).ammo]).toEqual(["red", [0, Infinity, 0]]);
  });

  test("that is used up makes a tank no reason to ignore another's fire", async () => {
    const types = { dry: { weapons: ["empty"] } };
    const blue = [tank([80, 100]), tank([120, 100], { type: "dry" })];
    const battle = await start(
      versus([tank([100, 100])], blue, { types, weapons: { empty: { base: "shell", ammo: 0 } } }),
    );
    battle.step(60);
    expect(battle.tanks.target[0]).toBe(1);
  });
});
