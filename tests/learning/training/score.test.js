import { readFileSync } from "node:fs";
import { compilePolicy, createBattle, curvePage, readNetwork, train } from "enfilade";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { versus } from "../../support/battles.js";
import { army, brief, fight, fightOf, mirror } from "../../support/trainings.js";

const once = { ...brief, steps: 1 };

test("a battle that the agents' allies win after their death is won, in the score and in the curve", async () => {
  const scenario = versus(
    [
      { type: "frail", count: 1, area: [50, 10, 4, 10], behavior: "policy" },
      { count: 4, area: [2, 5, 6, 20] },
    ],
    [{ count: 3, area: [60, 5, 8, 20], heading: 180 }],
    { map: { size: [70, 30] }, types: { frail: { health: 1 } }, tickRate: 10, end: { ticks: 600 } },
  );
  const { network, score, curve } = await train(scenario, { ...brief, steps: 300, scoreEpisodes: 20 });
  let [wins, winsAlone] = [0, 0];
  for (let seed = 1; seed <= 20; seed++) {
    const battle = await createBattle({ ...scenario, seed }, { policies: { red: network } });
    battle.run();
    wins += battle.outcome.winner === "red";
    winsAlone += battle.outcome.winner === "red" && battle.tanks.health[0] <= 0;
    battle.dispose();
  }
  expect(winsAlone).toBeGreaterThan(8);
  expect(score.winRate.value).toBe(wins / 20);
  expect(curve.at(-1).winRate).toBeGreaterThan(0.4);
});

test("the score names its opponents, and self-play is also scored against tactical", async () => {
  const namesOf = async (source, environment) =>
    (await train(source, { ...once, scoreEpisodes: 1, environment })).score.opponents.map(({ opponent }) => opponent);
  const blue = await compilePolicy("export default { decide() {} }", "idle.js");
  expect(await namesOf(fightOf({ behavior: "hold" }), { battles: 1 })).toEqual(["hold"]);
  expect(await namesOf(mirror, { battles: 1, policies: { blue } })).toEqual(["idle.js"]);
  expect(await namesOf(mirror, { battles: 1 })).toEqual(["advance", "tactical"]);
  expect(await namesOf("even-v0", { battles: 1, opponent: "policy" })).toEqual(["tactical"]);
});

test("a large battle is trained on as a small copy, unless its size is asked for, and scored at full size", async () => {
  const half = (x, rest) => [{ count: 400, area: [x, 4, 40, 90], ...rest }];
  const large = versus(half(2, { behavior: "policy" }), half(56), { map: { size: [100, 100] }, end: { ticks: 12 } });
  const shares = [];
  const options = {
    ...once,
    scoreEpisodes: 1,
    environment: { battles: 1 },
    onScoring: ({ share }) => shares.push(share),
  };
  const training = await train(large, options);
  expect(training).toMatchObject({ steps: 200, tanks: { trained: 400, given: 800 }, score: { tanks: 800 } });
  expect(curvePage(training, "")).toContain("trained as a copy of 400, and scored at full size");
  expect(shares.length).toBeGreaterThan(0);
  expect(await train(large, { ...options, tanks: 800 })).toMatchObject({ steps: 400, tanks: { trained: 800 } });
});

test("the score's progress only rises, and comes near its end", async () => {
  const shares = [];
  vi.spyOn(performance, "now").mockImplementation(() => 1000 * performance.now.mock.calls.length);
  onTestFinished(() => vi.restoreAllMocks());
  await train(fight, {
    ...once,
    scoreEpisodes: 20,
    against: ["hold", "advance"],
    onScoring: ({ share }) => shares.push(share),
  });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect([shares[0] < 0.1, shares.at(-1) > 0.85, shares.at(-1) <= 1]).toEqual([true, true, true]);
});

describe("a training with nothing to learn from", () => {
  const warningsOf = async (scenario, environment) => {
    const heard = [];
    const { warnings, curve } = await train(scenario, {
      ...{ ...brief, steps: 10_000, batch: 5000, minibatch: 5000, epochs: 1, hidden: [], scoreEpisodes: 0 },
      environment: { battles: 1, every: 1, ...environment },
      onWarning: (warning) => heard.push(warning),
    });
    expect(warnings).toEqual(heard);
    expect(curve.map(({ meanReturn }) => meanReturn).every(Number.isFinite)).toBe(true);
    return { warnings: warnings.join("\n"), episodes: curve.at(-1).episodes };
  };

  test("says that a wall parts the teams, and still has episodes", async () => {
    const map = { cellSize: 2, rows: Array(20).fill(".........##.........") };
    const { warnings, episodes } = await warningsOf({ ...fight, map, end: { ticks: 3000 } });
    expect(warnings).toMatch(
      /^No reward has arrived .* cannot reach each other.*\nNo episode has ended .* cannot reach/,
    );
    expect(episodes).toBe(2);
  });

  test("says that the weights are 0, and nothing if all is well", async () => {
    const rewards = { damage: 0, kill: 0, hurt: 0, death: 0, win: 0 };
    expect((await warningsOf(fight, { rewards })).warnings).toMatch(
      /^No reward .* Every weight under `rewards` is 0\.$/,
    );
    expect((await warningsOf(fight)).warnings).toBe("");
  });
});

describe("a checkpoint", () => {
  const checkpointOf = async (scenario, options) => {
    let checkpoint;
    const { network } = await train(scenario, { ...options, onCheckpoint: (bytes) => (checkpoint = bytes) });
    return { checkpoint, network };
  };
  /** A step so small that no weight moves. */
  const networkFrom = async (scenario, from) =>
    (await train(scenario, { steps: 1, threads: 1, scoreEpisodes: 0, learningRate: 1e-30, from })).network;
  const weightsOf = ({ layers }) => layers.map(({ weights }) => weights);

  test("knows an opponent by all of its file or, with no file, by what it does", async () => {
    const textWith = (turn) =>
      `const turn = ${turn}; export default { decide({ orders }) { orders.turn.fill(turn); } }`;
    const loaded = (turn) => compilePolicy(textWith(turn), "spin.js");
    const closed = (turn) => ({ decide: ({ orders }) => void orders.turn.fill(turn) });
    for (const [make, difference] of [
      [loaded, "in: the policy blue"],
      [closed, "in: what its code does"],
    ]) {
      const against = async (turn) => ({ ...once, environment: { battles: 1, policies: { blue: await make(turn) } } });
      const { checkpoint } = await checkpointOf(mirror, await against(1));
      await train(mirror, { ...(await against(1)), checkpoint, scoreEpisodes: 1 });
      await expect(train(mirror, { ...(await against(-1)), checkpoint })).rejects.toThrow(difference);
    }
  });

  test("gives its network to another training", async () => {
    const { checkpoint, network } = await checkpointOf(fight, { ...brief, steps: 600, scoreEpisodes: 0 });
    expect(weightsOf(await networkFrom(fight, checkpoint))).toEqual(weightsOf(network));
  });

  test.each(["task", "scenario"])("of format 1, from a %s, gives the network that its release wrote", async (kind) => {
    const checkpoint = readFileSync(`tests/fixtures/format-1-${kind}.checkpoint`);
    const { layers, notes, ...spec } = readNetwork(
      readFileSync(`tests/fixtures/format-1-${kind}-checkpoint.safetensors`),
    );
    const network = await networkFrom(versus(army(5, { behavior: "policy" }), army(25)), checkpoint);
    expect(network).toMatchObject(spec);
    expect(network.layers).toEqual(layers);
    await expect(train(fight, { ...once, checkpoint })).rejects.toThrow("it is of an earlier release");
  });
});
