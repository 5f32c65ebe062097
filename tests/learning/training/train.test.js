import { createBattle, curveCsv, curvePage, readNetwork, train, writeNetwork } from "enfilade";
import { describe, expect, test } from "vitest";
import { start, tank, versus } from "../../support/battles.js";
import { army, brief, bytesOf, factsOf, fight, mirror } from "../../support/trainings.js";

/** Unarmed tanks that must find out how to drive to a flag that stands in a random direction. */
const race = versus(
  [{ count: 1, area: [5, 5, 30, 30], behavior: "policy", goal: [20, 20], type: "dummy" }],
  { flag: [20, 20], groups: [{ at: [[1, 1]], behavior: "hold", type: "dummy" }] },
  { map: { size: [40, 40] }, tickRate: 5, end: { ticks: 40, capture: true } },
);
const steering = { observe: { route: true }, control: "driving", every: 2, battles: 32 };

test.each(["continuous", "discrete"])("it learns to drive to a flag, with %s actions", async (actions) => {
  const options = {
    hidden: [16],
    imitation: 0,
    batch: 1024,
    minibatch: 128,
    learningRate: 0.005,
    scoreEpisodes: 40,
    threads: 1,
    environment: { ...steering, actions },
  };
  const untrained = await train(race, { ...options, steps: 1 });
  const { network, score, curve, steps } = await train(race, { ...options, steps: 25_000 });
  expect(untrained.score.winRate.value).toBeLessThan(0.5);
  expect(score.winRate.value).toBeGreaterThan(0.85);
  expect(score.winRate.low).toBeLessThan(score.winRate.value);
  expect(curve.at(-1).meanReturn).toBeGreaterThan(curve[1].meanReturn);
  expect([steps >= 25_000, steps < 25_032, curve.at(-1).steps]).toEqual([true, true, steps]);

  // The score is what anyone gets who fights those seeds with the file.
  let wins = 0;
  for (let seed = 1; seed <= 40; seed++) {
    const battle = await createBattle(
      { ...race, seed },
      { policies: { red: readNetwork(writeNetwork(untrained.network)) } },
    );
    battle.run();
    wins += battle.outcome.winner === "red";
    battle.dispose();
  }
  expect(wins / 40).toBe(untrained.score.winRate.value);
  expect(network.actions).toBe(actions);
});

describe.each([
  ["against the built-in rules", fight],
  ["against its past copies", mirror],
])("%s", (_, scenario) => {
  test("one seed gives one result on any threads, and another seed another", async () => {
    const first = factsOf(await train(scenario, brief));
    expect(factsOf(await train(scenario, { ...brief, threads: 3 }))).toEqual(first);
    expect(bytesOf(await train(scenario, { ...brief, seed: 2 }))).not.toBe(first.network);
  });

  test("a stopped run gives a network, and each checkpoint leads to the same result", async () => {
    const checkpoints = [];
    const whole = await train(scenario, { ...brief, onCheckpoint: (bytes) => checkpoints.push(bytes) });
    expect(checkpoints.length).toBeGreaterThan(3);
    for (const checkpoint of checkpoints)
      expect(factsOf(await train(scenario, { ...brief, checkpoint }))).toEqual(factsOf(whole));

    const stopper = new AbortController();
    let seen;
    const onProgress = ({ steps, network }) => {
      seen = { steps, network: network() };
      if (steps > 1000) stopper.abort();
    };
    const stopped = await train(scenario, { ...brief, signal: stopper.signal, onProgress });
    expect(stopped).toMatchObject({ ...seen, isFinished: false, score: null });
    expect(stopped.curve).toEqual(whole.curve.filter(({ steps }) => steps <= seen.steps));
  });
});

test("a checkpoint of another run, or a damaged one, is refused", async () => {
  let checkpoint;
  await train(fight, { ...brief, steps: 10, onCheckpoint: (bytes) => (checkpoint = bytes) });
  const resume = (scenario, changes) => train(scenario, { ...brief, steps: 10, checkpoint, ...changes });
  await expect(resume(fight, { gamma: 0.9, steps: 20 })).rejects.toThrow("differs from this one in: steps, gamma");
  await expect(resume({ ...fight, tickRate: 20 })).rejects.toThrow("in: the battle");
  await expect(resume(fight, { environment: { battles: 5, rewards: { win: 1 } } })).rejects.toThrow("in: rewards");
  for (const damaged of [checkpoint.subarray(0, -4), checkpoint.with(-9, checkpoint.at(-9) ^ 1), new Uint8Array(3)]) {
    await expect(resume(fight, { checkpoint: damaged })).rejects.toThrow("checkpoint: it is damaged");
  }
});

test("it plays against fixed code or a fixed network", async () => {
  const against = (blue) => train(mirror, { ...brief, environment: { battles: 5, policies: { blue } } });
  let decisions = 0;
  const { network, score } = await against({ every: 6, decide: () => decisions++ });
  expect(decisions).toBeGreaterThan(100);
  expect(score.episodes).toBe(6);
  expect(bytesOf(await against(network))).not.toBe(bytesOf({ network }));
});

test("ignored observations have no weight, and a network can be trained further", async () => {
  const environment = { battles: 5, control: "driving", observe: { enemies: 1, friends: 1 } };
  const ignore = ["self.x", "self.reload", "enemies.0.health", "friends"];
  const { network } = await train(fight, { ...brief, environment, ignore });
  const [ofEnemies, ofFriends, { weights }] = network.layers;
  const isUnused = ({ inputs, weights }, input) => weights.every((weight, at) => at % inputs !== input || weight === 0);
  const reload = ofEnemies.outputs + ofFriends.outputs + 3;
  expect([reload - 1, reload].map((input) => isUnused(network.layers[2], input))).toEqual([false, true]);
  expect([5, 6].map((input) => isUnused(ofEnemies, input))).toEqual([false, true]);
  expect([...ofFriends.weights, ...ofFriends.biases].some(Boolean)).toBe(false);

  const further = await train(fight, { steps: 1, threads: 1, scoreEpisodes: 0, learningRate: 1e-6, from: network });
  expect(further.network).toMatchObject({ control: "driving", observe: environment.observe });
  expect(further.network.layers[2].weights[0]).toBeCloseTo(weights[0], 4);
  await expect(train(fight, { from: network, hidden: [4] })).rejects.toThrow(
    "hidden: the network to start from has its own",
  );
  await expect(train(fight, { from: network, environment: { control: "all" } })).rejects.toThrow("its actions need 5");
});

test("a scenario's agents drive and shoot, five times a second, and observe what the battle has", async () => {
  const specWith = async (scenario, environment) =>
    (await train(scenario, { ...brief, steps: 1, scoreEpisodes: 0, environment: { battles: 1, ...environment } }))
      .network;
  expect(await specWith({ ...fight, tickRate: 60 })).toMatchObject({
    every: 12,
    tickRate: 60,
    control: "all",
    aim: "enemy",
    observe: { route: true, armor: false, flags: false },
  });
  const armored = { ...fight, types: { default: { armor: { front: 0.5 } } }, end: { ticks: 50, capture: true } };
  expect(await specWith(armored, { every: 3, control: "driving" })).toMatchObject({
    every: 3,
    control: "driving",
    observe: { armor: true, flags: true },
  });
});

test("where only the flag can win, it copies a teacher that makes for it, by a route that no goal gives", async () => {
  const rows = ["..............", "..........#...", "..........#...", "..........#...", "..........#..."];
  const dash = versus(
    [{ count: 2, area: [0, 0, 6, 10], behavior: "policy" }],
    { flag: [26, 9], groups: [{ at: [[12, 9]], behavior: "hold", type: "rock" }] },
    { map: { rows }, tickRate: 5, types: { rock: { health: 1e6, weapons: [] } }, end: { ticks: 75, capture: true } },
  );
  const options = { steps: 12_000, imitation: 12_000, batch: 512, minibatch: 64, hidden: [16], learningRate: 0.005 };
  const winsWith = async (advice) => {
    const { score } = await train(dash, {
      ...options,
      scoreEpisodes: 20,
      threads: 1,
      environment: { battles: 8, advice },
    });
    return score.winRate.value;
  };
  expect(await winsWith(undefined)).toBeGreaterThan(0.8);
  expect(await winsWith("fight")).toBeLessThan(0.3);
});

test("policies can learn networks of their own, which one file holds, and which talk to each other", async () => {
  const groups = ["left", "right"].flatMap((policy) => army(5, { behavior: "policy", policy }));
  const scenario = { ...fight, teams: [{ name: "red", groups }, fight.teams[1]] };
  const environment = { ...brief.environment, observe: { enemies: 1, friends: 1, radio: 1 } };
  const options = { ...brief, environment, separate: true, memory: 2 };
  const checkpoints = [];
  const training = await train(scenario, { ...options, onCheckpoint: (bytes) => checkpoints.push(bytes) });
  const resumed = await train(scenario, { ...options, threads: 2, checkpoint: checkpoints[2] });
  expect(factsOf(resumed)).toEqual(factsOf(training));

  const { others, ...left } = readNetwork(writeNetwork(training.network));
  const [{ policy, ...own }] = others;
  const right = { ...left, ...own };
  const biasesOf = ({ layers }) => layers.at(-1).biases;
  expect(policy).toBe("right");
  for (const [at, bias] of biasesOf(left).entries()) expect([0, bias]).not.toContain(biasesOf(right)[at]);
  const hashWith = async (policies) => {
    const battle = await start(scenario, { policies });
    battle.step(30);
    return battle.hash();
  };
  const hash = await hashWith({ left: training.network, right: training.network });
  expect(await hashWith({ left, right })).toBe(hash);
  expect(await hashWith({ left, right: left })).not.toBe(hash);
});

test("bad settings are refused by name", async () => {
  await expect(train(fight, { learningRat: 1 })).rejects.toThrow('did you mean "learningRate"?');
  await expect(train(fight, { ignore: ["self.z"] })).rejects.toThrow('ignore[0]: unknown observation "self.z"');
  await expect(train(fight, { hidden: [1024, 1024] })).rejects.toThrow("over the limit of 1,000,000");
  await expect(train(versus(army(5), army(25)))).rejects.toThrow("there are no agents");
});

test("a battle whose agents are missiles that are never fired is refused", async () => {
  const weapons = { dart: { base: "seeker", guidance: "policy" } };
  const apart = versus([tank([5, 5], { type: "archer" })], [tank([300, 300])], {
    weapons,
    types: { archer: { weapons: ["dart"] } },
    end: { ticks: 3 },
  });
  await expect(train(apart, brief)).rejects.toThrow("no agent ever gets to act");
});

test("the curve has a row for each batch, and its page shows a source's name as text", async () => {
  const training = await train(fight, brief);
  const [head, ...rows] = curveCsv(training.curve).trimEnd().split("\n");
  expect(head).toBe("steps,episodes,meanReturn,winRate,policyLoss,valueLoss,entropy,divergence,clipped");
  expect(rows.map((row) => Number(row.split(",")[0]))).toEqual(training.curve.map(({ steps }) => steps));
  const page = curvePage(training, "<script>");
  expect(page.match(/<polyline points="[\d., ]+"/g)).toHaveLength(6);
  expect(page).toContain("On seeds 1 to 6");
  expect(page).not.toMatch(/<script|NaN/);
});

test("`armyAdvice` changes the training of a team of more than 8, and of no smaller one", async () => {
  const trained = async (tanks, armyAdvice) => {
    const { network } = await train("even-v1", { ...brief, tanks, imitation: 0, armyAdvice });
    return network.layers.map(({ weights }) => [...weights]);
  };
  expect(await trained(16, 1)).toEqual(await trained(16));
  expect(await trained(18, 1)).not.toEqual(await trained(18));
});
