import { EventKind, restoreBattle } from "enfilade";
import { describe, expect, test } from "vitest";
import { dummy, rows, start, stepUntil, tank, versus, wrap } from "../support/battles.js";

const rocketeer = { rocketeer: { weapons: ["seeker"] } };
const countOf = ({ events }, kind) => events.kind.filter((each) => each === kind).length;

describe("a seeker", () => {
  test("from the built-in gun homes on its tank's target, not on a nearer enemy inside its turning circle", async () => {
    const red = [tank([200, 200], { type: "rocketeer", behavior: "advance" })];
    const battle = await start(versus(red, [dummy([222, 200]), dummy([199, 196])], { types: rocketeer }));
    battle.step(2);
    expect([...battle.missiles.target]).toEqual([1]);
    battle.run(2000);
    expect(battle.outcome?.winner).toBe("red");
  });

  test("on command locks on the nearest enemy in line of sight", async () => {
    const map = { rows: rows(40, 20, [0, 8, 30, 1]) };
    const red = [tank([10, 21], { type: "rocketeer", behavior: "manual" })];
    const battle = await start(
      versus(red, [dummy([10, 13]), dummy([50, 25]), dummy([55, 21])], { map, types: rocketeer }),
    );
    battle.command({ type: "fire", tank: 0, weapon: "seeker" });
    battle.step();
    expect([...battle.missiles.target]).toEqual([2]);
  });

  test("that is fired at a building goes to the building", async () => {
    const blue = { groups: [dummy([99, 104])], buildings: [{ type: "base", at: [124, 100], health: 50 }] };
    const battle = await start(versus([tank([100, 100], { type: "rocketeer" })], blue, { types: rocketeer }));
    stepUntil(battle, () => battle.buildings.health[0] === 0, 120);
  });
});

describe("salvos", () => {
  const crowds = (weapons) =>
    versus(
      [{ count: 30, area: [0, 0, 16, 40], heading: 0, type: "launcher" }],
      [{ count: 40, area: [24, 0, 16, 40], type: "dummy", behavior: "hold" }],
      { types: { launcher: { weapons: ["salvo"] } }, weapons },
    );

  test.each([["lethal"], [300]])("of damage %s from built-in guns send one missile to each tank", async (damage) => {
    const battle = await start(crowds({ salvo: { damage } }));
    battle.run(600);
    expect([battle.outcome?.winner, battle.teams[0].shots]).toEqual(["red", 40]);
  });

  test("that do not kill are sent by everyone", async () => {
    const battle = await start(crowds({ salvo: { damage: 1 } }));
    battle.step(30);
    expect(battle.teams[0].shots).toBeGreaterThan(400);
  });

  test("on command go to every enemy, and another team's missile holds nobody back", async () => {
    const launcher = (at, behavior) => tank(at, { type: "launcher", behavior });
    const teams = [
      { groups: [launcher([100, 100], "hold"), launcher([100, 104], "manual")] },
      { groups: [dummy([120, 100])] },
      { groups: [{ ...launcher([140, 100], "hold"), heading: 180 }] },
    ];
    const battle = await start({
      ...versus([], [], { types: { launcher: { weapons: ["salvo"] } }, weapons: { salvo: { lockRange: 25 } } }),
      teams,
    });
    battle.step(3);
    battle.command({ type: "fire", tank: 1, weapon: "salvo" });
    battle.step();
    expect([...battle.missiles.owner].sort()).toEqual([0, 1, 3]);
  });

  test("cannot hit a building, so a tank with nothing else drives on past one", async () => {
    const blue = { buildings: [{ type: "base", at: [120, 110] }] };
    const red = [tank([100, 100], { type: "launcher", behavior: "goal", goal: [200, 100] })];
    const battle = await start(versus(red, blue, { types: { launcher: { weapons: ["salvo"] } } }));
    stepUntil(battle, () => battle.tanks.x[0] > 190, 1200);
  });
});

test.each([{ speed: 0 }, { acceleration: 0 }])("a barrel with %j turns with its hull", async (barrel) => {
  const battle = await start(
    versus([tank([100, 100], { type: "fixed" })], [dummy([118, 88])], { types: { fixed: { barrel } } }),
  );
  battle.step(10);
  expect([battle.tanks.heading[0] < 0, wrap(battle.tanks.barrel[0] - battle.tanks.heading[0])]).toEqual([true, 0]);
  battle.run(2400);
  expect(battle.outcome?.winner).toBe("red");
});

test.each([7, 10, 20, 25, 60, 144])("at %d ticks a second a seeker tank fires 360 a minute", async (tickRate) => {
  const types = { ...rocketeer, dummy: { weapons: [], health: 1e6 } };
  const battle = await start(
    versus([tank([100, 100], { type: "rocketeer" })], [dummy([120, 100])], { types, tickRate }),
  );
  battle.step(60 * tickRate);
  expect(battle.teams[0].shots).toBe(360);
});

describe("a silo", () => {
  const silo = (more) => ({ buildings: [{ type: "nukeSilo", at: [50, 50] }], ...more });
  const rules = { friendlyFire: true };

  test("holds its fire while the blast would reach itself or its own tanks", async () => {
    const battle = await start(
      versus(silo({ groups: [dummy([300, 350])] }), [dummy([95, 50]), dummy([300, 300])], { rules }),
    );
    battle.step(600);
    expect(battle.teams[0].shots).toBe(0);
  });

  test("takes the one target that is safe, a tank if no building is", async () => {
    const blue = { groups: [dummy([90, 50]), dummy([350, 350])], buildings: [{ type: "base", at: [50, 90] }] };
    const battle = await start(versus(silo(), blue, { rules }));
    battle.step(1800);
    expect([[...battle.tanks.health], [...battle.buildings.health]]).toEqual([
      [300, 0],
      [500, 500],
    ]);
  });

  test("keeps a strike until it has reloaded, also across a snapshot, and fires it before its own choice", async () => {
    const battle = await start(versus({ buildings: [{ type: "silo", at: [50, 50] }] }, [dummy([350, 350])]));
    battle.step(100);
    battle.command({ type: "strike", building: 0, at: [300, 50] });
    battle.step(100);
    const restored = await restoreBattle(battle.snapshot());
    restored.step(401);
    const aims = [0, 1, 2].map((id) => restored.inspectMissile(id).target.at);
    restored.dispose();
    expect(aims).toEqual([
      [350, 350],
      [300, 50],
      [350, 350],
    ]);
  });
});

test("a missile that two interceptors meet in one tick is one intercept event", async () => {
  const red = { buildings: [{ type: "silo", at: [50, 200], manual: true }] };
  const blue = { buildings: [190, 210].map((y) => ({ type: "airDefense", at: [200, y] })) };
  const battle = await start(versus(red, blue), { events: true });
  battle.command({ type: "strike", building: 0, at: [300, 200] });
  battle.step(900);
  expect(countOf(battle, EventKind.intercept)).toBe(1);
  expect(countOf(battle, EventKind.burst)).toBe(battle.teams[1].shots);
  expect(battle.teams[1].shots).toBeGreaterThan(1);
});
