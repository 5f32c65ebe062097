import { loadScenario, restoreBattle, scaleScenario } from "enfilade";
import { describe, expect, onTestFinished, test } from "vitest";
import { start } from "../support/battles.js";

/** Open ground of 80 by 40, with a wall from (30, 0) to (32, 16). */
const rows = Array.from({ length: 20 }, (_, row) => `${".".repeat(15)}${row < 8 ? "#" : "."}${".".repeat(24)}`);
const standing = (...at) => ({ groups: [{ at, heading: 0, behavior: "hold" }] });

describe("inspecting", () => {
  test("names the first test of sight that an enemy fails", async () => {
    const enemies = standing([28, 12], [70, 20], [10, 20], [40, 9], [40, 20]);
    const types = { default: { weapons: [], sight: { blockedByTanks: true } } };
    const battle = await start({ map: { rows }, types, teams: [standing([20, 20], [30, 20]), enemies] });
    const [friend, visible, far, behind, walled, covered] = [1, 2, 3, 4, 5, 6].map(
      (enemy) => battle.inspectTank(0, enemy).sighting,
    );
    expect([friend.verdict, visible.verdict]).toEqual(["friend", "visible"]);
    expect(far).toMatchObject({ verdict: "range", distance: 50 });
    expect(behind).toMatchObject({ verdict: "angle", angle: 180 });
    expect(walled).toMatchObject({ verdict: "cell", cell: { column: 15, row: 7, area: [30, 14, 2, 2] } });
    expect(covered).toMatchObject({ verdict: "hull", hull: { id: 1, at: [30, 20] } });
    expect(() => battle.inspectTank(7)).toThrow("no tank 7");

    const { cone } = battle.inspectTank(0);
    const cutShort = cone.filter(([x, y]) => Math.hypot(x - 20, y - 20) < 29.99);
    expect(cutShort.length).toBeGreaterThan(20);
    const isOnWallOrEdge = ([x, y]) => [x - 30, y - 16, y, y - 40].some((gap) => Math.abs(gap) < 1e-3);
    expect(cutShort.filter((point) => !isOnWallOrEdge(point))).toEqual([]);
  });

  test("agrees with what every tank then sees", async () => {
    const battle = await start({
      map: { generate: "scatter", size: [70, 70] },
      types: { default: { weapons: [], sight: { blockedByTanks: true } } },
      teams: ["red", "blue"].map((name) => ({ name, groups: [{ count: 40, behavior: "wander" }] })),
    });
    battle.step(70);
    const ids = [...Array(80).keys()];
    const nearest = ids.map((id) => {
      const visible = ids.map((enemy) => battle.inspectTank(id, enemy).sighting).filter((s) => s.verdict === "visible");
      return visible.sort((a, b) => a.distance - b.distance)[0]?.enemy.id ?? -1;
    });
    battle.step();
    expect(nearest.filter((id) => id >= 0).length).toBeGreaterThan(30);
    expect([...battle.tanks.sees]).toEqual(nearest);
  });

  test("gives a route round a wall, also just after a restore, and the rings of chasers and evaders", async () => {
    const groups = [
      { at: [[20, 4]], behavior: "goal", goal: [41, 5] },
      { at: [[70, 30]], behavior: "chase" },
      { at: [[60, 30]], behavior: "evade" },
    ];
    const battle = await start({ map: { rows }, teams: [{ groups }] });
    battle.step(5);
    const restored = await restoreBattle(battle.snapshot());
    onTestFinished(() => restored.dispose());
    const { route, stops } = battle.inspectTank(0);
    expect([route.at(-1), stops]).toEqual([[41, 5], [[41, 5]]]);
    expect(route.every((point, index) => battle.lineOfSight(route[index - 1] ?? [20, 4], point))).toBe(true);
    expect(restored.inspectTank(0).route).toEqual(route);
    expect(battle.inspectTank(1).rings).toEqual([
      { state: "chasing", enter: 24.25, leave: 25.75 },
      { state: "caught", enter: 5.25, leave: 6.75 },
    ]);
    expect(battle.inspectTank(2).rings).toEqual([{ state: "evading", enter: 14, leave: 26 }]);
  });

  test("follows a cruise missile through its phases", async () => {
    const battle = await start({
      map: { size: [200, 40] },
      teams: [{ buildings: [{ type: "silo", at: [10, 20], manual: true }] }],
    });
    battle.command({ type: "strike", building: 0, at: [190, 20] });
    battle.step();
    const [id] = battle.missiles.id;
    const phases = new Set();
    for (let missile = battle.inspectMissile(id); missile; missile = battle.inspectMissile(id)) {
      expect(missile).toMatchObject({ weapon: "cruise", target: { kind: "point", at: [190, 20] } });
      expect(missile.fuel).toBeCloseTo(battle.missiles.fuel[0], 3);
      phases.add(missile.phase);
      battle.step(10);
    }
    expect([...phases]).toEqual(["climbing", "crossing", "diving"]);
  });

  test.each(["siege", "island-war"])("never changes the hash of %s", async (name) => {
    const scenario = scaleScenario(await loadScenario(name), 600);
    const [watched, alone] = [await start(scenario, { threads: 2 }), await start(scenario)];
    for (let tick = 0; tick < 400; tick++) {
      for (let id = tick % 97; id < 600; id += 97) watched.inspectTank(id, 599 - id);
      watched.step();
    }
    alone.step(400);
    expect(watched.hash()).toBe(alone.hash());
  });
});
