import { TankState } from "enfilade";
import { describe, expect, test } from "vitest";
import { DEGREE, dummy, rows, start, stepUntil, tank, versus, wrap } from "../support/battles.js";

const untilHit = (battle, id) => stepUntil(battle, () => battle.tanks.health[id] < 300);
const long = { sight: { range: 50 }, attackRange: 50 };

describe("a tank that is hit", () => {
  const ambush = (types) =>
    versus(
      [tank([30, 80], { behavior: "advance" })],
      [{ count: 4, area: [70, 74, 6, 12], heading: 0, behavior: "hold" }],
      { types },
    );

  test("from behind takes the shooter as its target at once", async () => {
    const battle = await start(versus([tank([50, 50])], [tank([75, 50])]));
    untilHit(battle, 1);
    expect([battle.tanks.sees[1], battle.tanks.target[1]]).toEqual([-1, 0]);
  });

  test("lets four beat the one that shoots them in the back, unless they do not return fire", async () => {
    const [awake, asleep] = [await start(ambush()), await start(ambush({ default: { returnsFire: false } }))];
    for (const battle of [awake, asleep]) battle.run();
    expect(awake.outcome.winner).toBe("blue");
    expect([asleep.outcome.winner, asleep.teams[1].shots]).toEqual(["red", 0]);
  });

  test.each([
    ["a building", { groups: [tank([30, 100])], buildings: [{ type: "base", at: [80, 100] }] }],
    ["an unarmed tank", [tank([30, 100]), dummy([80, 100])]],
  ])("leaves %s for the shooter", async (_, blue) => {
    const battle = await start(versus([tank([55, 100])], blue));
    untilHit(battle, 0);
    stepUntil(battle, () => battle.tanks.health[1] < 300, 120);
  });

  test("keeps to the armed tank that it attacks", async () => {
    const battle = await start(versus([tank([55, 100])], [tank([40, 100]), tank([80, 100], { behavior: "manual" })]));
    battle.step(300);
    expect([battle.tanks.health[0] < 300, battle.tanks.target[0]]).toEqual([true, 2]);
  });

  test("answers the shooter that it can reach, of two that hit it together", async () => {
    const types = { far: { ...long, weapons: ["quick"] } };
    const weapons = { quick: { base: "shell", speed: 1e5 }, shell: { speed: 1e5 } };
    const battle = await start(
      versus([tank([100, 100])], [tank([55, 100], { type: "far" }), tank([80, 100])], { types, weapons }),
    );
    battle.step();
    expect([battle.tanks.health[0], battle.tanks.target[0]]).toEqual([280, 2]);
  });

  test("from out of range turns to the shot if it stands still, and drives on if it does not", async () => {
    const red = [tank([100, 100]), tank([100, 300], { behavior: "goal", goal: [390, 300], type: "slow" })];
    const blue = [tank([70, 70], { type: "long", heading: 45 }), tank([65, 300], { type: "long" })];
    const battle = await start(versus(red, blue, { types: { long, slow: { speed: 1 } } }));
    battle.step(240);
    expect([...battle.tanks.health.slice(0, 2)].every((health) => health < 300)).toBe(true);
    expect(wrap(battle.tanks.heading[0] + 135 * DEGREE)).toBeCloseTo(0, 2);
    expect([battle.tanks.heading[1], battle.tanks.target[0]]).toEqual([0, -1]);
  });

  test("does not take a shooter that has gone behind a wall", async () => {
    const map = { rows: rows(60, 60, [30, 27, 1, 10]) };
    const shooter = tank([50, 50], { behavior: "manual", type: "quick" });
    const battle = await start(
      versus([tank([72, 50])], [shooter], {
        map,
        types: { quick: { turnRate: 1e4, speed: 20 } },
        weapons: { shell: { speed: 20, fuel: 2 } },
      }),
    );
    battle.command({ type: "fire", tank: 1, weapon: "shell" });
    battle.step();
    battle.command({ type: "order", tanks: [1], behavior: "goal", goal: [50, 64], fireOnTheMove: true });
    untilHit(battle, 0);
    expect(battle.tanks.target[0]).toBe(-1);
  });

  test("does nothing by itself when it is manual, or when a friend hit it", async () => {
    const red = [tank([50, 50], { behavior: "manual" }), tank([60, 50])];
    const blue = [tank([30, 50])];
    const battle = await start(versus(red, blue, { rules: { friendlyFire: true } }));
    battle.command({ type: "fire", tank: 0, weapon: "shell" });
    battle.step(100);
    expect([...battle.tanks.health]).toEqual([280, 290, 300]);
    expect([...battle.tanks.target.slice(0, 2), ...battle.tanks.heading.slice(0, 2)]).toEqual([-1, -1, 0, 0]);
  });
});

describe("fireOnTheMove in an order", () => {
  const duel = (types) => versus([tank([100, 100])], [tank([120, 100], { heading: 180 })], { types });
  const retreat = { type: "order", tanks: [0], behavior: "goal", goal: [20, 100] };

  test("gets a tank out of a fight, firing as it goes", async () => {
    const battle = await start(duel());
    battle.step(100);
    battle.command({ ...retreat, fireOnTheMove: true });
    const { shots } = battle.teams[0];
    stepUntil(battle, () => battle.tanks.state[0] === TankState.arrived, 1200);
    expect([battle.teams[0].shots > shots, battle.inspectTank(0).fireOnTheMove]).toEqual([true, true]);
  });

  test("overrides the type's either way, and ends with the order", async () => {
    const battle = await start(duel({ default: { fireOnTheMove: true } }));
    battle.command({ ...retreat, fireOnTheMove: false });
    battle.step(200);
    expect(battle.tanks.x[0]).toBe(100);
    battle.command(retreat);
    battle.step(200);
    expect(battle.tanks.x[0]).toBeLessThan(95);
  });
});
