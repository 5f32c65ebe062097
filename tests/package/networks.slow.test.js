// The networks that ship: against the figures that the manual gives for them, and in battles that differ from their own.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import {
  createBattle,
  createEnvironment,
  loadPolicy,
  loadScenario,
  RULES_VERSION,
  scaleScenario,
  tasks,
} from "enfilade";
import { describe, expect, test } from "vitest";
import { hardTricks } from "../../bench/hard-tricks.mjs";
import { specOf } from "../../src/engine/networks/api.js";
import { start } from "../support/battles.js";

const manual = readFileSync("docs/tasks.md", "utf8").split("## Trained networks")[1];
const fileOf = (name) => `networks/${name}.safetensors`;
const [present, released] = ["-v1", "-v0"].map((end) => tasks.filter(({ name }) => name.endsWith(end)));

async function winRateOf({ name, policy }, change = (scenario) => scenario) {
  const [network, scenario] = [await loadPolicy(fileOf(name)), change(await loadScenario(name))];
  const seeds = name.startsWith("army") ? 2 : 60;
  let wins = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const battle = await createBattle({ ...scenario, seed }, { threads: 1, policies: { [policy]: network } });
    battle.run();
    wins += battle.outcome.winner === "red";
    battle.dispose();
  }
  return wins / seeds;
}

test("there is one for each task", () => {
  const files = readdirSync("networks").filter((name) => name.endsWith(".safetensors"));
  expect(files).toEqual(expect.arrayContaining(tasks.map(({ name }) => `${name}.safetensors`)));
});

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** Every tank's figure, those that it has from the default tank too. */
function withFigure(scenario, change) {
  const types = { default: {}, ...scenario.types };
  const usual = { health: 300, speed: 6, ...types.default, sight: { range: 30, ...types.default.sight } };
  return {
    ...scenario,
    types: mapValues(types, (type) => change({ ...usual, ...type, sight: { ...usual.sight, ...type.sight } })),
  };
}

function withTypesRenamed(scenario) {
  const renamed = (name) => (name === "default" ? name : `other ${name}`);
  const types = Object.entries(scenario.types).map(([name, type]) => [renamed(name), type]);
  const group = (one) => (one.type ? { ...one, type: renamed(one.type) } : one);
  return {
    ...scenario,
    types: { unused: { speed: 1 }, ...Object.fromEntries(types.reverse()) },
    teams: scenario.teams.map((team) => ({ ...team, groups: team.groups.map(group) })),
  };
}

/** By half a turn, with the side that the seed picks left out. */
function turned({ anySide: _, ...scenario }) {
  const [width, height] = scenario.map.size;
  const point = ([x, y]) => [width - x, height - y];
  const group = ({ area: [x, y, across, down], ...rest }) => ({
    ...rest,
    area: [...point([x + across, y + down]), across, down],
    ...(rest.goal && { goal: point(rest.goal) }),
    ...("heading" in rest && { heading: rest.heading + 180 }),
  });
  const team = (one) => ({ ...one, groups: one.groups.map(group), ...(one.flag && { flag: point(one.flag) }) });
  return { ...scenario, teams: scenario.teams.map(team) };
}

describe.each(present)("that of $name", (task) => {
  const { name } = task;
  const promised = () => new RegExp(`\\| \`${name}\` .*?\\| +([\\d.]+)% `).exec(manual)[1] / 100;

  test("fits it, wins about as often as the manual says, and just as often with its types renamed and reordered", async () => {
    const network = await loadPolicy(fileOf(name));
    expect(specOf(network)).toEqual((await createEnvironment(name)).spec);
    expect(JSON.parse(network.notes.training).rules).toBe(RULES_VERSION);
    const rate = await winRateOf(task);
    expect(Math.abs(rate - promised())).toBeLessThan(0.15);
    expect(await winRateOf(task, withTypesRenamed)).toBe(rate);
  });

  test.each([
    ["turned", turned],
    [
      "with a tenth more sight",
      (scenario) =>
        withFigure(scenario, (type) => ({ ...type, sight: { ...type.sight, range: 1.1 * type.sight.range } })),
    ],
    [
      "with 5% less health and speed",
      (scenario) => withFigure(scenario, (type) => ({ ...type, health: 0.95 * type.health, speed: 0.95 * type.speed })),
    ],
    [
      "at three times the tick rate",
      (scenario) => ({ ...scenario, tickRate: 30, end: { ...scenario.end, ticks: 3 * scenario.end.ticks } }),
    ],
  ])("wins nearly as often %s", async (_, change) => {
    expect(await winRateOf(task, change)).toBeGreaterThan(promised() - 0.2);
  });
});

test("the network of kite-v1 takes an army of default tanks to the enemy, and wins", async () => {
  const scenario = scaleScenario(await loadScenario("clash"), 300);
  for (const group of scenario.teams[0].groups) group.behavior = "policy";
  const battle = await start(scenario, { policies: { red: await loadPolicy(fileOf("kite-v1")) } });
  battle.run();
  expect(battle.outcome.winner).toBe("red");
});

test("those of version 0 are the files that were released, and still fit their tasks", async () => {
  const digest = createHash("sha256");
  for (const { name } of released) {
    digest.update(readFileSync(fileOf(name)));
    const network = await loadPolicy(fileOf(name));
    const { tickRate: _, ...spec } = (await createEnvironment(name, { actions: network.actions })).spec;
    expect(specOf(network)).toEqual(spec);
  }
  expect(digest.digest("hex").slice(0, 16)).toBe("b93666af5dc8c78b");
  expect(await winRateOf(released[0])).toBeGreaterThan(0.9);
});

describe("the veteran", () => {
  const veteranWins = async (scenario, seeds, blue) => {
    const policies = { red: await loadPolicy("enfilade:veteran"), ...(blue && { blue }) };
    const [red, other] = scenario.teams;
    const under = (team, behavior) => ({ ...team, groups: team.groups.map((group) => ({ ...group, behavior })) });
    const teams = [under(red, "policy"), under(other, blue ? "policy" : "tactical")];
    let wins = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const battle = await start({ ...scenario, teams, seed }, { policies });
      battle.run();
      wins += battle.outcome.winner === "red";
    }
    return wins / seeds;
  };

  test("was trained under the present rules, and is never edited", async () => {
    expect(JSON.parse((await loadPolicy("enfilade:veteran")).notes.training).rules).toBe(RULES_VERSION);
    const digest = createHash("sha256").update(readFileSync(fileOf("veteran")));
    expect(digest.digest("hex").slice(0, 16)).toBe("b22225e1aa8aaf94");
  });

  test.each([
    [10, 10],
    [100, 2],
  ])("beats tactical in a city with %i default tanks", async (tanks, seeds) => {
    const { types: _, tickRate: __, end: ___, ...streets } = scaleScenario(await loadScenario("streets-v1"), tanks);
    expect(await veteranWins(streets, seeds)).toBeGreaterThanOrEqual(0.8);
  });

  test.each(Object.keys(hardTricks))("beats the trick %s", async (name) => {
    expect(await veteranWins(await loadScenario("even-v0"), 20, hardTricks[name])).toBeGreaterThanOrEqual(0.7);
  });

  test("wins clash, against a dense army that advances", async () => {
    const clash = scaleScenario(await loadScenario("clash"), 1000);
    clash.teams[0].groups[0].behavior = "policy";
    expect(await veteranWins(clash, 2)).toBe(1);
  });

  test("wins trained-army", async () => {
    const battle = await start(await loadScenario("trained-army"));
    battle.run(3000);
    expect(battle.outcome.winner).toBe("red");
    expect(battle.teams[0].alive).toBeGreaterThan(800);
  });
});

test("the teacher that skirmishes beats tactical in a small fight and in a deep one", async () => {
  const observe = { enemies: 4, friends: 5, target: true, missile: true, rays: 4, route: true };
  for (const tanks of [10, 1200]) {
    const scenario = { ...scaleScenario(await loadScenario("even-v1"), tanks), end: { ticks: 3000 } };
    const options = { observe, every: 1, aim: "enemy", advice: "skirmish", battles: 1, autoreset: false };
    const environment = await createEnvironment(scenario, options);
    let step = await environment.reset(1);
    while (!step.done[0]) step = await environment.step(step.advice);
    expect(step.outcomes[0].winner).toBe("red");
    environment.dispose();
  }
});
