import { TankState } from "enfilade";
import { describe, expect, test } from "vitest";
import {
  distance,
  dummy,
  mean,
  positionOf,
  rows,
  speedOf,
  start,
  stepUntil,
  tank,
  versus,
} from "../support/battles.js";

/** A tank that cannot move, and an enemy that drives along a line to each distance in turn; gives the states there. */
async function statesAt(behavior, gaps, { wall = true } = {}) {
  const types = { rooted: { speed: 0, weapons: [] }, lure: { speed: 120, weapons: [] } };
  const map = { rows: wall ? rows(100, 100, [51, 0, 1, 100]) : rows(100, 100) };
  const lure = tank([100 + gaps[0], 100], { type: "lure", behavior: "manual" });
  const battle = await start(
    versus([tank([100, 100], { type: "rooted", heading: 180, behavior })], [lure], { types, map }),
  );
  const names = Object.keys(TankState);
  return gaps.map((gap) => {
    for (let tick = 0; tick < 20; tick++) {
      const throttle = Math.max(-1, Math.min(1, (100 + gap - battle.tanks.x[1]) / 2));
      battle.command({ type: "drive", tank: 1, throttle, turn: 0 });
      battle.step();
    }
    return names[battle.tanks.state[0]];
  });
}

describe("chase", () => {
  test("changes state at the thresholds, in any direction and through walls", async () => {
    expect(await statesAt("chase", [24.3, 24.2, 25.7, 25.8, 24.3])).toEqual([
      "wander",
      "chasing",
      "chasing",
      "wander",
      "wander",
    ]);
  });

  test("catches only what no wall hides", async () => {
    expect(await statesAt("chase", [10, 5.3, 5.2, 6.7, 6.8], { wall: false })).toEqual([
      "chasing",
      "chasing",
      "caught",
      "caught",
      "chasing",
    ]);
    expect(await statesAt("chase", [5.9], { wall: false })).toEqual(["caught"]);
    expect(await statesAt("chase", [5.9, 5.2])).toEqual(["chasing", "chasing"]);
  });

  test("drives at full speed, and stops when it has caught its quarry", async () => {
    const battle = await start(versus([dummy([100, 100], { behavior: "chase" })], [dummy([100, 120])]));
    battle.step(10);
    expect(speedOf(battle, 0)).toBeCloseTo(6, 4);
    expect(battle.tanks.heading[0]).toBeCloseTo(Math.PI / 9, 4);
    battle.step(300);
    expect([battle.tanks.state[0], speedOf(battle, 0)]).toEqual([TankState.caught, 0]);
  });

  test("runs no laps round a quarry inside its turning circle", async () => {
    const types = { clumsy: { speed: 30, turnRate: 90, weapons: [], chase: { caught: 3, distance: 100 } } };
    const battle = await start(
      versus([tank([200, 200], { type: "clumsy", behavior: "chase" })], [dummy([200, 215])], { types }),
    );
    stepUntil(battle, () => battle.tanks.state[0] === TankState.caught, 180);
  });

  test("shoots without halting", async () => {
    const battle = await start(versus([tank([100, 100], { behavior: "chase" })], [dummy([120, 100])]));
    battle.step(60);
    expect([Math.round(battle.tanks.x[0]), battle.tanks.health[1]]).toEqual([106, 290]);
  });
});

describe("evade", () => {
  test("starts nearer than 14 and ends farther than 26", async () => {
    expect(await statesAt("evade", [14.1, 13.9, 25.9, 26.1, 14.1])).toEqual([
      "wander",
      "evading",
      "evading",
      "wander",
      "wander",
    ]);
  });

  test("drives straight away at full speed", async () => {
    const battle = await start(versus([dummy([100, 100], { heading: 30, behavior: "evade" })], [dummy([92, 100])]));
    battle.step(100);
    const [x, y] = positionOf(battle, 0);
    expect(battle.tanks.heading[0]).toBeCloseTo(Math.atan2(y - 100, x - 92), 2);
    expect(speedOf(battle, 0)).toBeCloseTo(6, 4);
  });
});

describe("flock", () => {
  test("follows its goal round a wall", async () => {
    const flock = { type: "dummy", count: 100, area: [10, 10, 50, 50], behavior: "flock", goal: [250, 30] };
    const battle = await start(versus([flock], [], { map: { rows: rows(150, 100, [70, 0, 2, 60]) } }));
    battle.step(5000);
    expect(distance([mean(battle.tanks.x), mean(battle.tanks.y)], [250, 30])).toBeLessThan(25);
    expect(Math.min(...battle.tanks.x)).toBeGreaterThan(144);
  });

  test("takes no notice of enemies", async () => {
    const types = { calm: { weapons: [], flock: { noise: 0 } } };
    const flier = (at, heading) => tank(at, { type: "calm", heading, behavior: "flock" });
    const battle = await start(versus([flier([100, 100], 0)], [flier([100, 105], 90)], { types }));
    battle.step(60);
    expect(battle.tanks.heading[0]).toBe(0);
  });
});

describe("tanks that block sight", () => {
  test("hide an enemy, until they are dead", async () => {
    const types = { careful: { sight: { blockedByTanks: true } }, frail: { health: 10, weapons: [] } };
    const red = [tank([100, 100], { type: "careful" }), tank([110, 100.8], { type: "frail" })];
    const battle = await start(versus(red, [tank([120, 100], { heading: 180, behavior: "manual" })], { types }));
    battle.step(5);
    expect(battle.tanks.sees[0]).toBe(-1);
    battle.command({ type: "fire", tank: 2, weapon: "shell" });
    battle.step(15);
    expect([battle.tanks.health[1], battle.tanks.sees[0]]).toEqual([0, 2]);
  });

  test.each([{ size: [300, 200] }, { generate: "city", size: [300, 300] }])(
    "with friendly fire, a mass battle on %j ends, and most hits are on enemies",
    async (map) => {
      const army = (x) => [{ count: 600, area: [x, 0, 110, 200] }];
      const rest = {
        map,
        types: { default: { health: 100, sight: { blockedByTanks: true } } },
        rules: { friendlyFire: true },
      };
      const battle = await start(versus(army(0), army(190), rest));
      battle.run();
      expect(battle.outcome.reason).toBe("elimination");
      for (const { hits, friendlyHits } of battle.teams) expect(hits).toBeGreaterThan(4 * friendlyHits);
    },
  );
});

describe("spawn and order", () => {
  test("a spawned group's ids follow the last, and it keeps clear of the tanks that are there", async () => {
    const battle = await start(versus([{ count: 50, area: [0, 0, 20, 20], behavior: "hold" }], [dummy([300, 300])]));
    battle.command({
      type: "spawn",
      team: "blue",
      group: { type: "dummy", count: 50, area: [0, 0, 20, 20], behavior: "hold" },
    });
    expect(() => battle.command({ type: "spawn", team: "red", group: { count: 1, area: [0, 0, 20, 20] } })).toThrow(
      /at most 0 fit/,
    );
    expect(battle.tanks.count).toBe(51);
    battle.step();
    const { count, team, group, vx } = battle.tanks;
    expect([count, team[51], group[51], group[100]]).toEqual([101, 1, 2, 2]);
    expect(vx.every((speed) => speed === 0)).toBe(true);
  });

  test("an order changes the work of the tanks that it names", async () => {
    const battle = await start(versus([dummy([100, 100]), dummy([100, 120]), tank([100, 140])], [dummy([200, 140])]));
    battle.step(7);
    battle.command({ type: "order", tanks: Int32Array.of(1), behavior: "goal", goal: [130, 120] });
    battle.command({ type: "order", tanks: [2], behavior: "advance" });
    battle.step(900);
    expect([...battle.tanks.x].map(Math.round)).toEqual([100, 130, 170, 200]);
  });
});
