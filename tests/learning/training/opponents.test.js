import { createBattle, curveCsv, scaleScenario, train } from "enfilade";
import { describe, expect, test } from "vitest";
import { networkFor } from "../../support/networks.js";
import { brief, bytesOf, factsOf, fight, fightOf, mirror } from "../../support/trainings.js";

/** A policy that stands still, and lists what `read` gives at the start of each of its battles. */
function spy(read) {
  const seen = [];
  return { seen, policy: { every: 60, decide: (decision) => void (decision.tick === 0 && seen.push(read(decision))) } };
}
const tally = (values) =>
  Object.fromEntries([...new Set(values)].map((one) => [one, values.filter((other) => other === one).length]));

test("each episode draws one of the opponents, and the score has each and the worst", async () => {
  const order = [];
  const named = (name) => ({ every: 60, decide: ({ tick }) => void (tick === 0 && order.push(name)) });
  const against = [named("a"), "tactical", named("b"), networkFor({})];
  const { score, curve } = await train(fight, { ...brief, roundSteps: 1500, against, environment: { battles: 1 } });
  expect(order.slice(2, 30).join("")).toMatch(/ab.*ba|ba.*ab/);
  const names = ["opponent 1", "tactical", "opponent 3", "opponent 4"];
  expect(score.opponents.map(({ opponent }) => opponent)).toEqual(names);
  expect(score.worst.winRate.value).toBe(Math.min(...score.opponents.map(({ winRate }) => winRate.value)));
  expect(curve.filter(({ scores }) => scores).map(({ scores }) => Object.keys(scores))).toEqual([names, names]);
  expect(curveCsv(curve).split("\n")[0]).toContain(",score.opponent 1,score.tactical,");
});

test("one opponent is the same as a scenario that has it", async () => {
  const [given, written] = [
    await train(fight, { ...brief, against: ["hold"] }),
    await train(fightOf({ behavior: "hold" }), brief),
  ];
  expect(factsOf(given)).toEqual(factsOf(written));
});

describe("a mix", () => {
  const mix = { tanks: [4, 12], "types.default.speed": [3, 9], "map.generate": ["scatter", "city"] };

  test("draws each path's value anew for each episode", async () => {
    const { seen, policy } = spy(({ count, types }) => `${count} at ${types[0].speed}`);
    await train(fight, { ...brief, scoreEpisodes: 0, mix, environment: { battles: 1 }, against: [policy] });
    expect(Object.keys(tally(seen)).sort()).toEqual(["2 at 3", "2 at 9", "6 at 3", "6 at 9"]);
  });

  test("takes entrants, and a policy's parameters", async () => {
    const once = { ...brief, steps: 600, scoreEpisodes: 1 };
    const { score } = await train(fight, { ...once, mix: { "entrants.blue": ["hold", "enfilade:army-v0"] } });
    expect(score.opponent).toBe("hold and enfilade:army-v0");
    const { seen, policy } = spy(({ params }) => params.gap);
    const environment = { battles: 5, policies: { blue: { ...policy, params: { gap: 1 } } } };
    await train(mirror, { ...once, environment, mix: { "policies.blue.params.gap": [2, 3] } });
    expect(new Set(seen)).toEqual(new Set([2, 3]));
  });

  test("has episodes that are the battles drawn, with only their own agents", async () => {
    const ends = [];
    const reward = ({ battle, done, tick, acted, ids, memory }) => {
      if (tick > 0) memory.agents ??= ids.filter((_, agent) => acted[agent]).join();
      if (done) ends.push({ hash: battle.hash(), tanks: battle.tanks.count, tick, agents: memory.agents });
    };
    const options = { ...brief, steps: 1, scoreEpisodes: 10, mix: { tanks: [4, 12], "map.generate": ["scatter"] } };
    const { network } = await train(fight, { ...options, environment: { battles: 1 }, rewards: { reward } });
    const scored = ends.slice(-10);
    expect(new Set(scored.map(({ agents }) => agents))).toEqual(new Set(["0,1", "0,1,2,3,4,5"]));
    for (const [index, { hash, tanks, tick }] of scored.entries()) {
      const scenario = scaleScenario(fight, tanks);
      scenario.map = { ...scenario.map, generate: "scatter" };
      const battle = await createBattle({ ...scenario, seed: index + 1 }, { policies: { red: network } });
      battle.step(tick);
      expect(battle.hash()).toBe(hash);
      battle.dispose();
    }
  });
});

describe.each([
  ["several opponents and a mix", fight, { against: ["hold", "tactical"], mix: { tanks: [4, 8] }, steps: 1600 }],
  ["a league", fight, { league: true, roundSteps: 1, steps: 3600 }],
  ["a league in self-play", mirror, { league: true, roundSteps: 1, steps: 2100 }],
])("with %s", (_, scenario, given) => {
  const options = { ...brief, scoreEpisodes: 2, ...given };

  test("one seed gives one result, on any threads and from a checkpoint", async () => {
    const checkpoints = [];
    const whole = factsOf(await train(scenario, { ...options, onCheckpoint: (bytes) => checkpoints.push(bytes) }));
    // In a league, that is after an exploiter's first round.
    const checkpoint = checkpoints[Math.min(5, checkpoints.length - 2)];
    expect(factsOf(await train(scenario, { ...options, checkpoint, threads: 2 }))).toEqual(whole);
  });
});

test("an exploiter learns on the other team, while the network stays as it is", async () => {
  const [teams, networks] = [[], []];
  let team;
  const reward = ({ teams, tick }) => {
    if (tick > 0) team = teams[0];
  };
  const onProgress = ({ network }) => [
    teams.push(team),
    networks.push(bytesOf({ network: { ...network(), notes: {} } })),
  ];
  await train(fight, {
    ...brief,
    steps: 2100,
    roundSteps: 1,
    scoreEpisodes: 0,
    league: true,
    rewards: { reward },
    onProgress,
  });
  expect(teams.slice(0, 6)).toEqual([0, 0, 0, 0, 1, 0]);
  expect(networks.slice(1, 6).map((network, index) => network === networks[index])).toEqual([
    false,
    false,
    false,
    true,
    false,
  ]);
});

test("a league meets the opponents that it loses to more often", async () => {
  const met = [];
  const gunner = (name, autoGun) => ({
    decide({ tick, orders }) {
      if (tick === 0) met.push(name);
      orders.autoGun.fill(autoGun);
    },
  });
  // Either team kills with one shot, and blue has the first if it fires at all.
  const sight = { range: 60, angle: 360 };
  const scenario = {
    ...fightOf({ type: "quick", heading: 180 }),
    types: {
      default: { health: 1, speed: 0, attackRange: 40, sight, weapons: ["slow"] },
      quick: { health: 1, speed: 0, attackRange: 40, sight },
    },
    weapons: { slow: { base: "shell", speed: 15, fuel: 4 } },
  };
  const against = [gunner("easy", 0), gunner("hard", 1)];
  await train(scenario, { ...brief, steps: 6000, roundSteps: 6000, scoreEpisodes: 0, league: true, against });
  const counts = tally(met.slice(0, -64));
  expect(counts.hard).toBeGreaterThan(2 * counts.easy);
});

describe("rewards of one's own", () => {
  test("see the tallies and the battle, and are the whole reward of those that acted", async () => {
    let [damage, lost] = [0, 0];
    const reward = ({ rewards, tallies, battle, memory, acted, params }) => {
      const { health } = battle.teams[1];
      lost += (memory.health ?? health) - health;
      memory.health = health;
      for (const dealt of tallies.damage) damage += dealt;
      rewards.fill(memory.isPaid ? 0 : params.wage);
      memory.isPaid = memory.isPaid || acted.includes(1);
    };
    const { score, curve } = await train(fight, { ...brief, steps: 900, rewards: { params: { wage: 7 }, reward } });
    expect([score.meanReturn.value, curve.at(-1).meanReturn]).toEqual([7, 7]);
    expect(damage).toBeGreaterThan(100);
    expect(damage).toBeCloseTo(lost, 1);
  });

  test.each([
    [({ rewards }) => void rewards.fill(Number.NaN), "failed at tick 6: rewards[0] is NaN"],
    [() => 1, "must write into `rewards`"],
    [({ battle }) => battle.step(), "failed at tick 0"],
  ])("are stopped with their fault: %#", async (reward, message) => {
    await expect(train(fight, { ...brief, rewards: { reward } })).rejects.toThrow(message);
  });
});

test.each([
  [{ against: ["tacticl"] }, 'against: unknown behavior "tacticl"; did you mean "tactical"?'],
  [{ against: ["hold", "hold"] }, '"hold" is listed twice'],
  [{ mix: { "types.scot.speed": [1, 2] } }, '--mix types.scot.speed: unknown type "scot"'],
  [{ mix: { "types.default.speed": [1, -2] } }, "with types.default.speed=-2: types.default.speed: expected"],
  [{ mix: { "teams.red.name": ["red", "pink"] } }, "the same teams"],
  [{ mix: { tanks: [] } }, "mix.tanks"],
  [{ rewards: {} }, "rewards"],
])("%j is refused", async (options, message) => {
  await expect(train(fight, { ...brief, ...options })).rejects.toThrow(message);
});
