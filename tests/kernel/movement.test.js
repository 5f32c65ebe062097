import { TankState } from "enfilade";
import { describe, expect, test } from "vitest";
import {
  distance,
  dummy,
  mean,
  positionOf,
  rows,
  seededRandom,
  speedOf,
  start,
  stepUntil,
  tank,
  versus,
} from "../support/battles.js";
import * as model from "../support/model.ts";
import { clutter, openCell } from "../support/random-maps.js";

const everyone = (battle) => Array.from({ length: battle.tanks.count }, (_, id) => positionOf(battle, id));
const deepestInWall = (battle, map, radius = 0.9) => {
  const boxes = model.boxesOf(map, "#~");
  return Math.max(...everyone(battle).map((at) => model.depthInside(boxes, at, radius)));
};
const closestPair = (points) =>
  Math.min(...points.map((a, i) => Math.min(...points.slice(0, i).map((b) => distance(a, b)))));
const middleOf = (cell) => cell.map((index) => 2 * index + 1);

describe("hulls", () => {
  test("a slow tank holds its course in the far corner of the largest map", async () => {
    const slow = tank([8100, 8100], { type: "slow", heading: 10, behavior: "manual" });
    const battle = await start(versus([slow], [], { map: { size: [8192, 8192] }, types: { slow: { speed: 0.05 } } }));
    battle.command({ type: "drive", tank: 0, throttle: 1, turn: 0 });
    battle.step(6000);
    expect(
      distance(positionOf(battle, 0), [8100 + 5 * Math.cos(Math.PI / 18), 8100 + 5 * Math.sin(Math.PI / 18)]),
    ).toBeLessThan(0.002);
  });

  test("slide along a wall, and stop at water", async () => {
    const map = { rows: rows(50, 50, [20, 0, 1, 50], [0, 40, 20, 1, "~"]) };
    const battle = await start(versus([tank([30, 10], { heading: 45, behavior: "manual" })], [], { map }));
    battle.command({ type: "drive", tank: 0, throttle: 1, turn: 0 });
    battle.step(300);
    expect(battle.tanks.x[0]).toBeCloseTo(39.1, 4);
    expect(battle.tanks.y[0]).toBeCloseTo(10 + 30 * Math.SQRT1_2, 2);
    battle.step(900);
    expect([battle.tanks.y[0], speedOf(battle, 0)]).toEqual([Math.fround(79.1), 0]);
  });

  test("100 on one point beside a wall spread out", async () => {
    const map = { rows: rows(30, 30, [16, 0, 1, 30]) };
    const battle = await start(versus([{ at: Array(100).fill([31, 30]), behavior: "hold" }], [], { map }));
    battle.step(600);
    expect(closestPair(everyone(battle))).toBeGreaterThan(1.7);
    expect(deepestInWall(battle, map)).toBeLessThan(1e-4);
    expect(Math.max(...battle.tanks.x)).toBeLessThan(32);
  });

  test.each([0.1, 0.9, 1])("of radius %d at a cell a tick never enter a wall", async (radius) => {
    const map = { rows: clutter(seededRandom(3), 30, 30, 0.25) };
    const groups = ["wander", "advance", "flock"].map((behavior) => ({ type: "racer", count: 25, behavior }));
    const battle = await start(
      versus(groups, groups, { map, types: { racer: { radius, speed: 120, turnRate: 900, weapons: [] } } }),
    );
    for (let tick = 0; tick < 120; tick++) {
      battle.step();
      expect(deepestInWall(battle, map, radius)).toBeLessThan(1e-3);
    }
  });

  test("two that meet head on get past each other", async () => {
    const pair = [
      dummy([50, 50], { behavior: "goal", goal: [90, 50] }),
      dummy([90, 50], { heading: 180, behavior: "goal", goal: [50, 50] }),
    ];
    const battle = await start(versus(pair, []));
    battle.step(600);
    expect([...battle.tanks.state]).toEqual([TankState.arrived, TankState.arrived]);
  });
});

describe("routes", () => {
  test("pathLength is the model's", async () => {
    const random = seededRandom(11);
    const map = { rows: clutter(random, 50, 40, 0.35), cellSize: 3 };
    const battle = await start(versus([], [], { map }));
    const lengths = Array.from({ length: 80 }, () => {
      const ends = [openCell(random, map.rows), openCell(random, map.rows)];
      const expected = 3 * model.shortestPath(map.rows, ...ends);
      expect(battle.pathLength(...ends.map((cell) => cell.map((index) => 3 * (index + random()))))).toBeCloseTo(
        expected,
        8,
      );
      return expected;
    });
    expect([lengths.includes(Infinity), lengths.some(Number.isFinite)]).toEqual([true, true]);
  });

  test.each([1, 2, 3, 4])("on cluttered map %d a tank drives at most 10% more than the shortest", async (seed) => {
    const random = seededRandom(seed);
    const map = { rows: clutter(random, 76, 61, 0.08 * seed) };
    for (let trip = 0; trip < 25; trip++) {
      const [from, goal] = [middleOf(openCell(random, map.rows)), middleOf(openCell(random, map.rows))];
      const battle = await start(versus([dummy(from, { behavior: "goal", goal })], [], { map }));
      const shortest = battle.pathLength(from, goal);
      if (shortest === Infinity) continue;
      let driven = 0;
      stepUntil(
        battle,
        () => {
          driven += speedOf(battle, 0) / 60;
          return battle.tanks.state[0] === TankState.arrived;
        },
        20 * shortest + 200,
      );
      expect(distance(positionOf(battle, 0), goal)).toBeLessThan(0.11);
      expect(driven, `${from} to ${goal}`).toBeLessThan(1.1 * shortest + 0.5);
    }
  });

  const crowd = (area, goal) => [{ type: "dummy", count: 500, area, behavior: "goal", goal }];

  test("500 tanks get round an L-shaped corner", async () => {
    const map = { rows: rows(90, 100, [0, 30, 60, 70], [60, 30, 24, 30]) };
    const battle = await start(versus(crowd([0, 0, 80, 60], [150, 170]), [], { map }));
    stepUntil(battle, () => Math.min(...battle.tanks.y) > 120, 6000);
    expect(deepestInWall(battle, map)).toBeLessThan(1e-3);
  });

  test.each([1, 2])("500 tanks get through a doorway %d wide, without stacking, and come to rest", async (width) => {
    const map = { rows: rows(100, 50, [50, 0, 1, 24], [50, 24 + width, 1, 26 - width]) };
    const battle = await start(versus(crowd([0, 0, 90, 100], [160, 50]), [], { map }));
    battle.step(1500);
    expect(closestPair(everyone(battle))).toBeGreaterThan(1.1);
    stepUntil(battle, () => Math.min(...battle.tanks.x) > 102, 16_000);
    stepUntil(battle, () => battle.tanks.state.every((state) => state === TankState.arrived));
    expect(Math.max(...everyone(battle).map((at) => distance(at, [160, 50])))).toBeLessThan(33);
  });

  test("two crowds that meet in a tunnel both get through", async () => {
    const map = { rows: rows(100, 50, [45, 0, 10, 24], [45, 26, 10, 24]) };
    const side = (x, goal) => ({ type: "dummy", count: 50, area: [x, 20, 60, 60], behavior: "goal", goal });
    const battle = await start(versus([side(0, [170, 50]), side(140, [30, 50])], [], { map }));
    stepUntil(battle, () => battle.tanks.x.every((x, id) => (id < 50 ? x > 120 : x < 80)), 15_000);
  });

  test("with its goal walled off, a tank gets as near as it can and stops", async () => {
    // The box is thinnest on its far side.
    const map = { rows: rows(80, 60, [30, 20, 20, 20], [45, 28, 4, 4, "."]) };
    const battle = await start(versus([dummy([10, 61], { behavior: "goal", goal: [95, 61] })], [], { map }));
    battle.step(2000);
    expect(distance(positionOf(battle, 0), [100.9, 61])).toBeLessThan(0.2);
    expect([speedOf(battle, 0), battle.tanks.state[0]]).toEqual([0, TankState.arrived]);
  });

  test("a goal is by default the nearest enemy flag", async () => {
    const seekers = [
      [120, 100],
      [280, 100],
    ].map((at) => dummy(at, { behavior: "goal" }));
    const teams = [
      { name: "red", flag: [200, 100], groups: seekers },
      { name: "blue", flag: [50, 100] },
      { name: "green", flag: [350, 100] },
    ];
    const battle = await start({ ...versus([], []), teams });
    battle.step(1000);
    expect([...battle.tanks.x].map(Math.round)).toEqual([50, 350]);
  });

  test("a patrol passes its waypoints in order, round and round, in a crowd too", async () => {
    const waypoints = [
      [20, 20],
      [100, 20],
      [60, 90],
    ];
    const map = { rows: rows(60, 60, [28, 0, 2, 25]) };
    const battle = await start(
      versus([{ type: "dummy", count: 60, area: [0, 0, 40, 40], behavior: "patrol", waypoints }], [], { map }),
    );
    const passed = Array(60).fill(0);
    stepUntil(
      battle,
      () => {
        for (const [id, at] of everyone(battle).entries()) passed[id] += distance(at, waypoints[passed[id] % 3]) < 10.5;
        return Math.min(...passed) >= 7;
      },
      12_000,
    );
  });

  test("hundreds of tanks reach hundreds of different goals", async () => {
    const random = seededRandom(9);
    const map = { rows: clutter(random, 150, 150, 0.1) };
    const trips = Array.from({ length: 300 }, () => [0, 1].map(() => middleOf(openCell(random, map.rows))));
    const battle = await start(
      versus(
        trips.map(([from, goal]) => dummy(from, { behavior: "goal", goal })),
        [],
        { map },
      ),
    );
    battle.step(6000);
    const late = trips.filter(
      ([from, goal], id) => distance(positionOf(battle, id), goal) > 3 && battle.pathLength(from, goal) < Infinity,
    );
    expect(late).toEqual([]);
  });

  test("advance goes for the nearest enemy by the route, wherever it has got to", async () => {
    const map = { rows: rows(150, 100, [60, 0, 1, 98]) };
    const battle = await start(
      versus(
        [tank([100, 20], { behavior: "advance" })],
        [dummy([140, 20]), dummy([20, 60], { heading: 90, behavior: "manual" })],
        { map },
      ),
    );
    battle.command({ type: "drive", tank: 2, throttle: 0.5, turn: 0 });
    stepUntil(battle, () => battle.tanks.target[0] >= 0);
    expect(battle.tanks.target[0]).toBe(2);
  });

  test("an army that is stuck at a narrow door sends its rear round by a wide one", async () => {
    const map = { rows: rows(150, 120, [70, 0, 2, 30], [70, 31, 2, 69]) };
    const army = { type: "dummy", count: 1200, area: [20, 10, 100, 100] };
    const battle = await start(versus([army], [dummy([280, 61])], { map }));
    // The narrow door alone lets 240 through in this time.
    stepUntil(battle, () => battle.tanks.x.filter((x) => x > 145).length > 600, 7200);
  });

  test("armies that cannot meet come to the shore and shoot across", async () => {
    const map = { rows: rows(150, 60, [70, 0, 8, 60, "~"], [40, 5, 2, 55], [30, 5, 10, 2]) };
    const army = (x, count) => [{ count, area: [x, 40, 40, 60] }];
    const battle = await start(versus(army(10, 30), army(240, 10), { map }));
    battle.run(12_000);
    expect(battle.outcome?.winner).toBe("red");
  });

  test.each(["maze", "city", "scatter"])("advancing teams on a %s fight to a finish", async (generate) => {
    const army = [{ count: 40 }];
    const battle = await start(
      versus(army, army, { map: { generate, size: [240, 240] }, weapons: { shell: { damage: 100 } } }),
    );
    battle.run();
    expect(battle.outcome.reason).toBe("elimination");
  });
});

describe("wandering", () => {
  test("goes at a quarter of the speed", async () => {
    const battle = await start(versus([dummy([200, 200], { behavior: "wander" })], []));
    battle.step(200);
    expect(speedOf(battle, 0)).toBeCloseTo(1.5, 4);
    expect(battle.tanks.heading[0]).not.toBe(0);
  });

  test("a crowd drifts to no side or corner, and does not gather at the walls", async () => {
    const battle = await start(versus([{ count: 400, behavior: "wander" }], [], { map: { size: [120, 120] } }));
    const points = Array.from({ length: 20 }, () => {
      battle.step(1500);
      return everyone(battle);
    }).flat();
    const share = (isIn) => mean(points.map((at) => Number(isIn(...at))));
    for (const [left, top] of [
      [0, 0],
      [0, 60],
      [60, 0],
      [60, 60],
    ]) {
      expect(Math.abs(share((x, y) => x >= left && x < left + 60 && y >= top && y < top + 60) - 0.25)).toBeLessThan(
        0.025,
      );
    }
    // The rim has 36% of the ground.
    expect(Math.abs(share((x, y) => Math.max(Math.abs(x - 60), Math.abs(y - 60)) > 48) - 0.36)).toBeLessThan(0.06);
  });
});
