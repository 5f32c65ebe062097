import { EventKind } from "enfilade";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dummy, positionOf, rows, seededRandom, start, stepUntil, tank, versus } from "../support/battles.js";
import * as model from "../support/model.ts";
import { clutter } from "../support/random-maps.js";

/** Tank 0, at (100, 100) and facing +x, has been told to fire one weapon. */
async function shoot(weapon, blue, { friends = [], types, ...rest } = {}) {
  const shooter = tank([100, 100], { type: "shooter", behavior: "manual" });
  const scenario = { weapons: { tested: weapon }, types: { shooter: { weapons: ["tested"] }, ...types }, ...rest };
  const battle = await start(versus([shooter, ...friends], blue, scenario), { threads: 1, events: true });
  battle.command({ type: "fire", tank: 0, weapon: "tested" });
  return battle;
}

function flyOut(battle) {
  battle.step();
  return stepUntil(battle, () => {
    for (const column of ["x", "y", "vx", "vy"]) expect(battle.missiles[column].every(Number.isFinite)).toBe(true);
    return battle.missiles.count === 0;
  });
}

describe("shells", () => {
  test("fly straight at 60 for one second, and then burst", async () => {
    const battle = await shoot({ base: "shell" }, [dummy([161.5, 100])]);
    battle.step(30);
    const { x, y, z, vx, vy, owner, team, weapon, fuel, target } = battle.missiles;
    expect([x, y, z, vx, vy, owner, team, fuel, target].map((column) => column[0])).toEqual([
      130, 100, 0, 60, 0, 0, 0, 0.5, -1,
    ]);
    expect(battle.weapons[weapon[0]]).toBe("tested");
    expect(flyOut(battle)).toBe(60);
    expect([...battle.events.kind]).toEqual([EventKind.burst]);
    expect(battle.tanks.health[1]).toBe(300);
  });

  test.each([1200, 1e6])("at speed %d are stopped by a thin wall and by a tank", async (speed) => {
    const map = { rows: rows(200, 100, [66, 0, 1, 100]) };
    const walled = await shoot({ base: "shell", speed }, [dummy([137, 100])], { map });
    flyOut(walled);
    expect([walled.tanks.health[1], walled.events.x[walled.events.count - 1]]).toEqual([300, 132]);
    const open = await shoot({ base: "shell", speed }, [dummy([137, 100]), dummy([133, 100.8])]);
    flyOut(open);
    expect([...open.tanks.health]).toEqual([300, 300, 290]);
  });

  test("meet a fast tank that crosses their path within a tick", async () => {
    const types = { fast: { speed: 120, radius: 0.3, weapons: [] } };
    const battle = await shoot(
      { base: "shell" },
      [tank([100.5, 98.9], { type: "fast", heading: 90, behavior: "manual" })],
      { types },
    );
    battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0 });
    battle.step();
    expect(battle.tanks.health[1]).toBe(290);
  });

  test.each([
    [false, [300, 300, 290]],
    [true, [300, 290, 300]],
  ])("with friendly fire %s leave the health %j", async (friendlyFire, health) => {
    const battle = await shoot({ base: "shell" }, [dummy([120, 100])], {
      friends: [dummy([110, 100])],
      rules: { friendlyFire },
    });
    flyOut(battle);
    expect([...battle.tanks.health]).toEqual(health);
  });

  test("hit what the model says, at any speed", () =>
    fc.assert(
      fc.asyncProperty(
        fc.noBias(fc.nat()),
        fc.constantFrom(20, 60, 700, 50_000),
        fc.boolean(),
        async (seed, speed, friendlyFire) => {
          const map = { rows: clutter(seededRandom(seed), 50, 50, 0.06) };
          const radii = [0.9, 0.4];
          const groups = ["big", "small"].map((type) => ({ type, count: 50, behavior: "manual" }));
          const types = { big: { radius: radii[0] }, small: { radius: radii[1] } };
          const battle = await start({
            ...versus(groups, groups, { seed, map, rules: { friendlyFire } }),
            types,
            weapons: { shell: { speed } },
          });
          const { count, team, type, barrel } = battle.tanks;
          const tanks = Array.from({ length: count }, (_, id) => ({
            at: positionOf(battle, id),
            radius: radii[type[id] - 1],
            alive: true,
          }));
          const walls = model.boxesOf(map);
          const health = tanks.map(() => 300);
          for (const [id, { at }] of tanks.entries()) {
            battle.command({ type: "fire", tank: id, weapon: "shell" });
            const end = [at[0] + speed * Math.cos(barrel[id]), at[1] + speed * Math.sin(barrel[id])];
            const victim = model.firstHit(
              walls,
              tanks,
              at,
              end,
              (other) => other !== id && (friendlyFire || team[other] !== team[id]),
            );
            if (victim >= 0) health[victim] -= 10;
          }
          battle.step(60);
          expect([...battle.tanks.health]).toEqual(health);
          expect(Math.min(...health)).toBeLessThan(300);
        },
      ),
      { seed: 7, numRuns: 25, endOnFailure: true },
    ));

  test("fractions of damage add up exactly", async () => {
    const rest = { weapons: { shell: { damage: 0.1, reload: 0.1 } }, types: { frail: { health: 1, weapons: [] } } };
    const battle = await start(versus([tank([100, 100])], [tank([103, 100], { type: "frail" })], rest));
    battle.run(200);
    expect(battle.teams[0]).toMatchObject({ hits: 10, kills: 1 });
  });
});

describe("seekers", () => {
  test.each([
    { enemies: 300, lockRange: 50, corners: [0] },
    { enemies: 6, lockRange: 30, corners: [0] },
    { enemies: 40, lockRange: 512, corners: [0, 450] },
    { enemies: 300, lockRange: 9, corners: [0, 3000] },
  ])("lock on the enemy that brute force finds, the lower id on a tie: %o", async ({ enemies, lockRange, corners }) => {
    // On a lattice many enemies are equally far, and no hull touches another.
    const random = seededRandom(enemies);
    const lattice = corners.flatMap((corner) =>
      Array.from({ length: 900 }, (_, place) =>
        [place % 30, Math.floor(place / 30)].map((step) => corner + 4 + 4 * step),
      ),
    );
    const at = lattice
      .map((point) => [random(), point])
      .sort(([a], [b]) => a - b)
      .map(([, point]) => point);
    const [shooters, targets] = [at.slice(0, 500), at.slice(500, 500 + enemies)];
    const battle = await start(
      versus([{ at: shooters, type: "shooter", heading: 0, behavior: "manual" }], [dummy([], { at: targets })], {
        map: { size: [3200, 3200] },
        weapons: { seeker: { lockRange } },
        types: { shooter: { radius: 1, weapons: ["seeker"] } },
      }),
    );
    for (const tank of shooters.keys()) battle.command({ type: "fire", tank, weapon: "seeker" });
    battle.step();
    const expected = shooters.map(([x, y]) => {
      // The left rail is half a radius from the centre.
      const gaps = targets.map(([toX, toY]) => (toX - x) ** 2 + (toY - y + 0.5) ** 2);
      const least = Math.min(...gaps);
      return least <= lockRange ** 2 ? shooters.length + gaps.indexOf(least) : -1;
    });
    const { owner, target } = battle.missiles;
    expect(shooters.map((_, id) => target[owner.indexOf(id)])).toEqual(expected);
    expect(expected.filter((id) => id >= 0).length).toBeGreaterThan(100);
  });

  test("leave from the left and right rail in turn, six a second, with ids of their own", async () => {
    const battle = await shoot({ base: "seeker" }, []);
    for (let tick = 0; tick < 40; tick++) {
      battle.step();
      battle.command({ type: "fire", tank: 0, weapon: "tested" });
    }
    const { id, y, vx } = battle.missiles;
    const inOrder = [...id.keys()].sort((a, b) => id[a] - id[b]);
    expect(inOrder.map((row) => [id[row], Math.sign(y[row] - 100), vx[row]])).toEqual([
      [0, -1, 24],
      [1, 1, 24],
      [2, -1, 24],
      [3, 1, 24],
    ]);
  });

  test("follow the law of pursuit tick by tick", async () => {
    const battle = await shoot({ base: "seeker" }, [dummy([90, 130])]);
    let [x, y, vx, vy] = [100, 99.55, 24, 0];
    for (let tick = 0; tick < 50; tick++) {
      const pull = 3.6 / Math.hypot(90 - x, 130 - y);
      [vx, vy] = [vx + (90 - x) * pull, vy + (130 - y) * pull];
      [vx, vy] = [vx, vy].map((part) => (24 * part) / Math.hypot(vx, vy));
      [x, y] = [x + vx / 60, y + vy / 60];
      battle.step();
      expect(Math.hypot(battle.missiles.x[0] - x, battle.missiles.y[0] - y)).toBeLessThan(1e-3);
    }
  });

  test("keep their lock when another enemy comes nearer, and lock again when the target dies", async () => {
    const types = { frail: { health: 10, weapons: [] } };
    const sniper = tank([145, 120], { heading: -90, behavior: "manual" });
    const battle = await shoot({ base: "seeker" }, [tank([145, 100], { type: "frail" })], { types, friends: [sniper] });
    battle.step();
    battle.command({ type: "spawn", team: "blue", group: dummy([120, 85]) });
    battle.command({ type: "fire", tank: 1, weapon: "shell" });
    const lock = () => battle.missiles.target[battle.missiles.owner.indexOf(0)];
    stepUntil(battle, () => {
      expect(lock()).toBe(2);
      return battle.tanks.health[2] === 0;
    });
    battle.step();
    expect(lock()).toBe(3);
    flyOut(battle);
    expect(battle.tanks.health[3]).toBe(290);
  });

  test("fly straight with no lock, and keep looking", async () => {
    const battle = await shoot({ base: "seeker" }, [dummy([160, 120])]);
    battle.step(20);
    expect([battle.missiles.target[0], battle.missiles.vy[0]]).toEqual([-1, 0]);
    battle.step(30);
    expect(battle.missiles.target[0]).toBe(1);
    expect(flyOut(battle)).toBe(100);
  });

  test("turn toward their rail's side when the target is dead astern", async () => {
    const battle = await shoot({ base: "seeker" }, [dummy([85, 99.55])]);
    battle.step(3);
    expect(battle.missiles.vy[0]).toBeLessThan(-1);
    flyOut(battle);
    expect(battle.tanks.health[1]).toBe(290);
  });

  describe.each(["pursuit", "lead", "proportional"])("guided by %s", (guidance) => {
    test.each([[[100, 102.2]], [[85, 99.55]], [[100, 99.55]]])("hit or run out with the target at %j", async (at) => {
      expect(flyOut(await shoot({ base: "seeker", guidance }, [dummy(at)]))).toBeLessThanOrEqual(100);
    });

    test("hit a weaving target within their steering limit", async () => {
      const battle = await shoot({ base: "seeker", guidance }, [
        dummy([115, 115], { heading: 180, behavior: "manual" }),
      ]);
      battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0.5 });
      let before = 0;
      for (battle.step(); battle.missiles.count > 0; battle.step()) {
        const course = Math.atan2(battle.missiles.vy[0], battle.missiles.vx[0]);
        expect(Math.abs(course - before)).toBeLessThanOrEqual(Math.asin(3.6 / 24) + 1e-5);
        before = course;
      }
      expect(battle.tanks.health[1]).toBe(290);
    });
  });
});

describe("the salvo", () => {
  test("sends one missile to each enemy in range, in a ring, over walls and other tanks", async () => {
    const types = { tough: { health: 1e9, weapons: [] } };
    const enemies = [
      [140, 100],
      [70, 80],
      [100, 145],
      [100, 151],
    ].map((at) => tank(at, { type: "tough" }));
    const rest = {
      types,
      map: { rows: rows(100, 100, [60, 0, 2, 100]) },
      friends: [dummy([110, 100])],
      rules: { friendlyFire: true },
    };
    const battle = await shoot({ base: "salvo" }, enemies, rest);
    battle.step();
    const { target, vx, vy } = battle.missiles;
    expect([...target].sort()).toEqual([2, 3, 4]);
    expect(Math.hypot(vx[0] + vx[1] + vx[2], vy[0] + vy[1] + vy[2])).toBeLessThan(1);
    flyOut(battle);
    expect([...battle.tanks.health]).toEqual([300, 300, 0, 0, 0, 1e9]);
  });

  test.each([[[100, 102]], [[97, 100]], [[100, 100]]])(
    "reaches a fast circling target that starts at %j",
    async (at) => {
      const types = { fast: { speed: 27, turnRate: 400, weapons: [] } };
      const battle = await shoot({ base: "salvo" }, [tank(at, { type: "fast", behavior: "manual" })], { types });
      battle.command({ type: "drive", tank: 1, throttle: 1, turn: 1 });
      flyOut(battle);
      expect(battle.tanks.health[1]).toBe(0);
    },
  );

  test("bursts harmlessly when its target has died", async () => {
    const sniper = tank([140, 110], { heading: -90, behavior: "manual" });
    const types = { frail: { health: 10, weapons: [] } };
    const battle = await shoot({ base: "salvo" }, [tank([140, 100], { type: "frail" }), dummy([155, 100])], {
      types,
      friends: [sniper],
    });
    battle.command({ type: "fire", tank: 1, weapon: "shell" });
    expect(flyOut(battle)).toBe(11);
    expect(battle.tanks.health[3]).toBe(300);
  });

  test("makes room for a hundred thousand missiles at once", async () => {
    const army = (x) => [
      { type: "launcher", count: 250, area: [x, 0, 40, 40], heading: x ? 180 : 0, behavior: "hold" },
    ];
    const rest = {
      types: { launcher: { weapons: ["salvo"], sight: { range: 100 }, attackRange: 100 } },
      weapons: { salvo: { lockRange: 100, damage: 1 } },
    };
    const battle = await start(versus(army(0), army(44), rest), { threads: 2 });
    battle.step(20);
    expect([battle.missiles.count, new Set(battle.missiles.id).size].every((count) => count > 100_000)).toBe(true);
    expect(battle.teams.map((team) => team.shots)).toEqual([62_500, 62_500]);
  });
});
