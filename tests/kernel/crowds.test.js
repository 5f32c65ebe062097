import { TankState } from "enfilade";
import { describe, expect, test } from "vitest";
import { distance, dummy, mean, positionOf, rows, start, stepUntil, tank, versus } from "../support/battles.js";
import { stragglersOf } from "../support/random-traffic.js";

const allArrived = ({ tanks }) => tanks.state.every((state) => state === TankState.arrived);
const bound = (at, goal, rest) => dummy(at, { behavior: "goal", goal, ...rest });
const aisle = { rows: rows(60, 1) };
const types = { bunker: { speed: 0, weapons: [] } };

describe("friends", () => {
  test("pass each other in an aisle of one cell", async () => {
    const column = (x, goal) => ({ type: "dummy", count: 8, area: [x, 0, 24, 2], behavior: "goal", goal });
    const battle = await start(versus([column(30, [115, 1]), column(66, [5, 1])], [], { map: aisle }));
    stepUntil(battle, () => allArrived(battle), 1800);
    expect(battle.tanks.x.every((x, id) => (id < 8 ? x > 95 : x < 25))).toBe(true);
  });

  test("that meet where there is room keep right, and hardly overlap", async () => {
    const battle = await start(versus([bound([50, 50], [90, 50]), bound([90, 50], [50, 50], { heading: 180 })], []));
    let closest = Infinity;
    stepUntil(battle, () => {
      closest = Math.min(closest, distance(positionOf(battle, 0), positionOf(battle, 1)));
      return battle.tanks.x[0] > battle.tanks.x[1];
    });
    expect([closest > 1.4, battle.tanks.y[0] > 50.5, battle.tanks.y[1] < 49.5]).toEqual([true, true, true]);
  });

  test("in two crowds take a side of a street each, and all arrive", async () => {
    const map = { rows: rows(100, 30, [25, 0, 50, 13], [25, 17, 50, 13]) };
    const crowd = (x, goal) => ({ type: "dummy", count: 60, area: [x, 10, 40, 40], behavior: "goal", goal });
    const battle = await start(versus([crowd(0, [180, 30]), crowd(160, [20, 30])], [], { map }));
    const sides = [[], []];
    stepUntil(battle, () => {
      for (const [id, x] of battle.tanks.x.entries())
        if (Math.abs(x - (id < 60 ? 125 : 75)) < 5) sides[+(id >= 60)].push(battle.tanks.y[id]);
      return allArrived(battle);
    });
    expect(mean(sides[0]) - mean(sides[1])).toBeGreaterThan(1.5);
    expect(battle.tanks.x.every((x, id) => (id < 60 ? x > 160 : x < 40))).toBe(true);
  });

  test.each(["hold", "advance"])(
    "squeeze past a tank of speed 0 that is told to %s, and do not move it",
    async (behavior) => {
      const battle = await start(
        versus([tank([60, 1], { type: "bunker", behavior }), bound([50, 1], [110, 1])], [], { map: aisle, types }),
      );
      battle.step(900);
      expect([battle.tanks.x[0], Math.round(battle.tanks.x[1])]).toEqual([60, 110]);
    },
  );
});

test.each(["dummy", "bunker"])("an enemy %s blocks an aisle, and is not shoved along it", async (type) => {
  const column = { type: "dummy", count: 10, area: [0, 0, 40, 2], behavior: "goal", goal: [110, 1] };
  const battle = await start(versus([column], [tank([60, 1], { type })], { map: aisle, types }));
  battle.step(3000);
  expect(battle.tanks.x[10]).toBeLessThan(60.5);
  expect(Math.max(...battle.tanks.x.slice(0, 10))).toBeLessThan(59.5);
});

describe("a goal's crowd", () => {
  test("fills a dead end and the lane to it, and comes to rest", async () => {
    const map = { rows: rows(70, 30, [30, 0, 40, 14], [30, 16, 38, 14], [68, 22, 2, 8]) };
    const battle = await start(
      versus([{ type: "dummy", count: 80, area: [0, 0, 50, 60], behavior: "goal", goal: [138, 42] }], [], { map }),
    );
    stepUntil(battle, () => allArrived(battle), 4000);
    battle.step(600);
    expect(allArrived(battle)).toBe(true);
    expect(Math.min(...battle.tanks.x)).toBeGreaterThan(55);
  });

  test("closes up when those in front have left", async () => {
    const battle = await start(
      versus([{ type: "dummy", count: 12, area: [0, 0, 60, 2], behavior: "goal", goal: [119, 1] }], [], { map: aisle }),
    );
    stepUntil(battle, () => allArrived(battle));
    const front = [...battle.tanks.x.keys()].filter((id) => battle.tanks.x[id] > 104);
    battle.command({ type: "order", tanks: front, behavior: "goal", goal: [5, 1] });
    battle.step(2400);
    expect([allArrived(battle), Math.max(...battle.tanks.x) > 118]).toEqual([true, true]);
  });

  test("is reached though the goal is nearer to a wall than a hull can be", async () => {
    const battle = await start(
      versus([bound([10, 21], [39.25, 21])], [], { map: { rows: rows(40, 20, [20, 0, 1, 20]) } }),
    );
    stepUntil(battle, () => allArrived(battle), 600);
  });
});

test("a patrol of a hundred keeps lapping a city", async () => {
  const waypoints = [
    [170, 60],
    [30, 60],
  ];
  const scenario = {
    tickRate: 20,
    map: { generate: "city", size: [200, 120] },
    teams: [{ groups: [{ count: 100, area: [0, 0, 70, 120], behavior: "patrol", waypoints }] }],
  };
  expect(stragglersOf(await start(scenario), scenario)).toEqual([]);
});

describe("when a building in a wall falls", () => {
  const breach = async (wall, groups) => {
    const red = { groups, buildings: [{ type: "silo", at: [10, 110], manual: true }] };
    const blue = { groups: [dummy([150, 115])], buildings: [{ type: "base", at: [82, 20] }] };
    const map = { rows: rows(80, 60, [40, 0, 2, 9], [40, 11, 2, wall]) };
    const battle = await start(versus(red, blue, { map, weapons: { cruise: { speed: 300, blast: 3, altitude: 0 } } }));
    const open = () => {
      battle.command({ type: "strike", building: 0, at: [82, 20] });
      stepUntil(battle, () => battle.buildings.health[1] === 0);
    };
    return { battle, open };
  };

  test("a tank that is going round turns for the gap within two seconds", async () => {
    const { battle, open } = await breach(45, [bound([60, 20], [120, 20])]);
    battle.step(100);
    open();
    battle.step(120);
    expect(battle.inspectTank(0).route.every(([, y]) => y < 45)).toBe(true);
    stepUntil(battle, () => battle.tanks.x[0] > 110, 900);
  });

  test("a crowd that had come as near as it could goes through", async () => {
    const { battle, open } = await breach(49, [
      { type: "dummy", count: 40, area: [30, 0, 40, 40], behavior: "goal", goal: [130, 20] },
    ]);
    battle.step(1200);
    expect(battle.tanks.state.filter((state) => state === TankState.arrived).length).toBe(40);
    open();
    stepUntil(battle, () => Math.min(...battle.tanks.x.slice(0, 40)) > 115, 2400);
  });
});

describe("chasers and evaders", () => {
  const hunt = (chaser, evader, rest) =>
    versus(
      [tank(chaser, { type: "cat", behavior: "chase" })],
      [tank(evader.at, { type: "mouse", behavior: evader.behavior })],
      rest,
    );

  test.each([
    [
      [44, 30],
      [54, 30],
    ],
    [
      [46, 46],
      [54, 54],
    ],
  ])("a fast evader that is driven from %j to the edge runs along it", async (from, at) => {
    const types = { cat: { weapons: [], speed: 3 }, mouse: { weapons: [], speed: 11, turnRate: 240 } };
    const battle = await start(hunt(from, { at, behavior: "evade" }, { map: { size: [60, 60] }, types }));
    for (let tick = 0; tick < 3000; tick++) {
      battle.step();
      expect(battle.tanks.state[0]).not.toBe(TankState.caught);
    }
  });

  test("a chaser goes round a wall, and has not caught what is behind it", async () => {
    const types = { cat: { weapons: [] }, mouse: { weapons: [] } };
    const battle = await start(
      hunt([38, 40], { at: [43, 40], behavior: "hold" }, { map: { rows: rows(40, 40, [20, 14, 1, 12]) }, types }),
    );
    stepUntil(battle, () => battle.tanks.state[0] === TankState.caught, 900);
    expect(battle.tanks.x[0]).toBeGreaterThan(42);
  });
});

describe("armies that cannot reach each other", () => {
  test("are named", async () => {
    const team = (name, ...xs) => ({ name, groups: [{ at: xs.map((x) => [x, 1]) }] });
    const battle = await start({
      map: { rows: [".~.#."] },
      teams: [team("a", 1), team("b", 5), team("c", 5, 9), { name: "d" }],
    });
    expect(battle.separatedTeams()).toEqual([
      ["a", "b"],
      ["a", "c"],
    ]);
  });

  test("are never drawn by a generator", async () => {
    for (let seed = 1; seed <= 24; seed++) {
      const side = (x) => [{ count: 5, area: [x, 0, 90, 200] }];
      const generate = seed > 20 ? "scatter" : "islands";
      const battle = await start(versus(side(0), side(210), { seed, map: { generate, size: [300, 200] } }));
      expect(battle.separatedTeams()).toEqual([]);
    }
  });
});
