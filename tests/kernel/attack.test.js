import { TankState } from "enfilade";
import { describe, expect, test } from "vitest";
import {
  DEGREE,
  distance,
  dummy,
  positionOf,
  rows,
  speedOf,
  start,
  stepUntil,
  tank,
  versus,
  wrap,
} from "../support/battles.js";

describe("attack mode", () => {
  test("thirty shells, one a second, kill a tank", async () => {
    const battle = await start(versus([tank([100, 100])], [dummy([120, 100])]));
    const deathTick = stepUntil(battle, () => battle.tanks.health[1] === 0);
    expect(deathTick).toBe(29 * 60 + 20);
    expect(battle.tanks.state[1]).toBe(TankState.dead);
    expect(battle.teams[0]).toMatchObject({ shots: 30, hits: 30, kills: 1, friendlyHits: 0 });
    expect(battle.outcome).toEqual({ winner: "red", reason: "elimination", tick: deathTick });
  });

  test("halts, turns hull and barrel to the target, and leaves the state as it was", async () => {
    const battle = await start(versus([tank([100, 100], { behavior: "goal", goal: [300, 100] })], [dummy([115, 115])]));
    battle.step(60);
    expect(positionOf(battle, 0)).toEqual([100, 100]);
    expect(battle.tanks.heading[0]).toBeCloseTo(45 * DEGREE, 5);
    expect(battle.tanks.barrel[0]).toBeCloseTo(45 * DEGREE, 5);
    expect([battle.tanks.target[0], battle.tanks.state[0]]).toEqual([1, TankState.travelling]);
  });

  test("with fireOnTheMove the hull carries on", async () => {
    const types = { mobile: { fireOnTheMove: true } };
    const mobile = tank([100, 100], { type: "mobile", behavior: "goal", goal: [300, 100] });
    const battle = await start(versus([mobile], [dummy([115, 115])], { types }));
    battle.step(120);
    expect(battle.tanks.x[0]).toBeCloseTo(112, 2);
    expect(battle.tanks.health[1]).toBeLessThan(300);
  });

  test("keeps its target when a nearer enemy comes, and lets go when the target leaves its range", async () => {
    const battle = await start(versus([tank([100, 100])], [dummy([125, 100], { behavior: "manual" })]));
    battle.step();
    battle.command({ type: "spawn", team: "blue", group: dummy([110, 105]) });
    battle.step(5);
    expect([battle.tanks.sees[0], battle.tanks.target[0]]).toEqual([2, 1]);
    battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0 });
    battle.step(60);
    expect(battle.tanks.target[0]).toBe(2);
  });

  test("lets go of a target that goes behind a wall", async () => {
    const map = { rows: rows(40, 40, [15, 12, 1, 20]) };
    const battle = await start(
      versus([tank([20, 20])], [dummy([40, 20], { heading: 90, behavior: "manual" })], { map }),
    );
    battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0 });
    battle.step(30);
    expect(battle.tanks.target[0]).toBe(1);
    battle.step(70);
    expect(battle.tanks.target[0]).toBe(-1);
  });

  test("a patrol goes on to the same waypoint afterwards", async () => {
    const waypoints = [
      [100, 100],
      [200, 100],
      [100, 200],
    ];
    const types = { weak: { health: 20, weapons: [] } };
    const battle = await start(
      versus([tank([100, 100], { behavior: "patrol", waypoints })], [tank([160, 115], { type: "weak" })], { types }),
    );
    stepUntil(battle, () => battle.tanks.health[1] === 0);
    expect(battle.tanks.x[0]).toBeLessThan(140);
    stepUntil(battle, () => distance(positionOf(battle, 0), waypoints[1]) < 1.5, 800);
  });

  test("manual and unarmed tanks never attack", async () => {
    const battle = await start(
      versus([tank([100, 100], { behavior: "manual" })], [dummy([110, 100], { heading: 180 })]),
    );
    battle.step(90);
    expect([[...battle.tanks.sees], [...battle.tanks.target], [...battle.tanks.health]]).toEqual([
      [1, 0],
      [-1, -1],
      [300, 300],
    ]);
  });

  test("a tank whose weapon flies less far than it sees closes in", async () => {
    const rest = {
      weapons: { short: { base: "shell", fuel: 0.1, damage: 100 } },
      types: { brawler: { weapons: ["short"] } },
    };
    const battle = await start(
      versus([tank([100, 100], { type: "brawler", behavior: "advance" })], [dummy([150, 130])], rest),
    );
    battle.run(2000);
    expect(battle.outcome?.winner).toBe("red");
    expect(distance(positionOf(battle, 0), [150, 130])).toBeLessThanOrEqual(6);
  });

  test.each([
    ["shell", 0],
    ["seeker", 0],
    ["shell", 8000],
    ["seeker", 8000],
  ])("a %s hits a still enemy seen just past a corner, %d units from the origin", async (weapon, far) => {
    const map = { rows: rows(far / 2 + 30, 30, [far / 2 + 10, 10, 1, 5]) };
    for (const gap of [1e-5, 1e-4, 1e-3, 0.05]) {
      // The line between them passes the wall's corner at (22, 20).
      const [from, to] = [
        [far + 10.3, 16.1 - gap],
        [far + 33.7, 23.9 - gap],
      ];
      const battle = await start(
        versus([tank(from, { type: "gunner" })], [dummy(to)], { map, types: { gunner: { weapons: [weapon] } } }),
      );
      battle.step(600);
      const { shots, hits } = battle.teams[0];
      expect(hits, `${gap} from the corner`).toBeGreaterThanOrEqual(Math.min(0.7 * shots, 30));
      if (gap >= 1e-3) expect(shots).toBeGreaterThan(0);
    }
  });

  test("lead aim hits a crossing target that direct aim misses", async () => {
    const hitsWith = async (aim) => {
      const runner = dummy([125, 88], { heading: 90, behavior: "manual" });
      const battle = await start(
        versus([tank([100, 100], { type: "gunner" })], [runner], { types: { gunner: { aim } } }),
      );
      battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0 });
      battle.step(240);
      return battle.teams[0].hits;
    };
    expect([await hitsWith("direct"), await hitsWith("lead")]).toEqual([0, 4]);
  });

  test.each([0, 90, 150])(
    "lead aim at a target faster than the shot, heading %d°, points toward it",
    async (heading) => {
      const rest = {
        weapons: { slow: { base: "shell", speed: 5, fuel: 20 } },
        types: {
          gunner: { aim: "lead", weapons: ["slow"], barrel: { speed: 1e6, acceleration: 1e9 } },
          fast: { speed: 30, weapons: [] },
        },
      };
      const battle = await start(
        versus(
          [tank([100, 100], { type: "gunner" })],
          [tank([110, 100], { type: "fast", heading, behavior: "manual" })],
          rest,
        ),
      );
      battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0 });
      battle.step(10);
      const bearing = Math.atan2(battle.tanks.y[1] - 100, battle.tanks.x[1] - 100);
      expect(Math.abs(wrap(battle.tanks.barrel[0] - bearing))).toBeLessThan(45 * DEGREE);
    },
  );
});

describe("the barrel", () => {
  /** The barrel's angle after each tick of a swing, in degrees from where it began. */
  async function swing(from, to, barrel, ticks) {
    const gunner = tank([200, 200], { type: "gunner", heading: from, behavior: "manual" });
    const battle = await start(versus([gunner], [], { types: { gunner: { barrel } } }));
    expect(battle.tanks.barrel[0]).toBeCloseTo(from * DEGREE, 6);
    battle.command({
      type: "aim",
      tank: 0,
      at: [200 + 100 * Math.cos(to * DEGREE), 200 + 100 * Math.sin(to * DEGREE)],
    });
    return Array.from({ length: ticks }, () => {
      battle.step();
      return wrap(battle.tanks.barrel[0] - from * DEGREE) / DEGREE;
    });
  }

  test("turns 2° from +179° to -179°", async () => {
    const angles = await swing(179, -179, {}, 10);
    expect(Math.min(...angles)).toBeGreaterThan(0);
    expect(Math.max(...angles)).toBeCloseTo(2, 3);
    expect(angles.at(-1)).toBeCloseTo(2, 3);
  });

  test("gains 1° a tick each tick, up to 6°, and brakes the same way", async () => {
    const angles = await swing(0, 90, {}, 22);
    const steps = angles.map((angle, tick) => Math.round(100 * (angle - (angles[tick - 1] ?? 0))) / 100 + 0);
    expect(steps).toEqual([1, 2, 3, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 5, 4, 3, 2, 1, 0, 0]);
  });

  test("arrives in one tick with high limits", async () => {
    for (const angle of await swing(0, 170, { speed: 1e6, acceleration: 1e9 }, 3)) expect(angle).toBeCloseTo(170, 3);
  });

  test.each([7, 100, 1234])("never swings past with an acceleration of %d", async (acceleration) => {
    const angles = await swing(0, 133, { acceleration }, 700);
    expect(Math.max(...angles)).toBeLessThan(133.002);
    expect(angles.at(-1)).toBeCloseTo(133, 2);
  });
});

describe("commands for one tank", () => {
  test("drive holds until changed, reverses, and turns toward a higher heading", async () => {
    const battle = await start(versus([tank([100, 100], { behavior: "manual" })], []));
    battle.command({ type: "drive", tank: 0, throttle: -0.5, turn: 0 });
    expect(speedOf(battle, 0)).toBe(0);
    battle.step(60);
    expect(positionOf(battle, 0)).toEqual([97, 100]);
    battle.command({ type: "drive", tank: 0, throttle: 0, turn: 0.5 });
    battle.step(60);
    expect(battle.tanks.heading[0]).toBeCloseTo(60 * DEGREE, 4);
  });

  test("drive takes a tank over", async () => {
    const battle = await start(versus([tank([100, 100], { behavior: "wander" })], []));
    battle.command({ type: "drive", tank: 0, throttle: 1, turn: 0 });
    battle.step(10);
    expect([battle.tanks.state[0], battle.tanks.x[0]]).toEqual([TankState.manual, 101]);
  });

  test("fire fires once, and only when loaded", async () => {
    const battle = await start(versus([tank([100, 100], { behavior: "manual" })], []));
    const shotsAfter = (ticks) => {
      battle.command({ type: "fire", tank: 0, weapon: "shell" });
      battle.step(ticks);
      return battle.teams[0].shots;
    };
    expect([shotsAfter(59), shotsAfter(1), shotsAfter(200)]).toEqual([1, 1, 2]);
  });
});
