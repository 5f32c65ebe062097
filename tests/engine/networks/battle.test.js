import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  compilePolicy,
  createBattle,
  createEnvironment,
  embedMap,
  linkFragment,
  loadPolicy,
  loadScenario,
  networkSource,
  openRecording,
  playRecording,
  readLinkFragment,
  recordBattle,
  restoreBattle,
  writeNetwork,
} from "enfilade";
import { describe, expect, onTestFinished, test } from "vitest";
import { start, versus } from "../../support/battles.js";
import { modelOf, networkFor, playerOf } from "../../support/networks.js";

const army = (count, x, rest) => [{ count, area: [x, 10, 30, 80], behavior: "policy", ...rest }];
const battleOf = (count, rest) =>
  versus(army(count, 10), army(count, 45, { behavior: "advance" }), {
    map: { size: [100, 100] },
    tickRate: 20,
    ...rest,
  });
const scenario = battleOf(12);
const network = networkFor({ every: 3 });
const other = networkFor({ control: "driving", observe: { enemies: 1, rays: 3 } }, { seed: 2 });
const still = { decide() {} };

function disposing(thing) {
  onTestFinished(() => thing.dispose());
  return thing;
}

async function hashOf(source, policies, ticks = 90, threads = 1) {
  const battle = await start(source, { threads, policies });
  battle.step(ticks);
  return battle.hash();
}

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  return (name) => join(folder, name);
}

const withSets = { sets: [10, 5], last: "scores" };

test.each([
  [{}],
  [{ version: 0, control: "driving", every: 1, observe: { enemies: 2, rays: 5, route: true, missile: true } }],
  [{ version: 0, observe: { enemies: 1, friends: 2, radio: 2, target: true, headings: true, claims: true } }],
  [{ actions: "discrete", every: 2 }],
  [{ actions: "discrete", control: ["driving", "target", "autoDrive"] }, withSets],
  [{ control: ["driving", "gun", "target", "autoGun", "autoDrive"] }],
  [{ observe: { enemies: 3, friends: 5, radio: 2, missile: true, target: true, claims: true } }, { sets: [7, 9] }],
  [{ aim: "enemy", control: ["driving", "gun", "autoGun"] }, withSets],
  [{ aim: "enemy", actions: "discrete" }, withSets],
  [{ actions: "discrete", observe: { enemies: 2, friends: 2, radio: 3 } }, withSets],
])("a network in a battle gives the hash that it gives through the environment: %j", async (options, shape) => {
  const network = networkFor(options, { size: 2, activation: "relu", ...shape });
  const environment = disposing(await createEnvironment(scenario, options));
  const play = playerOf(network);
  const battle = await start({ ...scenario, seed: 5 }, { policies: { red: network } });
  let step = await environment.reset(5);
  while (battle.tick < 150 && !step.done[0]) {
    step = await environment.step(play(step));
    battle.run(network.every);
    expect(environment.battle(0).hash()).toBe(battle.hash());
  }
  expect(battle.tick).toBeGreaterThan(50);
  expect(battle.teams[0].shots).toBeGreaterThan(0);
});

test("the result is the same on any threads, however steps are split, and depends on the noise", async () => {
  const large = battleOf(500);
  const network = { ...networkFor({ every: 3, aim: "enemy" }, withSets), noise: [1, 1, 1, 1, 0, 0, 0, 0] };
  const hash = await hashOf(large, { red: network }, 20);
  expect(await hashOf(large, { red: network }, 20, 3)).toBe(hash);
  const split = await start(large, { policies: { red: network } });
  for (let tick = 0; tick < 20; tick++) split.step();
  expect(split.hash()).toBe(hash);
  expect(await hashOf(large, { red: { ...network, noise: undefined } }, 20)).not.toBe(hash);
});

test("a network decides as often in a second at any tick rate, if it says which it was made for", async () => {
  const decisionsAt = async (tickRate, own) => {
    const turning = networkFor({ every: 2, tickRate: own, control: "driving" }, { size: 0.1 });
    const battle = await start({ ...scenario, tickRate }, { policies: { red: { ...turning, noise: [0.1, 0.1] } } });
    const turns = new Set();
    while (battle.tick < tickRate) {
      battle.step();
      turns.add(battle.heldOrders()[0].turn);
    }
    return turns.size;
  };
  expect([await decisionsAt(10, 10), await decisionsAt(60, 10), await decisionsAt(25, 10)]).toEqual([5, 5, 5]);
  expect(await decisionsAt(60)).toBe(30);
});

test("a network's memory goes from one decision to the next, tank by tank", async () => {
  const options = { control: "driving", every: 3 };
  const network = networkFor(options, { memory: 5 });
  const environment = disposing(await createEnvironment(scenario, options));
  const battle = await start({ ...scenario, seed: 5 }, { policies: { red: network } });
  const [model, width] = [modelOf(network), environment.observationNames.length];
  const memories = environment.agents.map(() => []);
  let step = await environment.reset(5);
  for (let turn = 0; turn < 4; turn++) {
    const rowOf = (row) => Array.from(step.observations.subarray(row * width, (row + 1) * width));
    step = await environment.step(memories.flatMap((memory, row) => model(rowOf(row), network.layers, memory)));
    battle.run(3);
  }
  const held = battle.heldOrders().flatMap(({ memory }) => [...memory]);
  expect(held).toEqual(memories.flat().map((value) => expect.closeTo(value, 3)));
});

test("a network can steer missiles", async () => {
  const armed = battleOf(6, {
    weapons: { dart: { base: "seeker", guidance: "policy" } },
    types: { default: { weapons: ["dart"] } },
  });
  const steering = (turn) => {
    const { layers, ...rest } = networkFor({ control: "driving", every: 1 }, { hidden: [], size: 0 });
    return { ...rest, layers: [{ ...layers[0], biases: Float32Array.of(0, turn) }] };
  };
  const headingsWith = async (turn) => {
    const battle = await start(armed, { policies: { red: still, dart: steering(turn) } });
    while (battle.missiles.count === 0) battle.step();
    const { id, vx, vy } = battle.missiles;
    battle.step(2);
    const now = battle.missiles.id.indexOf(id[0]);
    return vx[0] * battle.missiles.vy[now] - vy[0] * battle.missiles.vx[now];
  };
  expect(await headingsWith(1)).toBeGreaterThan(1);
  expect(await headingsWith(-1)).toBeLessThan(-1);
});

test.each([
  ["tanh", {}],
  ["relu", { observe: { enemies: 2, friends: 2, radio: 2 } }],
  ["relu", { actions: "discrete" }],
  ["relu", { aim: "enemy" }, withSets, [1, 1, 1, 1, 0, 0, 0, 0]],
  ["relu", { aim: "enemy", actions: "discrete" }, withSets, []],
])("the wildest weights, with %s and %j, leave a sound battle", async (activation, options, shape, noise) => {
  const wild = { ...networkFor({ ...options, every: 1 }, { activation, ...shape }), noise };
  for (const { weights } of wild.layers) weights.set(weights.map((weight) => Math.sign(weight) * 3e38));
  const battle = await start(scenario, { policies: { red: wild } });
  battle.step(60);
  for (const name of ["x", "y", "vx", "vy", "heading", "barrel"])
    expect(battle.tanks[name].every(Number.isFinite)).toBe(true);
  // Restoring checks the range of every piece of state.
  expect(disposing(await restoreBattle(battle.snapshot())).hash()).toBe(battle.hash());
});

describe("a network travels", () => {
  test("in a scenario, as a file beside it or embedded, and a given policy replaces it", async () => {
    const text = JSON.stringify({ ...scenario, networks: { red: { file: "red.safetensors" } } });
    const pathOf = folderWith({ "my.json": text, "red.safetensors": writeNetwork(network) });
    const loaded = await loadScenario(pathOf("my.json"));
    const hash = await hashOf(scenario, { red: network });
    expect(await hashOf(loaded)).toBe(hash);
    expect(await hashOf(await embedMap(loaded))).toBe(hash);
    expect(await hashOf(loaded, { red: still })).toBe(await hashOf(scenario, { red: still }));
    expect(await hashOf(scenario, { red: await loadPolicy(pathOf("red.safetensors")) })).toBe(hash);
    expect(await hashOf(scenario, { red: await compilePolicy(networkSource(writeNetwork(network)), "red") })).toBe(
      hash,
    );
    await expect(loadScenario(pathOf("red.safetensors"))).rejects.toThrow("this looks like a network");
  });

  test("in a link, which may name no file", async () => {
    const pathOf = folderWith({ "red.safetensors": writeNetwork(network), "diary.txt": "Dear diary" });
    const naming = (name) => ({ ...scenario, networks: { red: { file: pathOf(name) } } });
    expect(() => linkFragment(naming("red.safetensors"))).toThrow("embedMap");
    const link = readLinkFragment(linkFragment(await embedMap(naming("red.safetensors"))));
    expect(await hashOf(link.scenario)).toBe(await hashOf(scenario, { red: network }));
    await expect(embedMap(naming("diary.txt"))).rejects.toThrow("networks.red.file: this is not a .safetensors file");
  });

  test("in a snapshot, between its decisions too, with what it remembers and says", async () => {
    const options = { every: 3, aim: "enemy", observe: { enemies: 2, friends: 2, radio: 1 } };
    const network = { ...networkFor(options, { ...withSets, memory: 3 }), noise: [1, 1, 1, 1, 0, 0, 0] };
    const battle = await start(scenario, { policies: { red: network } });
    battle.step(31);
    const restored = disposing(await restoreBattle(battle.snapshot()));
    expect(restored.snapshot()).toEqual(battle.snapshot());
    for (const each of [battle, restored]) each.step(59);
    expect(restored.hash()).toBe(battle.hash());

    battle.setPolicy("red", still);
    battle.step();
    await expect(restoreBattle(battle.snapshot())).rejects.toThrow('the policy "red" is needed');
  });

  test("in a recording, with no transcript, through swaps with code and with another network", async () => {
    const battle = await start(scenario, { policies: { red: network } });
    const pieces = [];
    const recorder = recordBattle(battle, (piece) => pieces.push(piece), { hashEvery: 1, keyframeEvery: 40 });
    const turning = { every: 4, decide: ({ orders }) => orders.turn.fill(1) };
    for (const policy of [other, turning, network]) {
      battle.step(20);
      battle.setPolicy("red", policy);
    }
    battle.step(30);
    recorder.finish();
    const recording = openRecording(Buffer.concat(pieces));
    const ticksOf = (type) =>
      recording.commandTicks.filter((tick) => recording.commandsAt(tick).some((command) => command.type === type));
    expect(ticksOf("network")).toEqual([20, 40, 60]);
    expect(ticksOf("decision")).toEqual([40, 44, 48, 52, 56]);

    const playback = disposing(await playRecording(recording));
    await playback.play();
    expect([playback.mismatch, playback.hashesChecked]).toEqual([null, 91]);
    await playback.seek(70);
    const fork = disposing(await playback.fork());
    fork.step(20);
    expect(fork.hash()).toBe(battle.hash());
  });
});

test("a bad network is refused by its place, and changes nothing", async () => {
  const withNetworks = (networks) => createBattle({ ...scenario, networks });
  const file = networkSource(writeNetwork(network));
  await expect(withNetworks({ rde: { file } })).rejects.toThrow(
    'networks.rde: unknown policy "rde"; did you mean "red"?',
  );
  await expect(withNetworks({ red: { file: file.slice(0, 1013) } })).rejects.toThrow(
    /networks\.red\.file: .*cut short/,
  );
  await expect(withNetworks({ red: { file: "data:;base64,!" } })).rejects.toThrow("not base 64");
  await expect(withNetworks({ red: { file: "enfilade:nothing" } })).rejects.toThrow("unknown network");
  await expect(withNetworks({ red: { file: "missing.safetensors" } })).rejects.toThrow("there is no such file");

  const battle = await start(scenario, { policies: { red: network } });
  expect(() => battle.setPolicy("red", { ...network, control: "gun" })).toThrow(
    "policies.red.layers[2]: it gives 4 outputs",
  );
  expect(() => battle.command({ type: "network", name: "red", file: "/etc/hostname" })).toThrow("file: expected");
  battle.step(90);
  expect(battle.hash()).toBe(await hashOf(scenario, { red: network }));
});
