import { createBattle, PolicyError, playRecording, recordBattle, restoreBattle } from "enfilade";
import { describe, expect, onTestFinished, test } from "vitest";
import { start } from "../support/battles.js";

const scenario = {
  map: { generate: "scatter", size: [80, 80] },
  teams: ["red", "blue"].map((name) => ({ name, groups: [{ count: 12, behavior: "policy" }] })),
};

/** It counts its decisions in its memory, so one that is made twice or not at all shows in the hash. */
const counting = {
  every: 3,
  memory: 1,
  observe: { friends: 2, radio: 1, route: true },
  decide({ count, obs, memory, orders, random }) {
    for (let i = 0; i < count; i++) {
      orders.radio[i] = ++memory[i];
      orders.turn[i] = (obs.radio[2 * i] % 2) - random(i) + obs.route[2 * i];
      orders.throttle[i] = orders.autoGun[i] = 1;
    }
  },
};
const policies = { red: counting, blue: counting };
const spawn = { type: "spawn", team: "blue", group: { count: 2, behavior: "policy" } };

const failingAt = (tick, fail) => ({
  ...counting,
  decide(decision) {
    counting.decide(decision);
    if (decision.tick === tick) fail(decision);
  },
});

async function restore(snapshot, options = { policies }) {
  const battle = await restoreBattle(snapshot, options);
  onTestFinished(() => battle.dispose());
  return battle;
}

function hashAt(battle, tick) {
  battle.step(tick - battle.tick);
  return battle.hash();
}

function record(battle) {
  const pieces = [];
  const recorder = recordBattle(battle, (bytes) => pieces.push(bytes), { hashEvery: 1 });
  return async () => {
    recorder.finish();
    const playback = await playRecording(Buffer.concat(pieces));
    onTestFinished(() => playback.dispose());
    await playback.play();
    return playback;
  };
}

describe("a policy that fails", () => {
  const faults = { throws: () => null.length, "gives NaN": ({ orders }) => orders.aim.fill(Number.NaN, 5) };
  const cases = Object.keys(faults).flatMap((fault) => ["red", "blue"].map((name) => [fault, name]));

  test.each(cases)("as it %s for %s can be mended, live or from a snapshot", async (fault, name) => {
    const sound = await start(scenario, { policies });
    const battle = await start(scenario, { policies: { ...policies, [name]: failingAt(60, faults[fault]) } });
    const play = record(battle);
    for (const each of [sound, battle]) {
      each.step(60);
      each.command(spawn);
    }
    for (let attempt = 0; attempt < 2; attempt++) expect(() => battle.step(10)).toThrow(PolicyError);
    expect([battle.tick, battle.tanks.count]).toEqual([60, 26]);
    const restored = await restore(battle.snapshot());
    battle.setPolicy(name, counting);
    const expected = hashAt(sound, 90);
    expect([hashAt(battle, 90), hashAt(restored, 90)]).toEqual([expected, expected]);
    const playback = await play();
    expect([playback.mismatch, playback.battle.hash()]).toEqual([null, expected]);
  });

  test("first in its tick leaves the very hash that the tick started with", async () => {
    const battle = await start(scenario, { policies: { ...policies, red: failingAt(60, faults.throws) } });
    const before = hashAt(battle, 60);
    expect(() => battle.step()).toThrow("failed at tick 60");
    expect(battle.hash()).toBe(before);
  });

  test.each([false, true])("leaves a recording that plays, with a later command: %s", async (goesOn) => {
    const battle = await start(scenario, { policies: { ...policies, blue: failingAt(6, faults.throws) } });
    const play = record(battle);
    expect(() => battle.step(10)).toThrow(PolicyError);
    if (goesOn) {
      battle.command({ type: "order", tanks: [0], behavior: "hold" });
      battle.setPolicy("blue", counting);
      battle.step(10);
    }
    expect(await play()).toMatchObject({ mismatch: null, tick: battle.tick });
  });

  test("by reading what it did not declare is told what to declare", async () => {
    const battle = await start(scenario, { policies: { ...policies, red: { decide: ({ obs }) => obs.heard[0] } } });
    expect(() => battle.step()).toThrow("obs.heard is not declared; add { radio: a number above 0 }");
  });
});

describe("a watcher", () => {
  test.each([{ see() {} }, { dueAt: Number.NaN, see() {} }, { dueAt: 3 }, { hear: 1 }, null])(
    "that is malformed is refused: %o",
    async (watcher) => {
      const battle = await start(scenario, { policies });
      expect(() => battle.watch(watcher)).toThrow(/A watcher/);
    },
  );

  test("that loses its dueAt stops the step", async () => {
    const battle = await start(scenario, { policies });
    const watcher = { dueAt: 2, see: () => delete watcher.dueAt };
    battle.watch(watcher);
    expect(() => battle.step(9)).toThrow("dueAt must be");
    expect(battle.tick).toBe(2);
  });

  test("can take a snapshot whenever it hears", async () => {
    const battle = await start(scenario, { policies });
    const snapshots = [];
    battle.watch({ hear: () => snapshots.push(battle.snapshot()) });
    for (const ticks of [3, 1]) {
      battle.step(ticks);
      battle.command(spawn);
    }
    const expected = hashAt(battle, 8);
    for (const snapshot of snapshots.slice(-2)) expect(hashAt(await restore(snapshot), 8)).toBe(expected);
    expect(snapshots).toHaveLength(4);
  });

  test.each([policies, {}])(
    "can command when it hears, however steps are split, and is recorded: %#",
    async (given) => {
      const hashes = [];
      for (const stride of [40, 1]) {
        const battle = await start(scenario, { policies: given, holdOrders: true });
        const play = record(battle);
        const order = (tick) => ({ type: "order", tanks: [tick % 12], behavior: "wander" });
        battle.watch({ hear: (_, tick) => tick < 9 && battle.command(tick % 2 ? order(tick) : spawn) });
        battle.command(spawn);
        while (battle.tick < 40) battle.step(stride);
        hashes.push(battle.hash(), (await play()).battle.hash());
      }
      expect(new Set(hashes).size).toBe(1);
    },
  );
});

test("arrays that a policy keeps reach no battle, before or after dispose", async () => {
  const kept = [];
  const keep = ({ ids, obs, orders, memory }) =>
    kept.push(ids, memory, obs.route, ...Object.values({ ...obs.self, ...orders }));
  const first = await createBattle(scenario, { policies: { ...policies, red: { ...counting, decide: keep } } });
  first.step();
  first.dispose();
  const [other, twin] = [await start(scenario, { policies }), await start(scenario, { policies })];
  other.step(5);
  for (const array of kept) new Uint8Array(array.buffer).fill(0x55);
  expect(hashAt(other, 30)).toBe(hashAt(twin, 30));
});

test("a battle says who obeys each policy, and which are missing", async () => {
  const battle = await start(scenario, { policies: { red: counting }, holdOrders: true });
  battle.command({ type: "order", tanks: [0, 1], behavior: "hold" });
  battle.step();
  expect(battle.policies).toEqual([
    { name: "red", units: 10, isGiven: true },
    { name: "blue", units: 12, isGiven: false },
  ]);
});
