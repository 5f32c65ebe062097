import { createEnvironment } from "enfilade";
import { expect, onTestFinished, test } from "vitest";

async function open(scenario, options) {
  const environment = await createEnvironment(scenario, options);
  onTestFinished(() => environment.dispose());
  return environment;
}

const duel = (blue, ticks = 600) => ({
  map: { size: [100, 100] },
  types: { default: { health: 20 } },
  teams: [
    { name: "red", groups: [{ at: [[50, 20]], heading: 90, behavior: "policy" }] },
    { name: "blue", groups: [{ at: [[50, 35]], heading: -90, behavior: blue }] },
  ],
  end: { ticks },
});

const crowd = {
  map: { generate: "scatter", size: [60, 60] },
  teams: ["red", "blue"].map((name) => ({ name, groups: [{ count: 6, behavior: "policy" }] })),
  end: { ticks: 60 },
};

/** Repeats one action to the end of the first battle's episode. */
async function playOut(environment, actions) {
  const rewards = [];
  for (let step = await environment.reset(1); ; ) {
    step = await environment.step(actions);
    rewards.push(step.rewards[0]);
    if (step.done[0]) return { ...step, rewards, total: rewards.reduce((sum, reward) => sum + reward) };
  }
}

test("when nobody shoots there is no reward, and running out of time truncates", async () => {
  const { rewards, terminated, truncated, outcomes } = await playOut(await open(duel("manual", 60)), [1, 1, 0, 0]);
  expect(rewards.map(Math.abs)).toEqual(Array(10).fill(0));
  expect([terminated[0], truncated[0], outcomes[0].reason]).toEqual([0, 1, "time"]);
});

test.each([
  ["a kill", "manual", 1, 1.45, "red"],
  ["a death", "hold", 0, -0.49, "blue"],
])("%s is rewarded with its damage, and terminates", async (_, blue, fire, reward, winner) => {
  const { total, terminated, truncated, active, outcomes } = await playOut(await open(duel(blue)), [0, 0, 0, fire]);
  expect(total).toBeCloseTo(reward);
  expect([terminated[0], truncated[0], active[0], outcomes[0].winner]).toEqual([1, 0, 0, winner]);
});

test("observations are named, and seen from the tank", async () => {
  const observe = { enemies: 2, friends: 1, missile: true, rays: 2, route: true, radio: 2 };
  const environment = await open(duel("manual"), { observe });
  const { observations } = await environment.reset(1);
  const expected = {
    "self.health": 1,
    "enemies.0.ahead": 0.5,
    "enemies.0.right": 0,
    "enemies.1.present": 0,
    "rays.1": 20 / 30,
    "route.ahead": 1,
    "radio.0.1": 0,
  };
  for (const [name, value] of Object.entries(expected)) {
    expect(observations[environment.observationNames.indexOf(name)], name).toBeCloseTo(value);
  }
});

test("each battle goes as it would alone, and starts anew on the next seed", async () => {
  const options = { observe: { enemies: 2, friends: 2, route: true, radio: 1 } };
  const [many, alone] = [await open(crowd, { ...options, battles: 3 }), await open(crowd, options)];
  const stepBy = (environment) => environment.step(new Float32Array(environment.battles * 12 * 5).fill(0.5));
  const lastOf = ({ observations }) => observations.slice(-12 * many.observationNames.length);
  await many.reset(10);
  await alone.reset(12);
  for (let step = 0; step < 10; step++) expect(lastOf(await stepBy(many))).toEqual(lastOf(await stepBy(alone)));
  expect(many.battle(2).hash()).toBe(alone.battle(0).hash());

  const fresh = await stepBy(many);
  expect([many.battle(2).tick, ...fresh.done, ...new Set(fresh.active)]).toEqual([0, 0, 0, 0, 1]);
  expect(lastOf(fresh)).toEqual(lastOf(await alone.reset(15)));
});

test("a fixed policy's tanks are not agents", async () => {
  const environment = await open(crowd, { policies: { red: { decide() {} } }, control: "gun" });
  expect(environment.agents.map(({ id }) => id)).toEqual([6, 7, 8, 9, 10, 11]);
  expect(environment.actionNames).toEqual(["aim", "fire"]);
});

test("bad input is refused, and changes nothing", async () => {
  await expect(createEnvironment({ teams: [{ groups: [{ count: 1 }] }] })).rejects.toThrow("there are no agents");
  const environment = await open(duel("hold"));
  await expect(environment.step([0, 0, 0, 0])).rejects.toThrow("Call reset before step");
  await environment.reset();
  await expect(environment.step([0])).rejects.toThrow("expected 4 numbers");
  await expect(environment.step([0, Number.NaN, 0, 0])).rejects.toThrow("the turn of agent 0 of battle 0 is NaN");
  expect(environment.battle(0).tick).toBe(0);
});
