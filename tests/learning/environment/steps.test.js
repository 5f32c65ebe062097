import { createHash } from "node:crypto";
import { createBattle, createEnvironment, playRecording } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { open, playOut, randomPlayer } from "../../support/environments.js";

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

test("when nobody shoots there is no reward, and running out of time truncates", async () => {
  const { sums, terminated, truncated, outcomes } = await playOut(await open(duel("manual", 60)), [1, 1, 0, 0]);
  expect(sums.rewards).toEqual([0]);
  expect([terminated[0], truncated[0], outcomes[0].reason]).toEqual([0, 1, "time"]);
});

test.each([
  ["a kill", "manual", 1, 1.45, "red"],
  ["a death", "hold", 0, -0.49, "blue"],
])("%s is rewarded with its damage, and terminates", async (_, blue, fire, reward, winner) => {
  const { sums, terminated, truncated, active, outcomes } = await playOut(await open(duel(blue)), [0, 0, 0, fire]);
  expect(sums.rewards[0]).toBeCloseTo(reward);
  expect([terminated[0], truncated[0], active[0], outcomes[0].winner]).toEqual([1, 0, 0, winner]);
});

test("observations are named, and seen from the tank", async () => {
  const observe = { enemies: 2, friends: 1, missile: true, rays: 2, route: true, radio: 2 };
  const environment = await open(duel("manual"), { observe });
  const { observations } = await environment.reset(1);
  const expected = {
    "self.healthShare": 1,
    "enemies.0.bearingAhead": 1,
    "enemies.0.distance": (15 - 30) / (15 + 30),
    "enemies.1.present": 0,
    "rays.1": 0,
    "route.ahead": 1,
    "friends.0.radio.1": 0,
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
  expect(lastOf(fresh)).toEqual(lastOf(await alone.reset(many.seeds[2])));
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

test("actions are cut to their range", async () => {
  const [wild, tame] = [await open(duel("hold")), await open(duel("hold"))];
  await playOut(wild, [1e18, -1e300, Number.POSITIVE_INFINITY, 1e18]);
  await playOut(tame, [1, -1, 1, 1]);
  expect(wild.battle(0).hash()).toBe(tame.battle(0).hash());
});

test("a reset with no seed goes on to fresh episodes, repeatably", async () => {
  const environment = await open(crowd, { battles: 2 });
  const seeds = [];
  for (const seed of [undefined, undefined, 50, 1, undefined, [7, 2], [3, null]]) {
    await environment.reset(seed);
    seeds.push(environment.seeds);
  }
  const [, second] = seeds;
  expect(seeds).toEqual([[1, 2], second, [50, 51], [1, 2], second, [7, 2], [3, second[1]]]);
  await expect(environment.reset(0.5)).rejects.toThrow("seed");
});

test("later episodes of neighbouring seeds have nothing in common", async () => {
  const environment = await open(duel("hold", 1), { battles: 16 });
  const later = [];
  for (const seed of [1, 2, 3, 17]) {
    await environment.reset(seed);
    for (let episode = 0; episode < 10; episode++) {
      // One step ends the episode, and the next starts another.
      for (let step = 0; step < 2; step++) await environment.step(new Float32Array(16 * 4));
      later.push(...environment.seeds);
    }
  }
  expect(new Set(later).size).toBe(4 * 10 * 16);
  expect(Math.min(...later)).toBeGreaterThanOrEqual(2 ** 31);
});

test.each([undefined, 1])(
  "a battle that is reset in place goes as a new one does, with the map's seed %s",
  async (seed) => {
    const scenario = {
      map: { generate: "city", size: [80, 80], seed },
      rules: { craters: true },
      types: { default: { health: 30, weapons: ["shell", "seeker"] } },
      teams: [
        {
          name: "red",
          groups: [{ count: 9, behavior: "policy" }],
          buildings: [{ type: "silo", at: [10, 10], health: 20 }],
        },
        {
          name: "blue",
          groups: [{ count: 5 }, { count: 5, behavior: "tactical" }, { count: 3, behavior: "goal", goal: [70, 9] }],
        },
      ],
      end: { ticks: 600 },
    };
    const environment = await open(scenario, {
      control: ["driving", "autoDrive"],
      every: 20,
      observe: { route: true },
    });
    const decide = ({ orders }) => [orders.autoDrive, orders.autoGun].map((values) => values.fill(1));
    const actions = Array.from({ length: 27 }, (_, at) => Number(at % 3 === 2));
    for (const seed of [4, 5, 6, 4]) {
      for (let step = await environment.reset(seed); !step.done[0]; ) step = await environment.step(actions);
      const battle = await createBattle({ ...scenario, seed }, { policies: { red: { every: 20, decide } } });
      battle.run(environment.battle(0).tick);
      expect(environment.battle(0).hash()).toBe(battle.hash());
      battle.dispose();
    }
  },
);

test.each([{}, { policies: { blue: { decide: ({ orders }) => orders.autoGun.fill(1) } } }])(
  "the results are the same on any number of threads: %#",
  async (options) => {
    const scenario = { ...crowd, types: { default: { weapons: ["shell", "seeker"], health: 20 } } };
    const digests = [];
    for (const threads of [1, 3]) {
      const environment = await open(scenario, {
        ...options,
        threads,
        battles: 13,
        state: true,
        observe: { route: true, missile: true },
      });
      const play = randomPlayer(environment);
      const digest = createHash("sha256");
      await environment.reset(1);
      for (let turn = 0; turn < 30; turn++) {
        const { observations, rewards, state, done } = await environment.step(play());
        for (const values of [observations, rewards, state, done]) digest.update(values);
      }
      digests.push(digest.digest("hex"));
    }
    expect(digests[1]).toBe(digests[0]);
  },
);

test("without autoreset a battle that is done stays as it is", async () => {
  const environment = await open(duel("hold"), { autoreset: false });
  await playOut(environment, [0, 0, 0, 0]);
  const hash = environment.battle(0).hash();
  const { done, rewards, terminated, outcomes } = await environment.step([1, 1, 1, 1]);
  expect([done[0], rewards[0], terminated[0], outcomes[0].winner, environment.battle(0).hash()]).toEqual([
    1,
    0,
    0,
    "blue",
    hash,
  ]);
});

test("dispose ends a reset that is under way, and a later reset starts anew", async () => {
  const environment = await open(crowd, { battles: 2, threads: 2 });
  const reset = environment.reset(1);
  environment.dispose();
  await expect(reset).rejects.toThrow("disposed");
  await expect(environment.step(new Float32Array(96))).rejects.toThrow("Call reset before step");
  expect((await environment.reset(1)).active[0]).toBe(1);
  const battle = environment.battle(0);
  expect([battle.tick, battle.command, battle.step]).toEqual([0, undefined, undefined]);
  environment.dispose();
  expect(() => battle.hash()).toThrow("disposed");
});

test("a fixed policy's fault comes out of the step, and a reset mends it", async () => {
  const blue = { decide: ({ tick }) => tick === 6 && null.length };
  const environment = await open(crowd, { battles: 4, threads: 2, policies: { blue } });
  const play = randomPlayer(environment);
  for (let round = 0; round < 2; round++) {
    await environment.reset(1);
    await environment.step(play());
    await expect(environment.step(play())).rejects.toThrow('The policy "blue" failed at tick 6');
  }
});

test.each(["even-v0", "even-v1", "swarm-v0"])(
  "an episode of %s is recorded to its end, and goes as it would unrecorded",
  async (task) => {
    const environment = await open(task, { battles: 2, autoreset: false });
    const play = randomPlayer({ ...environment, battles: 1 });
    const pieces = [];
    let step = await environment.reset([3, 3]);
    environment.record(1, (bytes) => pieces.push(bytes));
    while (!step.done[0]) {
      const actions = play();
      step = await environment.step([...actions, ...actions]);
    }
    const playback = await playRecording(Buffer.concat(pieces));
    onTestFinished(() => playback.dispose());
    await playback.play();
    expect([playback.recording.isCutShort, playback.mismatch, playback.battle.hash()]).toEqual([
      false,
      null,
      environment.battle(0).hash(),
    ]);
  },
);

test("episodes on maps that are drawn anew take no more memory than the first few", async () => {
  const environment = await open(crowd);
  const bytesAfter = async (resets) => {
    for (let reset = 0; reset < resets; reset++) await environment.reset(1);
    return environment.battle(0).profile.bytes.total;
  };
  const first = await bytesAfter(3);
  expect(await bytesAfter(10)).toBe(first);
});
