// Each weapon is used by what it can do to its target from where it stands.
import { EventKind, restoreBattle } from "enfilade";
import { describe, expect, test } from "vitest";
import { distance, dummy, positionOf, rows, start, stepUntil, tank, versus } from "../support/battles.js";

const PROOF = { front: 1, side: 1, rear: 1 };
const options = { threads: 1, events: true };
const countOf = (battle, kind, weapon) =>
  battle.events.kind.filter((each, row) => each === kind && battle.weapons[battle.events.weapon[row]] === weapon)
    .length;
const attacker = (at, rest = {}) => tank(at, { type: "red", behavior: "advance", ...rest });

describe("reach", () => {
  const weapons = { dart: { base: "shell", damage: 50, fuel: 0.2, ammo: 3 } };
  const types = { red: { weapons: ["shell", "dart"] } };

  test.each([
    [25, 0],
    [11, 3],
  ])("at %i units, %i darts that fly 12 are fired beside the shells, and all hit", async (gap, darts) => {
    const battle = await start(versus([attacker([50, 50])], [dummy([50 + gap, 50])], { weapons, types }), options);
    battle.step(400);
    expect([EventKind.launch, EventKind.hit].map((kind) => countOf(battle, kind, "dart"))).toEqual([darts, darts]);
    expect(countOf(battle, EventKind.hit, "shell")).toBe(7);
  });

  test.each([
    [25, 0],
    [13, 3],
  ])("at a building %i units off, %i are", async (gap, darts) => {
    const blue = { buildings: [{ type: "base", at: [50 + gap + (gap % 2), 50] }] };
    const battle = await start(versus([attacker([51, 50])], blue, { weapons, types }), options);
    battle.step(400);
    expect([EventKind.launch, EventKind.hit].map((kind) => countOf(battle, kind, "dart"))).toEqual([darts, darts]);
  });

  test("a command still fires any weapon", async () => {
    const battle = await start(versus([attacker([50, 50])], [dummy([75, 50])], { weapons, types }), options);
    battle.command({ type: "fire", tank: 0, weapon: "dart" });
    battle.step();
    expect(countOf(battle, EventKind.launch, "dart")).toBe(1);
  });

  test("a salvo has a missile for each enemy that its fuel reaches, and those at its very end arrive", async () => {
    const blue = [dummy([110, 100]), dummy([80.2, 100]), dummy([100, 119.8]), dummy([100, 60])];
    const rest = { weapons: { salvo: { speed: 20, fuel: 1, ammo: 1 } }, types: { red: { weapons: ["salvo"] } } };
    const battle = await start(versus([attacker([100, 100])], blue, rest));
    battle.step(120);
    expect(battle.teams[0]).toMatchObject({ shots: 3, kills: 3 });
  });

  test("a tank closes to the range of the weapon that hurts", async () => {
    const rest = { weapons: { ...weapons, shell: { damage: 0 } }, types };
    const battle = await start(versus([attacker([50, 50])], [dummy([90, 50])], rest));
    battle.step(600);
    expect(battle.tanks.health[1]).toBe(150);
  });

  test.each(["silo", "nukeSilo"])("a %s launches only at what its fuel reaches", async (type) => {
    const short = { speed: 50, altitude: 20, fuel: 3, reload: 1, blast: 4 };
    const blue = { buildings: [120, 390].map((x) => ({ type: "base", at: [x, 200] })) };
    const red = { buildings: [{ type, at: [20, 200] }] };
    const battle = await start(versus(red, blue, { weapons: { cruise: short, nuke: short } }), options);
    battle.step(1200);
    expect([...battle.buildings.health]).toEqual([500, 0, 500]);
    expect(battle.events.kind).not.toContain(EventKind.burst);
  });
});

describe("a runner", () => {
  const chaseOf = (red, weapons, behavior = "advance") =>
    versus([attacker([10, 30], { behavior })], [tank([70, 30], { type: "van", behavior: "goal", goal: [1990, 30] })], {
      map: { size: [2000, 60] },
      weapons,
      types: { red: { attackRange: 60, sight: { range: 60 }, ...red }, van: { speed: 4, health: 50, weapons: [] } },
    });

  describe.each(["advance", "tactical"])("is closed on by %s", (behavior) => {
    test.each(["shell", "seeker", "salvo"])("until every %s arrives", async (weapon) => {
      const short = { speed: 20, fuel: 1.5, reload: 2, damage: 10, ammo: 5 };
      const battle = await start(chaseOf({ weapons: [weapon] }, { [weapon]: short }, behavior));
      battle.run(6000);
      expect(battle.outcome?.winner).toBe("red");
      expect(battle.teams[0]).toMatchObject({ shots: 5, hits: 5 });
    });
  });

  test("that no shot can catch gives way to a tank that stands farther off", async () => {
    const blue = [tank([60, 50], { type: "hare", behavior: "goal", goal: [390, 50] }), dummy([85, 60])];
    const types = { red: { attackRange: 60, sight: { range: 60 } }, hare: { speed: 12, weapons: [] } };
    const battle = await start(
      versus([tank([50, 50], { type: "red" })], blue, { types, weapons: { shell: { speed: 10, fuel: 6 } } }),
    );
    battle.step(90);
    expect([battle.tanks.sees[0], battle.tanks.target[0]]).toEqual([1, 2]);
  });

  test("that is attacked only now and then is still attacked in vain", async () => {
    // The van leaves the range again whenever the tank halts.
    const battle = await start(chaseOf({ attackRange: 30, speed: 8 }, { shell: { damage: 0 } }));
    stepUntil(battle, () => battle.tanks.target[0] === 1);
    battle.step(22 * 60);
    expect(distance(positionOf(battle, 0), positionOf(battle, 1))).toBeLessThan(20);
  });
});

describe("what cannot be hurt", () => {
  const maps = {
    "in the open": { size: [300, 100] },
    "among walls": { rows: rows(150, 50, [20, 0, 2, 35], [90, 15, 2, 35]) },
  };
  const prey = dummy([280, 20]);
  const base = { type: "base", at: [100, 50], health: 1e6 };

  describe.each(Object.keys(maps))("%s", (ground) => {
    const fight = async (behavior, blue, rest) => {
      const battle = await start(versus([attacker([10, 50], { behavior })], blue, { map: maps[ground], ...rest }));
      stepUntil(battle, () => battle.tanks.health[1] === 0, 9000);
      return battle;
    };

    test.each(["advance", "tactical"])("a launcher on %s passes a base", async (behavior) => {
      await fight(behavior, { groups: [prey], buildings: [base] }, { types: { red: { weapons: ["salvo"] } } });
    });

    test("so does one that has spent its shells on it", async () => {
      const rest = { weapons: { shell: { ammo: 3 } }, types: { red: { weapons: ["shell", "salvo"] } } };
      const battle = await fight("advance", { groups: [prey], buildings: [base] }, rest);
      expect(battle.buildings.health[0]).toBe(1e6 - 30);
    });

    test.each(["advance", "tactical"])(
      "a gun on %s passes a tank that is proof against it, though that shoots",
      async (behavior) => {
        const types = { red: { health: 1e4 }, bunker: { armor: PROOF, sight: { angle: 360 } } };
        const battle = await fight(behavior, [prey, tank([100, 50], { type: "bunker" })], { types });
        expect(battle.teams[1].hits).toBeGreaterThan(0);
        expect(battle.teams[0].shots).toBeLessThan(33);
      },
    );
  });

  test("a tank that holds shoots past it, at a tank and then at a building", async () => {
    const blue = {
      groups: [tank([60, 54], { type: "bunker" }), dummy([75, 50])],
      buildings: [{ type: "base", at: [70, 40] }],
    };
    const battle = await start(versus([tank([50, 50])], blue, { types: { bunker: { armor: PROOF, weapons: [] } } }));
    battle.step(90 * 60);
    expect([battle.tanks.health[2], battle.buildings.health[0]]).toEqual([0, 0]);
  });

  test("it is attacked once nothing else is left, but gets no limited shot", async () => {
    const rest = {
      weapons: { dart: { base: "shell", ammo: 3 } },
      types: { red: { weapons: ["shell", "dart"] }, bunker: { armor: PROOF, weapons: [] } },
    };
    const battle = await start(versus([attacker([10, 50])], [tank([100, 50], { type: "bunker" })], rest), options);
    battle.step(900);
    expect(countOf(battle, EventKind.launch, "shell")).toBeGreaterThan(0);
    expect(countOf(battle, EventKind.launch, "dart")).toBe(0);
  });

  test.each([{ front: 1 }, { front: 1, side: 1 }])("armour of %o is driven round", async (armor) => {
    const rest = { weapons: { shell: { ammo: 40 } }, types: { red: {}, wedge: { armor, health: 30, weapons: [] } } };
    const battle = await start(
      versus([attacker([100, 200])], [tank([160, 200], { type: "wedge", heading: 180 })], rest),
    );
    battle.run(6000);
    expect(battle.outcome?.winner).toBe("red");
  });

  test("routes that leave some out are the same after a snapshot, on a map large enough to delay them", async () => {
    const red = ["red", "default"].map((type) => ({ type, count: 20, area: [0, 0, 150, 600] }));
    const blue = {
      groups: ["bunker", "default"].map((type, index) => ({ type, count: 10, area: [200 + 200 * index, 0, 150, 600] })),
      buildings: [{ type: "base", at: [170, 300] }],
    };
    const types = { red: { weapons: ["salvo"] }, bunker: { armor: PROOF } };
    const battle = await start(versus(red, blue, { map: { generate: "city", size: [600, 600] }, types }));
    battle.step(121);
    const copy = await restoreBattle(battle.snapshot(), { threads: 2 });
    for (const each of [battle, copy]) each.step(600);
    expect(copy.hash()).toBe(battle.hash());
    copy.dispose();
  });
});

describe("`tactical`", () => {
  const firstKill = async (tough) => {
    const blue = [tank([70, 50], { type: "tough" }), tank([74, 56], { type: "plain" })];
    const types = {
      red: { sight: { angle: 360 } },
      tough: { weapons: [], ...tough },
      plain: { weapons: [], health: 100 },
    };
    const battle = await start(versus([attacker([50, 50], { behavior: "tactical" })], blue, { types }));
    const tick = stepUntil(battle, () => battle.teams[0].kills > 0);
    return { victim: battle.tanks.health.indexOf(0), tick, at: positionOf(battle, 0) };
  };

  test("first kills the tank that takes the fewest shots, however its toughness is made up", async () => {
    const unarmored = await firstKill({ health: 400 });
    expect(unarmored.victim).toBe(2);
    expect(await firstKill({ health: 40, armor: { front: 0.9, side: 0.9, rear: 0.9 } })).toEqual(unarmored);
    expect((await firstKill({ health: 40 })).victim).toBe(1);
  });
});

describe("air defence", () => {
  const raid = async (starts, interceptor, batteries = starts.length) => {
    const red = { buildings: starts.map((at) => ({ type: "silo", at, manual: true })) };
    const blue = {
      buildings: Array.from({ length: batteries }, (_, index) => ({ type: "airDefense", at: [200, 194 + 6 * index] })),
    };
    const battle = await start(versus(red, blue, { weapons: { interceptor } }), options);
    for (const building of starts.keys()) battle.command({ type: "strike", building, at: [200, 200] });
    battle.step(900);
    return battle;
  };

  test.each([
    [
      "together",
      [
        [20, 200],
        [380, 200],
        [200, 20],
      ],
    ],
    [
      "one after another",
      [
        [100, 200],
        [340, 200],
        [200, 10],
      ],
    ],
  ])("slow batteries take one each of missiles that come %s", async (_, starts) => {
    const battle = await raid(starts, { reload: 30 });
    expect(battle.teams[1]).toMatchObject({ buildings: 3, shots: 3 });
  });

  test("quick ones also take one each first", async () => {
    const battle = await raid(
      [
        [20, 197],
        [380, 197],
      ],
      {},
    );
    const { kind, tick } = battle.events;
    const [first, second] = tick.filter((_, row) => kind[row] === EventKind.intercept);
    expect(second - first).toBeLessThan(3);
  });

  test("a battery waits until its interceptor's fuel reaches", async () => {
    const battle = await raid([[20, 200]], { reload: 30, fuel: 0.3 });
    expect(battle.teams[1]).toMatchObject({ buildings: 1, shots: 1 });
  });
});

describe("the outcome", () => {
  const decided = async () => {
    const battle = await start(versus([dummy([50, 50])], [tank([70, 50], { heading: 180 })]));
    battle.run();
    expect(battle.outcome.winner).toBe("blue");
    return battle;
  };

  test("is open again when the loser is reinforced, and `run` fights it out", async () => {
    const battle = await decided();
    const { tick } = battle;
    battle.command({ type: "spawn", team: "red", group: { count: 8, area: [20, 30, 20, 40] } });
    battle.run(1);
    expect(battle.outcome).toBeNull();
    battle.run();
    expect(battle.outcome).toEqual({ winner: "red", reason: "elimination", tick: battle.tick });
    expect(battle.tick).toBeGreaterThan(tick + 100);
  });

  test("stands when the winner is", async () => {
    const battle = await decided();
    const { outcome } = battle;
    battle.command({ type: "spawn", team: "blue", group: { count: 8 } });
    battle.run();
    expect(battle.tick).toBe(outcome.tick);
    battle.step(5);
    expect(battle.outcome).toEqual(outcome);
  });
});
