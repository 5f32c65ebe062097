// The observations of version 1: what each means, and what none depends on.
import { loadScenario } from "enfilade";
import { expect, test } from "vitest";
import { observeKeys } from "../../../src/engine/layout/observations.js";
import { start } from "../../support/battles.js";
import { open, randomPlayer } from "../../support/environments.js";

const counts = { enemies: 5, friends: 3, rays: 3 };
const everything = Object.fromEntries(
  Object.entries(observeKeys).map(([key, limit]) => [key, limit === "switch" || (counts[key] ?? 2)]),
);

const flags = { ownFlag: [5, 5], enemyFlag: [40, 45] };
const mixed = {
  map: { generate: "scatter", size: [60, 50] },
  weapons: { shell: { ammo: 5 } },
  types: {
    default: { weapons: ["shell", "seeker"], armor: { side: 0.5 } },
    tower: { speed: 0, turnRate: 30, health: 900, attackRange: 20, weapons: ["shell"], sight: { range: 12 } },
  },
  teams: [
    {
      name: "red",
      flag: flags.ownFlag,
      groups: [
        { count: 6, area: [0, 0, 60, 35], behavior: "policy" },
        { type: "tower", count: 2, area: [0, 0, 60, 35], behavior: "policy" },
      ],
    },
    {
      name: "blue",
      flag: flags.enemyFlag,
      groups: [
        { count: 6, fireOnTheMove: true },
        { type: "tower", count: 4 },
      ],
    },
  ],
};

const relative = (size, usual) => (size - usual) / (size + usual);
const softened = (value, usual) => value / (Math.abs(value) + usual);
const dot = ([ax, ay], [bx, by]) => ax * bx + ay * by;
const cross = ([ax, ay], [bx, by]) => ax * by - ay * bx;
const toward = (angle) => [Math.cos(angle), Math.sin(angle)];

const figuresOf = ({ speed, attackRange, weapons, armor }) => ({
  topSpeed: relative(speed, 6),
  reach: relative(attackRange, 30),
  damage: relative(
    weapons.reduce((sum, { damage, reload }) => sum + damage / reload, 0),
    10,
  ),
  armor: (armor.front + 2 * armor.side + armor.rear) / 4,
});

/** What the manual says of each feature, from what a policy is told. What it leaves out is 0. */
function featuresOf({ obs, types, ground }, i) {
  const { self, friends } = obs;
  const [type, heading] = [types[self.type[i]], toward(self.heading[i])];
  const features = {};
  const add = (prefix, values) => {
    for (const [name, value] of Object.entries(values)) features[`${prefix}.${name}`] = Number(value);
  };
  const own = (vector, prefix, scale = (value) => value) => ({
    [`${prefix}Ahead`]: scale(dot(heading, vector)),
    [`${prefix}Right`]: scale(cross(heading, vector)),
  });
  const sighting = (offset, distance = Math.hypot(...offset)) => ({
    present: 1,
    ...own(offset, "bearing", (value) => value / distance),
    distance: relative(distance, 30),
  });
  const placesOf = (list) =>
    [...Array(list.size).keys()].map((at) => i * list.size + at).filter((at) => list.present[at]);
  add("self", {
    health: relative(self.health[i], 100),
    healthShare: self.health[i] / type.health,
    speed: softened(dot(heading, [self.vx[i], self.vy[i]]), 3),
    reload: softened(self.timer[i], 1),
    ...own(toward(self.barrel[i]), "barrel"),
    turnRate: relative(type.turnRate, (2 * Math.PI) / 3),
    ...figuresOf(type),
    x: (2 * self.x[i]) / (ground.columns * ground.cellSize) - 1,
    y: (2 * self.y[i]) / (ground.rows * ground.cellSize) - 1,
    headingX: heading[0],
    headingY: heading[1],
  });
  for (const name of ["enemies", "friends"]) add("counts", { [name]: placesOf(obs[name]).length / obs[name].size });
  for (const name of ["enemies", "friends", "target"]) {
    const list = obs[name];
    for (const at of placesOf(list)) {
      const [offset, velocity, distance] = [[list.dx[at], list.dy[at]], [list.vx[at], list.vy[at]], list.distance[at]];
      const sight = offset.map((part) => part / distance);
      const claimants = placesOf(friends).filter((friend) => friends.target[friend] === list.id[at]);
      const isNearer = (friend) =>
        Math.hypot(friends.dx[friend] - offset[0], friends.dy[friend] - offset[1]) < distance;
      add(`${name}.${at % list.size}`, {
        ...sighting(offset),
        speedAway: softened(dot(sight, velocity), 3),
        speedAcross: softened(cross(sight, velocity), 3),
        health: relative(list.health[at], 100),
        isTarget: list.id[at] === obs.target.id[i],
        attacks: list.target[at] >= 0,
        ...figuresOf(types[list.type[at]]),
        inReach: softened(type.attackRange - distance, 5),
        exposed: softened(types[list.type[at]].attackRange - distance, 5),
        headingAway: dot(sight, toward(list.heading[at])),
        headingAcross: cross(sight, toward(list.heading[at])),
        claims: softened(claimants.length, 1),
        nearerClaims: softened(claimants.filter(isNearer).length, 1),
        facingArmor: obs.armor[at],
        heard: obs.heard[at],
        "radio.0": obs.radio[2 * at],
        "radio.1": obs.radio[2 * at + 1],
      });
    }
  }
  const { missile } = obs;
  if (missile.present[i]) {
    const [offset, velocity] = [
      [missile.dx[i], missile.dy[i]],
      [missile.vx[i], missile.vy[i]],
    ];
    const time = -dot(offset, velocity) / dot(velocity, velocity);
    const passing = offset.map((part, axis) => part + time * velocity[axis]);
    const pass = own(passing, "pass", (value) => softened(value, 1));
    add("missile.0", {
      ...sighting(offset),
      ...pass,
      time: softened(time, 0.3),
      damage: relative(missile.health[i], 10),
    });
  }
  for (const [name, [x, y]] of Object.entries(flags)) add(name, sighting([x - self.x[i], y - self.y[i]]));
  const row = (values, size) => [...values.subarray(i * size, (i + 1) * size)];
  for (const name of ["route", "flagRoute"])
    add(name, { ahead: dot(heading, row(obs[name], 2)), right: cross(heading, row(obs[name], 2)) });
  const nearness = (ray) => (ray < Math.min(type.sight.range, 20) ? 1 - ray / 20 : 0);
  add("rays", row(obs.rays, 3).map(nearness));
  add("ammo", row(obs.ammo, 3));
  return features;
}

test("every feature is what its name says", async () => {
  const scenario = { ...mixed, end: { capture: true } };
  const environment = await open(scenario, { observe: everything, control: "driving" });
  let expected;
  const decide = (decision) => {
    const { count, orders } = decision;
    expected = [];
    for (let i = 0; i < count; i++) expected[decision.ids[i]] = featuresOf(decision, i);
    for (const values of [orders.throttle, orders.turn, orders.radio]) values.fill(0.25);
    orders.autoGun.fill(1);
  };
  const battle = await start(scenario, { policies: { red: { every: 6, observe: everything, decide } } });
  const names = environment.observationNames;
  const [wrong, met] = [new Set(), new Set()];
  await environment.reset(1);
  battle.step();
  for (let turn = 0; turn < 12; turn++) {
    const { observations } = await environment.step(new Float32Array(32).fill(0.25));
    battle.step(6);
    expected.forEach((features, row) => {
      for (const [index, name] of names.entries()) {
        const value = observations[row * names.length + index];
        if (!(Math.abs(value - (features[name] ?? 0)) < 1e-4)) wrong.add(name);
        if (value !== 0) met.add(name.replace(/\.\d+/, ""));
      }
    });
  }
  expect([...wrong]).toEqual([]);
  const kinds = new Set(names.map((name) => name.replace(/\.\d+/, "")));
  expect(met.size).toBeGreaterThan(kinds.size - 4);
});

test("by default no feature tells the place, the heading or a type's number, and all are from -1 to 1", async () => {
  const { observationNames, observationBounds } = await open(mixed);
  expect(observationNames).toHaveLength(116);
  expect(observationNames.filter((name) => /\.(x|y|heading[XY]|type)$/.test(name))).toEqual([]);
  expect(Math.max(...observationBounds.high, ...observationBounds.low.map(Math.abs))).toBeCloseTo(1, 3);
});

async function observationsOf(scenario, options, steps) {
  const environment = await open(scenario, options);
  const play = randomPlayer(environment);
  let step = await environment.reset(3);
  for (let turn = 0; turn < steps; turn++) step = await environment.step(play());
  return step.observations.slice();
}

test("the names and order of types and weapons change no bit", async () => {
  const { default: usual, tower } = mixed.types;
  const renamed = JSON.parse(JSON.stringify(mixed).replaceAll("tower", "fort"));
  renamed.types = { unused: { speed: 1 }, fort: tower, default: usual };
  renamed.weapons = { other: { base: "seeker" }, ...renamed.weapons };
  const [one, other] = [
    await observationsOf(mixed, { observe: everything }, 20),
    await observationsOf(renamed, { observe: everything }, 20),
  ];
  expect(other).toEqual(one);
});

test("a battle looks the same from any side, at any tick rate and with any sight that is enough", async () => {
  const standing = (at, heading, rest) => ({ at: [at], heading, ...rest });
  const scenario = {
    map: { rows: ["............", "....#.......", "............", "............", "........~...", "............"] },
    teams: [
      { groups: [standing([3.1, 8.3], 10, { behavior: "policy" }), standing([5, 5.2], 70, { behavior: "policy" })] },
      { groups: [standing([21, 7], 200)], flag: [19, 3], buildings: [{ type: "base", at: [14, 2] }] },
    ],
  };
  const observe = { enemies: 2, friends: 2, rays: 5, headings: true, flags: true };
  const first = await observationsOf(scenario, { observe }, 0);
  const others = [{ tickRate: 10 }, { types: { default: { sight: { range: 45 } } } }];
  for (const changes of others) {
    const observations = await observationsOf({ ...scenario, ...changes }, { observe }, 0);
    expect(Math.max(...observations.map((value, at) => Math.abs(value - first[at])))).toBeLessThan(1e-5);
  }

  const environment = await open({ ...scenario, anySide: true }, { observe, battles: 16 });
  const { observations } = await environment.reset(1);
  const headings = Array.from({ length: 16 }, (_, index) => environment.battle(index).tanks.heading[0]);
  expect(new Set(headings).size).toBe(4);
  expect(Math.max(...observations.map((value, at) => Math.abs(value - first[at % first.length])))).toBeLessThan(1e-5);
});

test.each(["even-v1", "flag-v1"])("each episode of %s is the battle of its seed, from whichever side", async (task) => {
  const [environment, scenario] = [await open(task), await loadScenario(task)];
  for (let seed = 1; seed <= 6; seed++) {
    await environment.reset(seed);
    const battle = await start({ ...scenario, seed }, { holdOrders: true });
    expect(environment.battle(0).tanks.x).toEqual(battle.tanks.x);
    expect(environment.battle(0).inspectTank(0)).toEqual(battle.inspectTank(0));
  }
});
