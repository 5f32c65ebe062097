import { spawnSync } from "node:child_process";
import { createBattle, InputError, loadScenario, scaleScenario } from "enfilade";
import { describe, expect, test } from "vitest";
import { distance, dummy, positionOf, rows, start, tank, versus } from "../support/battles.js";

describe("placement", () => {
  test("ids count up through teams and groups, and `at` is exact", async () => {
    const battle = await start(
      versus(
        [
          {
            at: [
              [10.5, 20.25],
              [30, 40],
            ],
            heading: 270,
          },
          { count: 2, type: "dummy" },
        ],
        [{ count: 1 }],
      ),
    );
    const { count, x, y, heading, team, group, type, health } = battle.tanks;
    expect([count, x[0], y[0], heading[0]]).toEqual([5, 10.5, 20.25, Math.fround(-Math.PI / 2)]);
    expect([team, group, type, health].map((column) => [...column])).toEqual([
      [0, 0, 0, 0, 1],
      [0, 0, 1, 1, 2],
      [0, 0, 1, 1, 0],
      Array(5).fill(300),
    ]);
  });

  test("tanks start inside their area, clear of all others, facing every way", async () => {
    const battle = await start(
      versus([{ count: 200, area: [10, 20, 40, 30] }], [tank([30, 30]), { count: 90, area: [10, 20, 40, 30] }]),
    );
    const points = Array.from({ length: 291 }, (_, id) => positionOf(battle, id));
    expect(points.every(([x, y]) => x >= 10 && x <= 50 && y >= 20 && y <= 50)).toBe(true);
    expect(points.every((a, id) => points.slice(0, id).every((b) => distance(a, b) >= 1.8))).toBe(true);
    expect(new Set(battle.tanks.heading.map((heading) => Math.floor((heading * 4) / Math.PI))).size).toBe(8);
  });

  test("1,000 tanks on a 4 × 4 map are refused with how many fit", async () => {
    await expect(createBattle(versus([{ count: 1000 }], [], { map: { size: [4, 4] } }))).rejects.toThrow(
      /groups\[0\]\.count.*at most 4 fit/,
    );
  });

  test("nobody starts in a sealed courtyard", async () => {
    const map = { rows: rows(30, 30, [0, 0, 12, 12], [1, 1, 10, 10, "."], [15, 15, 10, 10], [16, 16, 8, 8, "."]) };
    const battle = await start(versus([{ count: 600 }], [], { map }));
    for (let id = 0; id < 600; id++) expect(battle.pathLength(positionOf(battle, id), [59, 1])).toBeLessThan(Infinity);
  });
});

describe("the end", () => {
  const lethal = { weapons: { shell: { damage: "lethal" } } };

  test("in a mirrored duel both die on the same tick", async () => {
    const battle = await start(
      versus([tank([100, 100], { heading: 30 })], [tank([120, 100], { heading: 150 })], lethal),
    );
    battle.run();
    expect([battle.outcome.winner, battle.outcome.reason, ...battle.tanks.health]).toEqual([null, "elimination", 0, 0]);
  });

  test("a team is in while it has a missile in the air", async () => {
    const rest = {
      weapons: { ...lethal.weapons, slow: { base: "shell", speed: 10, fuel: 3, damage: "lethal" } },
      types: { slow: { weapons: ["slow"] } },
    };
    const battle = await start(versus([tank([100, 100])], [tank([120, 100], { type: "slow", heading: 180 })], rest));
    battle.step(60);
    expect([battle.tanks.health[1], battle.outcome]).toEqual([0, null]);
    battle.run();
    expect(battle.outcome.winner).toBe(null);
  });

  test("time runs out in a draw, also for a lone team, and the outcome stands afterwards", async () => {
    const battle = await start({ teams: [{ name: "alone", groups: [{ count: 3 }] }], end: { ticks: 50 } });
    battle.step(80);
    expect([battle.tick, battle.outcome]).toEqual([80, { winner: null, reason: "time", tick: 50 }]);
  });

  test.each([true, false])("with capture %s, a tank within 3 of an enemy flag", async (capture) => {
    const battle = await start(
      versus(
        [dummy([100, 100], { behavior: "goal" })],
        { flag: [130, 100], groups: [dummy([300, 300])] },
        { end: { capture } },
      ),
    );
    battle.run(400);
    expect(battle.outcome).toEqual(capture ? { winner: "red", reason: "capture", tick: 270 } : null);
  });

  test("1 against 1,000 runs, and so does a team with no tanks", async () => {
    const lopsided = await start(versus([{ count: 1 }], [{ count: 1000 }]));
    const unopposed = await start(versus([{ count: 5 }], []));
    for (const battle of [lopsided, unopposed]) battle.run();
    expect([lopsided.outcome.winner, unopposed.outcome]).toEqual([
      "blue",
      { winner: "red", reason: "elimination", tick: 1 },
    ]);
  });

  test("another tick rate gives the same battle in coarser steps", async () => {
    const secondsAt = async (tickRate) => {
      const battle = await start(
        versus([tank([100, 100], { behavior: "advance" })], [dummy([190, 100])], { tickRate }),
      );
      battle.run();
      return battle.outcome.tick / tickRate;
    };
    for (const tickRate of [10, 60, 240]) expect(Math.abs((await secondsAt(tickRate)) - 39.5)).toBeLessThan(0.2);
  });
});

describe("one seed gives one result", () => {
  const small = async (name, tanks) => scaleScenario(await loadScenario(name), tanks);

  test("however steps are split, and whoever reads or draws meanwhile", async () => {
    const scenario = await small("siege", 1500);
    const [whole, pieces] = [await start(scenario), await start(scenario, { threads: 3, events: true })];
    whole.step(700);
    for (let ticks = 1; pieces.tick < 700; ticks++) {
      pieces.step(Math.min(ticks, 700 - pieces.tick));
      pieces.frame(0);
      pieces.pathLength([10, 10], [pieces.tanks.x[ticks], pieces.tanks.y[ticks]]);
      pieces.hash();
    }
    expect(pieces.hash()).toBe(whole.hash());
  });

  test("and another seed gives another", async () => {
    const scenario = await small("melee", 200);
    const battles = await Promise.all([1, 2, 3, 1].map((seed) => start({ ...scenario, seed })));
    for (let round = 0; round < 5; round++) for (const battle of battles) battle.step(20);
    const hashes = battles.map((battle) => battle.hash());
    expect([new Set(hashes).size, hashes[3]]).toEqual([3, hashes[0]]);
  });
});

describe("memory and threads", () => {
  test.each([1, 3])(
    "a battle on %d threads grows from 1,000 tanks to a million, and can be read and drawn",
    async (threads) => {
      const wanderers = (count) => ({ count, behavior: "wander" });
      const battle = await start(versus([wanderers(1000)], [], { map: { size: [4000, 4000] } }), { threads });
      battle.step();
      const before = battle.tanks.x;
      battle.command({ type: "spawn", team: "blue", group: wanderers(999_000) });
      battle.step(2);
      const { x, health } = battle.tanks;
      expect([x.length, health[999_999], before.length]).toEqual([1_000_000, 300, 1000]);
      expect(Math.abs(x[500] - before[500])).toBeLessThan(0.1);
      const { tanks } = battle.frame(0);
      expect([tanks.count, tanks.tileStart.at(-1)]).toEqual([1_000_000, 1_000_000]);
      expect(tanks.position[2 * 777]).toBe(x[tanks.id[777]]);
    },
  );

  test("a thousand small battles live side by side", async () => {
    const battles = [];
    for (let index = 0; index < 1000; index++)
      battles.push(await start(versus([{ count: 5 }], [{ count: 5 }], { map: { size: [30, 30] } })));
    for (const battle of battles) battle.step(30);
    expect(new Set(battles.map((battle) => battle.hash())).size).toBe(1);
  });

  test("a forgotten threaded battle does not keep Node alive", () => {
    const script = `import { createBattle } from "enfilade";
      const battle = await createBattle({ teams: [{ name: "a", groups: [{ count: 2000 }] }] }, { threads: 3 });
      battle.step(5);
      console.log(battle.threads, battle.tick);`;
    const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
      encoding: "utf8",
      timeout: 60_000,
    });
    expect([status, stdout]).toEqual([0, "3 5\n"]);
  });
});

describe("misuse gets a plain error", () => {
  test.each([
    [{ type: "drive", tank: 7, throttle: 1, turn: 0 }, /no tank 7/],
    [{ type: "drive", tank: 0, throttle: Number.NaN, turn: 0 }, /throttle/],
    [{ type: "aim", tank: 0, at: [1] }, /point/],
    [{ type: "fire", tank: 0, weapon: "seeker" }, /carries no "seeker"; it carries shell/],
    [{ type: "strike", building: 0, at: [1, 1] }, /no building 0/],
    [{ type: "spawn", team: "rde", group: { count: 1 } }, /"red"/],
    [{ type: "order", tanks: [0], behavior: "patrol" }, /waypoints/],
    [{ type: "dance" }, /type/],
  ])("%j", async (command, message) => {
    const [battle, untouched] = [await start(versus([tank([9, 9])], [])), await start(versus([tank([9, 9])], []))];
    expect(() => battle.command(command)).toThrow(InputError);
    expect(() => battle.command(command)).toThrow(message);
    battle.step();
    untouched.step();
    expect(battle.hash()).toBe(untouched.hash());
  });

  test("bad ticks, bad threads and a disposed battle", async () => {
    await expect(createBattle(versus([], []), { threads: 0 })).rejects.toThrow(/threads/);
    const battle = await start(versus([], []));
    for (const ticks of [-1, 1.5, Number.NaN]) expect(() => battle.step(ticks)).toThrow(/whole number/);
    battle.dispose();
    expect(() => battle.step()).toThrow(/disposed/);
    expect(() => battle.tanks.x).toThrow(/disposed/);
  });
});

test("a tiny battle goes the same in the memory that another has left", async () => {
  const scenarios = await Promise.all(
    ["war", "trained-army", "siege", "cat-and-mouse", "flocks", "island-war"].map(async (name) =>
      scaleScenario(await loadScenario(name), 100),
    ),
  );
  const fight = (battle) => {
    battle.step(200);
    return battle.hash();
  };
  // While all are open, at most the first has a used memory.
  await start(scenarios[0]);
  const fresh = [];
  for (const scenario of scenarios) fresh.push(fight(await start(scenario)));
  for (const index of [0, 1, 2, 3, 4, 5, 3, 1, 1, 0, 4, 2]) {
    const battle = await createBattle(scenarios[index]);
    expect(fight(battle), `scenario ${index}`).toBe(fresh[index]);
    battle.dispose();
  }
});
