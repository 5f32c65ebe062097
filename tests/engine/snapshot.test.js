import { readFileSync } from "node:fs";
import { builtInScenarios, diffSnapshots, loadScenario, restoreBattle, scaleScenario } from "enfilade";
import { describe, expect, onTestFinished, test } from "vitest";
import fixture from "../fixtures/format-1.json";
import { start, tank, versus } from "../support/battles.js";
import { eventful, giveCommands, picture, playScript } from "../support/eventful.js";
import { editSnapshot } from "../support/file-format.js";

async function restore(bytes, options = { threads: 1 }) {
  const battle = await restoreBattle(bytes, options);
  onTestFinished(() => battle.dispose());
  return battle;
}

function expectSameState(a, b) {
  if (a.hash() !== b.hash()) expect(diffSnapshots(a.snapshot(), b.snapshot())).toBeNull();
  expect(b.hash()).toBe(a.hash());
}

const sameBytes = (a, b) => Buffer.compare(a, b) === 0;

describe("a restored battle", () => {
  test("has the same hash on every later tick, whichever tick it was saved on", async () => {
    const battle = await start(eventful);
    const hashes = [];
    const saved = [];
    let sawMissilesAndUnclearedRuin = false;
    for (let standing = battle.buildings.count; battle.tick < 700; battle.step()) {
      giveCommands(battle);
      hashes.push(battle.hash());
      const before = standing;
      standing = battle.buildings.health.filter((health) => health > 0).length;
      // Routes change every 60 ticks, and only then learn of a fallen building.
      const hasNewRuin = standing < before && battle.tick % 60 !== 0;
      sawMissilesAndUnclearedRuin ||= hasNewRuin && battle.missiles.count > 0;
      if (hasNewRuin || [0, 1, 59, 60, 61, 199, 200, 201, 333, 439].includes(battle.tick))
        saved.push(battle.snapshot());
    }
    expect(sawMissilesAndUnclearedRuin).toBe(true);

    for (const snapshot of saved) {
      const restored = await restore(snapshot);
      const first = restored.tick;
      const found = [restored.hash()];
      // The commands of its own tick are in the snapshot.
      for (restored.step(); restored.tick < 700; restored.step()) {
        giveCommands(restored);
        found.push(restored.hash());
      }
      expect(found, `from tick ${first}`).toEqual(hashes.slice(first));
    }
  });

  test.each(Object.keys(builtInScenarios))("carries %s on, on another thread count", async (name) => {
    const scenario = await loadScenario(name);
    const battle = await start(name === "skirmish" ? scenario : scaleScenario(scenario, 400));
    battle.step(359);
    const snapshot = battle.snapshot();
    const restored = await restore(snapshot, { threads: 2 });
    expect(sameBytes(restored.snapshot(), snapshot)).toBe(true);
    expect(restored.teams).toEqual(battle.teams);
    for (const ticks of [1, 1, 1, 150]) {
      for (const each of [battle, restored]) each.step(ticks);
      expectSameState(battle, restored);
    }
    expect(sameBytes(restored.snapshot(), battle.snapshot())).toBe(true);
  });

  test("shows the same ground, and answers the same questions", async () => {
    const battle = await start(eventful);
    playScript(battle, 500);
    const restored = await restore(battle.snapshot());
    expect(battle.scene().ground.heights.some((height) => height < 0)).toBe(true);
    expect(restored.scene()).toEqual(battle.scene());
    const acrossRuin = [
      [52, 40],
      [52, 52],
    ];
    expect(restored.lineOfSight(...acrossRuin)).toBe(true);
    expect(restored.pathLength(...acrossRuin)).toBe(battle.pathLength(...acrossRuin));
  });

  test("keeps its outcome, and takes new commands as the original does", async () => {
    const battle = await start(versus([tank([10, 10])], [], { types: { default: { speed: 9 } } }));
    battle.step(5);
    const restored = await restore(battle.snapshot());
    expect(restored.outcome).toEqual({ winner: "red", reason: "elimination", tick: 1 });
    for (const each of [battle, restored]) {
      each.command({ type: "spawn", team: "blue", group: { count: 5, area: [20, 0, 20, 20], behavior: "hold" } });
      each.command({ type: "order", tanks: [0, 3], behavior: "goal", goal: [90, 90] });
      each.step(100);
    }
    expectSameState(battle, restored);
  });

  test("may have no tanks at all", async () => {
    const battle = await start(
      versus({ buildings: [{ type: "silo", at: [10, 10] }] }, { buildings: [{ type: "base", at: [90, 10] }] }),
    );
    battle.step(30);
    const restored = await restore(battle.snapshot());
    for (const each of [battle, restored]) each.run(1000);
    expect(restored.outcome.winner).toBe("red");
    expectSameState(battle, restored);
  });
});

test("taking snapshots does not change the battle", async () => {
  const [watched, left] = [await start(eventful), await start(eventful)];
  for (let tick = 50; tick <= 400; tick += 50) {
    playScript(watched, tick);
    watched.snapshot();
  }
  playScript(left, 400);
  expectSameState(watched, left);
});

test("a queued command is a copy, which the caller cannot change", async () => {
  const [battle, twin] = [await start(eventful), await start(eventful)];
  const at = [5, 5];
  battle.command({ type: "aim", tank: 0, at });
  twin.command({ type: "aim", tank: 0, at: [5, 5] });
  at[0] = 99;
  expect(diffSnapshots(battle.snapshot(), twin.snapshot())).toBeNull();
  expect(() => battle.command({ type: "aim", tank: 0, at: [1e300, 0] })).toThrow(/over the limit/);
});

describe("a snapshot from another release", async () => {
  const old = readFileSync(new URL("../fixtures/format-1.snapshot", import.meta.url));

  test("of format 1 opens, with its queued commands", async () => {
    const battle = await restore(old);
    expect(picture(battle)).toEqual(fixture.keyframes[1]);
    const { count } = battle.tanks;
    battle.step(100);
    expect(battle.tanks.count).toBe(count + 4);
  });

  test("may have its columns in another order, of other types, with other numbers for names, and more", async () => {
    const rearranged = editSnapshot(old, ({ header, listing, tanks }) => {
      header.tables.reverse();
      listing("tanks").columns.reverse();
      listing("tanks", "x").type = "f64";
      const { names } = listing("tanks", "state");
      names.reverse();
      tanks.state = tanks.state.map((state) => names.length - 1 - state);
      listing("tanks").columns.push({ name: "morale", type: "f32" });
      tanks.morale = tanks.y;
    });
    expect(diffSnapshots(rearranged, old)).toBeNull();
  });

  test("may lack a column or a field, which then takes its default", async () => {
    const lacking = editSnapshot(old, ({ header, listing }) => {
      listing("tanks").columns = listing("tanks").columns.filter(({ name }) => name !== "sees" && name !== "vx");
      delete header.scenario.types[0].sight.mount;
    });
    const battle = await restore(lacking);
    expect(new Set(battle.tanks.sees)).toEqual(new Set([-1]));
    expect(new Set(battle.tanks.vx)).toEqual(new Set([0]));
    battle.step(10);
    expect(Math.max(...battle.tanks.sees)).toBeGreaterThan(0);
  });
});

describe("diffSnapshots", () => {
  async function saved(scenario = eventful, tick = 150) {
    const battle = await start(scenario);
    playScript(battle, tick);
    return battle.snapshot();
  }

  test("names the lowest unit that differs, and its column", async () => {
    const snapshot = await saved();
    const edited = editSnapshot(snapshot, ({ tanks }) => {
      tanks.heading[9] = 1;
      tanks.barrel[7] = 0.5;
    });
    expect(diffSnapshots(snapshot, snapshot)).toBeNull();
    expect(diffSnapshots(snapshot, edited)).toMatchObject({
      tick: 150,
      table: "tanks",
      unit: 7,
      column: "barrel",
      b: 0.5,
    });
  });

  test("names a missile that only one has", async () => {
    const snapshot = await saved();
    let lost;
    const edited = editSnapshot(snapshot, ({ missiles, listing }) => {
      lost = missiles.id[2];
      listing("missiles").rows--;
      for (const name of Object.keys(missiles)) missiles[name] = missiles[name].filter((_, row) => row !== 2);
    });
    const difference = { table: "missiles", unit: lost, column: "exists", a: true, b: false };
    expect(diffSnapshots(snapshot, edited)).toMatchObject(difference);
  });

  test("tells of other ticks, rules and queued commands", async () => {
    const battle = await start(eventful);
    const fresh = battle.snapshot();
    expect(diffSnapshots(fresh, await saved())).toMatchObject({ table: "battle", column: "tick", a: 0, b: 150 });
    const fiercer = await saved({ ...eventful, weapons: { ...eventful.weapons, shell: { damage: 11 } } }, 0);
    expect(diffSnapshots(fresh, fiercer)).toMatchObject({ table: "scenario", column: "weapons[0].damage", b: 11 });
    giveCommands(battle);
    expect(diffSnapshots(fresh, battle.snapshot())).toMatchObject({ table: "queue", a: null, b: { type: "drive" } });
  });
});
