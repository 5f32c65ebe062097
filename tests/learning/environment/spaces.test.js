import { createHash } from "node:crypto";
import { createEnvironment, loadTask, TankState, tasks } from "enfilade";
import { describe, expect, test } from "vitest";
import { observeKeys } from "../../../src/engine/layout/observations.js";
import { dummy, start, tank, versus } from "../../support/battles.js";
import { open, randomPlayer } from "../../support/environments.js";

const counts = { enemies: 5, friends: 3, rays: 3 };
const everything = Object.fromEntries(
  Object.entries(observeKeys).map(([key, limit]) => [key, limit === "switch" || (counts[key] ?? 2)]),
);

const mixed = {
  map: { generate: "scatter", size: [60, 50] },
  weapons: { shell: { ammo: 5 } },
  types: {
    default: { weapons: ["shell", "seeker"], armor: { side: 0.5 } },
    tower: { speed: 0, health: 900, sight: { range: 12 } },
  },
  teams: [
    {
      name: "red",
      groups: [
        { count: 6, behavior: "policy" },
        { type: "tower", count: 2, behavior: "policy" },
      ],
    },
    { name: "blue", groups: [{ count: 8 }], buildings: [{ type: "silo", at: [50, 40] }] },
  ],
};

/** What the manual says of each feature, from what a policy is told. */
function featuresOf({ obs, types, ground }, i) {
  const { self } = obs;
  const { sight, speed, health } = types[self.type[i]];
  const own = (x, y, scale, ahead, right) => ({
    [ahead]: (x * Math.cos(self.heading[i]) + y * Math.sin(self.heading[i])) / scale,
    [right]: (y * Math.cos(self.heading[i]) - x * Math.sin(self.heading[i])) / scale,
  });
  const toward = (angle, ahead, right, scale = 1) => own(Math.cos(angle), Math.sin(angle), scale, ahead, right);
  const features = {};
  const add = (prefix, values) =>
    Object.assign(
      features,
      Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value])),
    );
  add("self", {
    health: self.health[i] / health,
    reload: self.timer[i],
    x: (2 * self.x[i]) / (ground.columns * ground.cellSize) - 1,
    y: (2 * self.y[i]) / (ground.rows * ground.cellSize) - 1,
    headingX: Math.cos(self.heading[i]),
    headingY: Math.sin(self.heading[i]),
    ...own(self.vx[i], self.vy[i], speed || 1, "speed", "slip"),
    ...toward(self.barrel[i], "barrelAhead", "barrelRight"),
  });
  for (const name of ["enemies", "friends", "missile", "target"]) {
    const list = obs[name];
    for (let at = i * list.size; at < (i + 1) * list.size; at++) {
      add(`${name}.${at % list.size}`, {
        present: list.present[at],
        distance: list.distance[at] / sight.range,
        health: list.health[at] / health,
        type: list.type[at],
        ...own(list.dx[at], list.dy[at], sight.range, "ahead", "right"),
        ...own(list.vx[at], list.vy[at], speed || 1, "speedAhead", "speedRight"),
        ...toward(list.heading[at], "headingAhead", "headingRight", 1 / list.present[at]),
      });
    }
  }
  const row = (values, size) => [...values.subarray(i * size, (i + 1) * size)];
  add("route", own(...row(obs.route, 2), 1, "ahead", "right"));
  add(
    "rays",
    row(obs.rays, 3).map((ray) => ray / sight.range),
  );
  for (const [name, size] of Object.entries({ heard: 3, claims: 5, ammo: 3, armor: 5 }))
    add(name, row(obs[name], size));
  for (let friend = 0; friend < 3; friend++)
    add(`radio.${friend}`, row(obs.radio, 6).slice(2 * friend, 2 * friend + 2));
  return features;
}

test("every feature of version 0 is what its name says", async () => {
  const environment = await open(mixed, {
    version: 0,
    observe: { ...everything, flags: false, counts: false },
    control: "driving",
  });
  let expected;
  const decide = (decision) => {
    const { count, orders } = decision;
    expected = [];
    for (let i = 0; i < count; i++) expected[decision.ids[i]] = featuresOf(decision, i);
    for (const values of [orders.throttle, orders.turn, orders.radio]) values.fill(0.25);
    orders.autoGun.fill(1);
  };
  const battle = await start(mixed, { policies: { red: { every: 6, observe: everything, decide } } });
  let step = await environment.reset(1);
  for (let turn = 0; turn < 12; turn++) step = await environment.step(new Float32Array(32).fill(0.25));
  battle.step(73);
  const names = environment.observationNames;
  const isWrong = (name, index, row) =>
    !(Math.abs(step.observations[row * names.length + index] - expected[row][name]) < 1e-4);
  expect(expected.flatMap((_, row) => names.filter((name, index) => isWrong(name, index, row)))).toEqual([]);
  expect(expected.flat().length).toBeGreaterThan(5);
});

test("an observation does not depend on which others are asked for", async () => {
  const observe = async (keys) => {
    const asked = Object.fromEntries(keys.map((key) => [key, everything[key]]));
    const environment = await open(mixed, { observe: asked, control: "driving" });
    const names = environment.observationNames;
    let step = await environment.reset(1);
    const actions = new Float32Array(8 * environment.actionNames.length).fill(0.25);
    for (let turn = 0; turn < 12; turn++) step = await environment.step(actions);
    const column = (index) => step.observations.filter((_, at) => at % names.length === index);
    return Object.fromEntries(names.map((name, index) => [name, column(index)]));
  };
  const all = await observe(Object.keys(everything));
  for (const key of Object.keys(everything)) expect(all, key).toMatchObject(await observe(["enemies", "friends", key]));
});

test("the observations of version 0, and the default actions, keep their order", async () => {
  const { observationNames, actionNames } = await open(mixed, { version: 0 });
  expect([observationNames.length, observationNames[2], observationNames[9], observationNames.at(-1)]).toEqual([
    73,
    "self.reload",
    "enemies.0.present",
    "friends.3.type",
  ]);
  expect(actionNames).toEqual(["throttle", "turn", "aim", "fire"]);
});

test.each([
  ["tanks", mixed],
  ["version 0", mixed, { version: 0, observe: { ...everything, flags: false, counts: false } }],
  ["tanks that see all", { ...mixed, rules: { fullSight: true } }],
  ["tanks and missiles", { ...mixed, weapons: { seeker: { guidance: "policy" } } }],
])("observations and the state stay within their bounds, for %s", async (_, scenario, options) => {
  const environment = await open(scenario, { observe: everything, state: true, battles: 2, every: 12, ...options });
  const play = randomPlayer(environment);
  const outside = new Set();
  const check = (values, names, { low, high }) =>
    values.forEach((value, at) => {
      const index = at % names.length;
      if (!(value >= low[index] && value <= high[index])) outside.add(names[index]);
    });
  await environment.reset(1);
  for (let turn = 0; turn < 40; turn++) {
    const { observations, state } = await environment.step(play());
    check(observations, environment.observationNames, environment.observationBounds);
    check(state, environment.stateNames, environment.stateBounds);
  }
  expect([...outside]).toEqual([]);
});

const agent = tank([20, 50], { behavior: "policy" });

test("the state has what no agent sees", async () => {
  const blue = { groups: [dummy([300, 100], { heading: 90 })], buildings: [{ type: "base", at: [100, 300] }] };
  const environment = await open(versus([agent], blue), { state: true });
  await environment.reset(1);
  const { state } = await environment.step([0, 0, 0, 1]);
  const named = Object.fromEntries(environment.stateNames.map((name, index) => [name, state[index]]));
  expect(named).toMatchObject({
    "tanks.1.alive": 1,
    "tanks.1.x": 0.5,
    "tanks.1.headingY": 1,
    "buildings.0.y": 0.5,
    "buildings.0.health": 1,
  });
  expect(named).toMatchObject({
    "tanks.0.missiles.0.present": 1,
    "tanks.0.missiles.0.speedX": 1,
    "tanks.1.missiles.0.present": 0,
  });
});

describe("actions", () => {
  const scenario = versus([agent], [dummy([30, 50]), dummy([35, 65])]);
  const repeat = async (environment, actions) => {
    await environment.reset(1);
    for (let turn = 0; turn < 15; turn++) await environment.step(actions);
    return environment.battle(0).tanks;
  };

  test("that are discrete are masked where their enemy is not there", async () => {
    const environment = await open(scenario, { actions: "discrete" });
    const { masks } = await environment.reset(1);
    expect(environment.choiceNames.map((name) => Number(!/fireAt\.[23]/.test(name)))).toEqual([...masks]);
    const { health, x } = await repeat(environment, [environment.choiceNames.indexOf("stand straight, fireAt.1")]);
    expect([health[1], health[2] < 300, x[0]]).toEqual([300, true, 20]);
    for (const wrong of [54, -1, 0.5])
      await expect(environment.step([wrong])).rejects.toThrow("not a whole number from 0 to 53");
  });

  test("can name the target, and hand back the gun and the driving", async () => {
    const environment = await open(scenario, {
      control: ["driving", "gun", "target", "autoGun", "autoDrive"],
      observe: { enemies: 2 },
    });
    expect(environment.actionNames.slice(4)).toEqual(["target.0", "target.1", "autoGun", "autoDrive"]);
    const { target, state } = await repeat(environment, [0, 0, 0, 0, 0.1, 0.9, 1, 1]);
    expect([target[0], state[0]]).toEqual([2, TankState.advancing]);
  });

  test.each([
    [{ control: ["autoGun"] }, '"gun" beside "autoGun"'],
    [{ control: ["gun", "target"] }, "only the built-in gun has a target"],
    [{ opponent: "hold" }, "only a task has one"],
  ])("that make no sense are refused: %j", (options, message) =>
    expect(createEnvironment(scenario, options)).rejects.toThrow(message),
  );
});

describe("tasks", () => {
  test.each(tasks)(
    "$name starts differently on each seed, and no gun in it outranges its sight",
    async ({ name, policy }) => {
      const environment = await open(name, { battles: 2 });
      await environment.reset(1);
      const [one, other] = [0, 1].map((index) => environment.battle(index));
      expect(one.tanks.x).not.toEqual(other.tanks.x);
      expect(new Set(environment.agents.map((agent) => agent.policy))).toEqual(new Set([policy]));
      const { type } = one.tanks;
      const types = [...new Set(type)].map((each) => one.inspectTank(type.indexOf(each)).type);
      expect(types.filter(({ attackRange, sight }) => !(attackRange <= sight.range))).toEqual([]);
    },
  );

  test("that are released never change", async () => {
    const digests = {};
    for (const { name } of tasks) {
      const { scenario, options } = await loadTask(name);
      const { version = 1, ...rest } = options;
      expect(name).toMatch(`-v${version}`);
      digests[name] = createHash("sha256")
        .update(JSON.stringify({ scenario, options: rest }))
        .digest("hex")
        .slice(0, 8);
    }
    expect(digests).toMatchInlineSnapshot(`
      {
        "armor-v0": "d76559da",
        "armor-v1": "f89773f8",
        "army-v0": "f9b097cd",
        "army-v1": "1d7af72d",
        "even-v0": "145e1bf0",
        "even-v1": "cecd5664",
        "flag-v0": "19adf984",
        "flag-v1": "4c02f5aa",
        "kite-v0": "21f66425",
        "kite-v1": "65f516d2",
        "outnumbered-v0": "23daea02",
        "outnumbered-v1": "4743661b",
        "recall-v1": "1feab775",
        "rendezvous-v1": "ac62531e",
        "signals-v1": "7b7471d9",
        "streets-v0": "33cb7584",
        "streets-v1": "7a0ee0cc",
        "swarm-v0": "3d36d8aa",
        "swarm-v1": "9375e07a",
      }
    `);
  });

  test("can have both teams as agents, and options of the user's", async () => {
    const { agents, spec } = await open("even-v0", { opponent: "policy", every: 5, control: undefined });
    expect([agents.length, agents.at(-1).policy, spec.every, spec.control]).toEqual([10, "blue", 5, "driving"]);
    await expect(createEnvironment("kite")).rejects.toThrow('unknown task "kite"');
  });
});

test("too many battles are refused before they are made, with the number that fit", async () => {
  await expect(createEnvironment("army-v0", { battles: 65_536 })).rejects.toThrow(
    /^battles: 65,536 of these are too many for one environment; [\d,]+ fit$/,
  );
});
