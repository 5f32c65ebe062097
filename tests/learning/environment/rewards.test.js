import { expect, test } from "vitest";
import { dummy, tank, versus } from "../../support/battles.js";
import { open, playOut } from "../../support/environments.js";

const agent = (at, rest) => tank(at, { behavior: "policy", ...rest });
const types = { default: { health: 15 } };
const [FIRE, IDLE] = [
  [0, 0, 0, 1],
  [0, 0, 0, 0],
];
const weights = { damage: 0.01, kill: 1, hurt: -0.01, death: -1, win: 2 };

test.each([
  [0, [3.15, 2]],
  [0.5, [2.8625, 2.2875]],
  [1, [2.575, 2.575]],
])("with a team spirit of %d, the winner of a duel and its idle friend get %j", async (teamSpirit, expected) => {
  const scenario = versus([agent([20, 50]), agent([20, 300])], [dummy([40, 50])], { types });
  const { sums } = await playOut(await open(scenario, { rewards: { ...weights, teamSpirit } }), [...FIRE, ...IDLE]);
  expect(sums).toMatchObject({ rewards: expected, damage: [15, 0], kills: [1, 0], win: [1, 1] });
});

test("an idle team earns nothing from others' fights, and a team that is out has lost", async () => {
  const scenario = versus([agent([20, 300])], [agent([40, 50])], { types, end: { ticks: 300 } });
  scenario.teams.push({ name: "green", groups: [tank([20, 50])] });
  const { sums, truncated } = await playOut(await open(scenario, { rewards: weights }), [...IDLE, ...IDLE]);
  expect(sums).toMatchObject({ rewards: [0, -3.15], hurt: [0, 15], death: [0, 1], win: [0, -1] });
  expect([...truncated]).toEqual([1, 0]);
});

test("taking the flag pays", async () => {
  const scenario = versus([agent([20, 50])], { flag: [30, 50], groups: [agent([90, 90])] }, { end: { capture: true } });
  const { sums, terminated } = await playOut(await open(scenario), [1, 0, 0, 0, ...IDLE]);
  expect([sums.rewards, [...terminated]]).toEqual([
    [0.25, -0.25],
    [1, 1],
  ]);
});

test("razing the last base pays", async () => {
  const scenario = versus([agent([20, 50])], { buildings: [{ type: "base", at: [40, 50], health: 25 }] });
  const { sums } = await playOut(await open(scenario, { rewards: weights }), FIRE);
  expect(sums).toMatchObject({ rewards: [3.25], buildingDamage: [25], razed: [1], damage: [0] });
});

test("shooting a friend costs", async () => {
  const scenario = versus([agent([20, 50]), dummy([30, 50])], [dummy([90, 90])], {
    types,
    rules: { friendlyFire: true },
    end: { ticks: 200 },
  });
  const { sums } = await playOut(await open(scenario), FIRE);
  expect(sums).toMatchObject({ rewards: [-0.15], friendlyDamage: [15], kills: [0] });
});

test("a missile is an agent from its launch to its end, and gets the credit for its hit", async () => {
  const more = {
    weapons: { seeker: { guidance: "policy", reload: 1, ammo: 3 } },
    types: { default: { health: 15, weapons: ["seeker"] } },
  };
  const environment = await open(versus([tank([20, 50])], [dummy([45, 50])], more), {
    control: ["target"],
    rewards: { ...weights, teamSpirit: 0 },
  });
  expect(environment.agents).toEqual(Array(3).fill({ id: -1, team: 0, policy: "seeker" }));
  expect([...(await environment.reset(1)).active]).toEqual([1, 0, 0]);
  const { sums } = await playOut(environment, Array(12).fill(0));
  expect(sums).toMatchObject({ damage: [10, 5, 0], kills: [0, 1, 0], death: [0, 0, 0] });
});

test("a missile's turn steers it", async () => {
  const more = { weapons: { seeker: { guidance: "policy" } }, types: { default: { weapons: ["seeker"] } } };
  const environment = await open(versus([tank([20, 50])], [dummy([45, 50])], more), {
    control: "driving",
    every: 1,
    observe: { place: true },
  });
  const [x, y] = ["self.headingX", "self.headingY"].map((name) => environment.observationNames.indexOf(name));
  const headingIn = ({ observations }) => Math.atan2(observations[y], observations[x]);
  const before = headingIn(await environment.reset(1));
  const after = headingIn(await environment.step(new Float32Array(2 * environment.agents.length).fill(0.5)));
  expect(after - before).toBeCloseTo(Math.atan(0.5 * (216 / 60 / 24)), 3);
});
