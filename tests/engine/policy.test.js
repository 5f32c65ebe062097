import {
  compilePolicy,
  createBattle,
  loadPolicy,
  loadScenario,
  playRecording,
  recordBattle,
  restoreBattle,
  TankState,
} from "enfilade";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const kept = (battle) => {
  onTestFinished(() => battle.dispose());
  return battle;
};
const open = async (scenario, policies, options) => kept(await createBattle(scenario, { policies, ...options }));

const duel = (red, blue, more) => ({
  map: { size: [100, 100] },
  teams: [
    { name: "red", groups: [{ behavior: "policy", heading: 0, ...red }] },
    { name: "blue", groups: [{ behavior: "manual", ...blue }] },
  ],
  ...more,
});
const pair = (more) => duel({ at: [[20, 50]] }, { at: [[40, 50]] }, more);

/** A copy of what a policy is told at its last decision within that many ticks. */
async function told(scenario, observe, { ticks = 1, act = () => {}, name = "red" } = {}) {
  let seen;
  const decide = (decision) => {
    seen = structuredClone({ ids: decision.ids.slice(), obs: copy(decision.obs) });
    act(decision);
  };
  const battle = await open(scenario, { [name]: { observe, decide } });
  battle.step(ticks);
  return { ...seen, battle };
}

function copy(value) {
  if (ArrayBuffer.isView(value)) return [...value];
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copy(part)]));
}

describe("observations", () => {
  const shape = { enemies: 4, friends: 3, missile: true, rays: 8, route: true, radio: 2 };

  test.each([0, 1000])("keep their declared shape with %i neighbours", async (count) => {
    const crowd = { count, area: [10, 10, 80, 80] };
    const scenario = duel({ at: [[50, 50]] }, crowd, { map: { size: [100, 100], cellSize: 1 } });
    scenario.types = { default: { radius: 0.4 } };
    scenario.teams[0].groups.push({ ...crowd, behavior: "manual" });
    const { obs } = await told(scenario, shape);
    const sizes = [obs.enemies.dx, obs.friends.id, obs.missile.dx, obs.rays, obs.route, obs.radio, obs.heard];
    expect(sizes.map((values) => values.length)).toEqual([4, 3, 1, 8, 2, 6, 3]);
    expect([...obs.enemies.present, ...obs.friends.present]).toEqual(Array(7).fill(count ? 1 : 0));
    if (count === 0) expect([obs.enemies.id, obs.enemies.dx]).toEqual([Array(4).fill(-1), Array(4).fill(0)]);
  });

  test.each([false, true])("are those of brute force, with fullSight %s", async (fullSight) => {
    const map = { generate: "scatter", size: [160, 160] };
    const scenario = duel({ count: 200, heading: undefined }, { count: 200 }, { map, rules: { fullSight } });
    const { ids, obs } = await told(scenario, { enemies: 5, friends: 3 });
    const battle = await open(scenario, {}, { holdOrders: true });
    const { x, y, team, heading } = battle.tanks;
    const gap = (a, b) => Math.hypot(x[b] - x[a], y[b] - y[a]);
    const sees = (a, b) =>
      Math.cos(Math.atan2(y[b] - y[a], x[b] - x[a]) - heading[a]) >= 0.5 &&
      battle.lineOfSight([x[a], y[a]], [x[b], y[b]]);
    const nearest = (id, size, passes) => {
      const near = [...x.keys()].filter(
        (other) => other !== id && (fullSight || gap(id, other) <= 30) && passes(other),
      );
      return [...near.sort((a, b) => gap(id, a) - gap(id, b)), ...Array(size).fill(-1)].slice(0, size);
    };
    const enemiesOf = (id) => nearest(id, 5, (other) => team[other] === 1 && (fullSight || sees(id, other)));
    expect(obs.enemies.id).toEqual([...ids].flatMap(enemiesOf));
    expect(obs.friends.id).toEqual([...ids].flatMap((id) => nearest(id, 3, (other) => team[other] === 0)));
  });

  test("break ties by id, in a crowd larger than one batch", async () => {
    const at = Array.from({ length: 200 }, (_, index) => [index % 2 ? 30 : 31, 50]);
    const { obs } = await told(duel({ at: [[20, 50]] }, { at }), { enemies: 32 });
    expect(obs.enemies.id).toEqual(Array.from({ length: 32 }, (_, index) => 2 + 2 * index));
  });

  test("leave out an enemy behind a hull, where hulls block sight", async () => {
    const types = { default: { sight: { blockedByTanks: true } } };
    const { obs } = await told(duel({ at: [[20, 50]] }, { at: [30, 40].map((x) => [x, 50]) }, { types }), {
      enemies: 2,
    });
    expect(obs.enemies.id).toEqual([1, -1]);
  });

  test("give the walls, and a route round them", async () => {
    const map = { rows: [".....", "..#..", "..#..", "..#..", "..#.."] };
    const { obs } = await told(duel({ at: [[1, 9]], goal: [9, 9] }, { at: [[9, 1]] }, { map }), {
      rays: 4,
      route: true,
    });
    expect(obs.rays.map((ray) => Number(ray.toFixed(3)))).toEqual([3, 1, 1, 9]);
    expect(obs.route[1]).toBeLessThan(-0.9);
  });

  test("give an incoming shell", async () => {
    const scenario = duel({ at: [[20, 50]] }, { at: [[40, 50]], heading: 180, behavior: "hold" });
    const { missile } = (await told(scenario, { missile: true }, { ticks: 5 })).obs;
    expect([missile.present[0], missile.health[0], Math.round(missile.dx[0])]).toEqual([1, 10, 16]);
  });

  test("carry the radio only within its range", async () => {
    const at = [10, 15, 35].map((x) => [x, 10]);
    const scenario = duel({ at }, { at: [[90, 90]] }, { types: { default: { radio: { range: 10 } } } });
    const act = ({ orders }) => orders.radio.set([7, 8, 9]);
    const { obs } = await told(scenario, { friends: 2, radio: 1 }, { ticks: 2, act });
    expect([obs.heard, obs.radio]).toEqual([
      [1, 0, 1, 0, 0, 0],
      [8, 0, 7, 0, 0, 0],
    ]);
  });
});

describe("orders", () => {
  test("drive, aim and fire, and hold between decisions", async () => {
    const decide = ({ orders }) => {
      orders.throttle[0] = -5;
      orders.aim[0] = 2.5 * Math.PI;
      orders.fire[0] = 1;
    };
    const battle = await open(pair(), { red: { every: 1000, decide } });
    battle.step(120);
    const { x, barrel, state, target } = battle.tanks;
    expect(x[0]).toBeCloseTo(8, 3);
    expect(barrel[0]).toBeCloseTo(Math.PI / 2, 3);
    expect([state[0], target[0], battle.teams[0].shots]).toEqual([TankState.policy, -1, 2]);
  });

  test("handing everything back fights as advance does", async () => {
    const decide = ({ orders }) => void (orders.autoGun.fill(1) && orders.autoDrive.fill(1));
    const army = (behavior) =>
      duel(
        { count: 30, behavior },
        { count: 30, behavior: "advance" },
        { map: { generate: "scatter", size: [120, 120] } },
      );
    const [ours, builtIn] = [await open(army("policy"), { red: { decide } }), await open(army("advance"))];
    for (const battle of [ours, builtIn]) battle.step(600);
    expect([ours.tanks.x, ours.tanks.health]).toEqual([builtIn.tanks.x, builtIn.tanks.health]);
    expect(ours.teams[0].hits).toBeGreaterThan(0);
  });

  test("can name the built-in gun's target", async () => {
    const act = ({ orders }) => void (orders.autoGun.fill(1) && orders.target.fill(2));
    const at = [30, 5].map((x) => [x, 50]);
    const { battle } = await told(duel({ at: [[20, 50]] }, { at }), {}, { ticks: 90, act });
    expect([...battle.tanks.health]).toEqual([300, 300, 290]);
  });

  test("steer a missile, within its limit", async () => {
    const more = {
      weapons: { seeker: { guidance: "policy", reload: 9 } },
      types: { default: { weapons: ["seeker"] } },
    };
    const scenario = duel({ at: [[20, 50]], behavior: "hold" }, { at: [[40, 50]] }, more);
    const { obs, battle } = await told(
      scenario,
      {},
      { name: "seeker", ticks: 2, act: ({ orders }) => orders.ay.fill(1e6) },
    );
    expect(obs.target.id).toEqual([1]);
    const turned = Math.atan2(battle.missiles.vy[0], battle.missiles.vx[0]) - obs.self.heading[0];
    expect(turned).toBeCloseTo(Math.atan(216 / 60 / 24), 2);
  });

  test("memory follows a tank as others leave, and a swapped policy takes over", async () => {
    let last;
    const decide = ({ count, ids, memory }) => {
      for (let i = 0; i < count; i++) memory[i] += ids[i];
      last = [...memory];
    };
    const battle = await open(duel({ count: 3 }, { count: 1 }), { red: { memory: 1, decide } });
    battle.step(2);
    battle.command({ type: "order", tanks: [1], behavior: "hold" });
    battle.command({ type: "spawn", team: "red", group: { count: 1, behavior: "policy" } });
    battle.step();
    expect(last).toEqual([0, 6, 4]);
    const swapped = vi.fn(({ memory }) => [...memory]);
    battle.setPolicy("red", { memory: 1, decide: swapped });
    battle.step();
    expect(swapped).toHaveReturnedWith([0, 6, 4]);
  });
});

describe("one hash", () => {
  const scenario = {
    map: { generate: "scatter", size: [240, 240] },
    weapons: { seeker: { guidance: "policy", damage: 40, reload: 0.5 } },
    types: { default: { health: 80, weapons: ["shell", "seeker"] } },
    teams: [
      { name: "red", groups: [{ count: 600, behavior: "policy" }] },
      { name: "blue", groups: [{ count: 300, behavior: "policy", policy: "raider", goal: [9, 9] }, { count: 300 }] },
    ],
  };
  const sum = (values, i, count) =>
    values.subarray((i * values.length) / count, ((i + 1) * values.length) / count).reduce((a, b) => a + b, 0);
  const restless = (every) => ({
    observe: { enemies: 3, friends: 2, missile: true, rays: 3, route: true, radio: 2 },
    memory: 2,
    every,
    decide({ count, obs, memory, orders, random }) {
      const inputs = [
        obs.enemies.dx,
        obs.friends.target,
        obs.missile.dy,
        obs.rays,
        obs.route,
        obs.radio,
        obs.target.id,
      ];
      for (let i = 0; i < count; i++) {
        memory[2 * i] = (memory[2 * i] + inputs.reduce((total, values) => total + sum(values, i, count), 0)) % 7;
        orders.throttle[i] = 2 * random(i) - 0.5;
        orders.turn[i] = orders.aim[i] = orders.ax[i] = orders.radio[2 * i] = memory[2 * i];
        orders.fire[i] = 4 * random(i, 1);
        orders.autoGun[i] = 2 * random(i, 2);
        orders.autoDrive[i] = 2 * random(i, 3);
        orders.target[i] = obs.enemies.id[3 * i + 1];
      }
    },
  });
  const policies = { red: restless(6), raider: restless(10), seeker: restless(7) };

  test("on any thread count, however steps are split, and across a snapshot", async () => {
    const [one, three] = [
      await open(scenario, policies, { threads: 1 }),
      await open(scenario, policies, { threads: 3 }),
    ];
    one.step(77);
    const restored = kept(await restoreBattle(one.snapshot(), { policies, threads: 2 }));
    one.step(73);
    restored.step(73);
    for (let tick = 0; tick < 150; tick++) three.step();
    expect([three.hash(), restored.hash()]).toEqual([one.hash(), one.hash()]);
    expect(one.teams[0].kills).toBeGreaterThan(10);
  });

  test("for a throttle of -0, whichever tanks are stored beside it", async () => {
    // In the order of ids the first tank is next to the two that press on each other, and in map order it is not.
    const between = Array.from({ length: 12 }, (_, index) => [10 + 5 * index, 50]);
    const at = [[95, 95], [5, 5], [5.3, 5], ...between];
    const policies = { red: { decide: ({ orders }) => orders.throttle.fill(-0) } };
    const battle = await open(duel({ at }, { at: [[50, 60]] }), policies);
    battle.step();
    const restored = kept(await restoreBattle(battle.snapshot(), { policies }));
    for (const each of [battle, restored]) each.step();
    expect(restored.hash()).toBe(battle.hash());
  });

  test("from a recording, without the code", async () => {
    const battle = await open(scenario, policies);
    const pieces = [];
    const recorder = recordBattle(battle, (bytes) => pieces.push(bytes), { hashEvery: 5, keyframeEvery: 45 });
    battle.step(30);
    battle.command({ type: "spawn", team: "red", group: { count: 5, behavior: "policy" } });
    battle.step(70);
    recorder.finish();
    const playback = kept(await playRecording(Buffer.concat(pieces)));
    await playback.play();
    await playback.seek(60);
    await playback.play();
    expect([playback.mismatch, playback.battle.hash()]).toEqual([null, battle.hash()]);
  });

  test("or an error, if a recorded decision is damaged", async () => {
    const battle = await open(pair(), {}, { holdOrders: true });
    const twin = await open(pair(), {}, { holdOrders: true });
    const decision = { type: "decision", squad: 0, count: 1, memory: 0, radio: 0, columns: {} };
    const nan = btoa(String.fromCharCode(...[0, 0, 0xc0, 0x7f].flatMap((byte) => [1, 0, 0, 0, byte])));
    for (const [wrong, message] of [
      [{ columns: { turn: "AAAA" } }, "columns.turn: it does not unpack"],
      [{ columns: { aim: nan } }, "columns.aim: it holds NaN"],
      [{ squad: 2 }, "there is no squad 2"],
      [{ count: 2 ** 40, memory: 256 }, "the battle has 2 such units"],
    ]) {
      expect(() => battle.command({ ...decision, ...wrong })).toThrow(message);
    }
    for (const each of [battle, twin]) each.step(3);
    expect(battle.hash()).toBe(twin.hash());
  });

  test("that memory is part of", async () => {
    const hashWith = async (value) => {
      const battle = await open(pair(), { red: { memory: 1, decide: ({ memory }) => memory.fill(value) } });
      battle.step();
      return battle.hash();
    };
    expect(await hashWith(1)).not.toBe(await hashWith(2));
  });
});

describe("faults", () => {
  test.each([
    [() => JSON.parse("{"), "it threw SyntaxError"],
    [({ orders }) => orders.turn.fill(Number.NaN), "it gave NaN in orders.turn for tank 0"],
    [({ memory }) => memory.fill(1 / 0), "it gave Infinity in memory for tank 0"],
    [async () => {}, "decide gave a promise"],
  ])("stop the run with the name, the tick and the cause: %#", async (fail, cause) => {
    const decide = (decision) => decision.tick === 12 && fail(decision);
    const battle = await open(pair(), { red: { every: 6, memory: 1, decide } });
    expect(() => battle.step(60)).toThrow(`The policy "red" failed at tick 12: ${cause}`);
    expect(() => battle.step()).toThrow("failed at tick 12");
  });

  test("include commanding the battle from within a decision", async () => {
    const decide = () => battle.command({ type: "drive", tank: 1, throttle: 1, turn: 0 });
    const battle = await open(pair(), { red: { decide } });
    expect(() => battle.step()).toThrow("A policy cannot command the battle");
  });

  test.each([
    [{}, 'the policy "red" is needed'],
    [{ rde: { decide() {} } }, 'did you mean "red"?'],
    [{ red: { observe: { enemies: 33 }, decide() {} } }, "policies.red.observe.enemies"],
    [{ red: {} }, "policies.red.decide"],
  ])("in what is given are refused: %#", (policies, message) =>
    expect(createBattle(pair(), { policies })).rejects.toThrow(message),
  );

  test.each([
    ["export default {", "bad.ts:1:17: "],
    ["const a = 1;", "no `export default`"],
    ['import fs from "node:fs"; export default fs;', "can import only types"],
  ])("in source are refused: %s", (source, message) =>
    expect(compilePolicy(source, "bad.ts")).rejects.toThrow(message),
  );
});

test.each([
  ["kite", "red"],
  ["focus", "red"],
  ["cover", "red"],
  ["share", "swarm"],
])("the example %s beats the built-in rule", async (example, name) => {
  const scenario = await loadScenario(`examples/policies/${example}.json`);
  const policy = await loadPolicy(`examples/policies/${example}.ts`);
  let wins = 0;
  for (let seed = 1; seed <= 10; seed++) {
    const battle = await open({ ...scenario, seed }, { [name]: policy });
    battle.run();
    wins += battle.outcome.winner === "red";
  }
  expect(wins).toBeGreaterThanOrEqual(8);
});
