import { createEnvironment, loadScenario, restoreBattle, scaleScenario, swarmCsv, TankState } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { dummy, mean, seededRandom, start, versus } from "../support/battles.js";

/** The definitions, pair by pair. */
function modelOf({ tanks }, team, links) {
  const ids = [...tanks.team.keys()].filter((id) => tanks.team[id] === team && tanks.state[id] !== TankState.dead);
  const [x, y, heading] = [tanks.x, tanks.y, tanks.heading].map((column) => ids.map((id) => column[id]));
  const [centreX, centreY] = [mean(x), mean(y)];
  const out = x.map((_, one) => Math.hypot(x[one] - centreX, y[one] - centreY));
  const square = (value) => Math.fround(Math.fround(value) ** 2);
  const gap = (one, other) => Math.fround(square(x[one] - x[other]) + square(y[one] - y[other]));
  const crossOf = (angle, one) =>
    ((x[one] - centreX) * Math.sin(angle) - (y[one] - centreY) * Math.cos(angle)) / out[one];
  function clustersAt(link) {
    let [left, count] = [[...x.keys()], 0];
    for (; left.length > 0; count++) {
      for (const reached = [left.pop()]; reached.length > 0; ) {
        const one = reached.pop();
        left = left.filter((other) => gap(one, other) > square(link) || !reached.push(other));
      }
    }
    return count;
  }
  const nearest = (one) =>
    x.reduce((least, _, other) => (other === one ? least : Math.min(least, gap(one, other))), 1e30);
  return {
    polarization: expect.closeTo(Math.hypot(mean(heading.map(Math.cos)), mean(heading.map(Math.sin))), 5),
    milling: expect.closeTo(Math.abs(mean(heading.map(crossOf))), 5),
    radius: expect.closeTo(Math.sqrt(mean(out.map((one) => one ** 2))), 4),
    spacing: expect.closeTo(mean(x.map((_, one) => Math.sqrt(nearest(one)))), 4),
    clusters: links.map(clustersAt),
  };
}

const figuresOf = (swarm, links) => ({ ...swarm, clusters: links.map((link) => swarm.clusters(link)) });

test.each([1, 2, 3, 4, 5, 6])("the measures are those of their definitions, in random battle %i", async (seed) => {
  const random = seededRandom(seed);
  const size = [120, 300, 1500][seed % 3];
  const group = () => {
    const [width, count] = [40 + 60 * random(), 2 + Math.floor(140 * random() ** 2)];
    return { count, area: [(size - width) * random(), (size - width) * random(), width, width], behavior: "wander" };
  };
  const teams = [3, 2, 1].map((groups) => ({ groups: Array.from({ length: groups }, group) }));
  const battle = await start({ seed, map: { size: [size, size] }, types: { default: { health: 40 } }, teams });
  const links = [0, 1.9, 3, 4.5, 7, 11, 18, 30, 55, 130, 400, Number.POSITIVE_INFINITY];
  for (const ticks of [0, 70]) {
    battle.step(ticks);
    for (const [team, swarm] of battle.swarms.entries()) {
      if (battle.teams[team].alive > 1) expect(figuresOf(swarm, links)).toMatchObject(modelOf(battle, team, links));
    }
  }
});

test("a ring mills, and a row is polarized", async () => {
  const ring = [0, 90, 180, 270].map((angle) => {
    const radians = (angle * Math.PI) / 180;
    return dummy([100 + 10 * Math.cos(radians), 100 + 10 * Math.sin(radians)], { heading: angle - 90 });
  });
  const row = [296, 300, 304].map((x) => dummy([x, 300], { heading: 90 }));
  const [red, blue] = (await start(versus(ring, row))).swarms;
  const near = (values) => values.map((value) => expect.closeTo(value, 5));
  expect([red.polarization, red.milling, red.radius, red.spacing]).toEqual(near([0, 1, 10, Math.sqrt(200)]));
  expect([blue.polarization, blue.milling, blue.spacing]).toEqual(near([1, 0, 4]));
  expect([blue.name, blue.clusters(4), blue.clusters(3.999)]).toEqual(["blue", 1, 3]);
});

test("one tank has no spacing, and none have no measures", async () => {
  const battle = await start(versus([dummy([10, 10])], []));
  expect([...swarmCsv(5).rows(battle)].map((row) => row.trim().split(",").slice(-5))).toEqual([
    [expect.stringMatching(/^(1|0\.99999)/), "0", "0", "", "1"],
    ["", "", "", "", "0"],
  ]);
});

test("they are the same on any threads and from a snapshot, and change no hash", async () => {
  const scenario = scaleScenario(await loadScenario("clash"), 6000);
  const [unread, one, three] = await Promise.all([1, 1, 3].map((threads) => start(scenario, { threads })));
  const read = (battle) => battle.swarms.map((swarm) => figuresOf(swarm, [2, 2.6, 4, 9]));
  for (let turn = 0; turn < 3; turn++) {
    for (const battle of [unread, one, three]) battle.step(25);
    expect(read(three)).toEqual(read(one));
  }
  const restored = await restoreBattle(one.snapshot(), { threads: 2 });
  onTestFinished(() => restored.dispose());
  expect([read(restored), three.hash()]).toEqual([read(one), unread.hash()]);
});

test("clusters are asked for with a distance, before the next step", async () => {
  const battle = await start(versus([dummy([10, 10])], [dummy([90, 90])]));
  const [red] = battle.swarms;
  for (const distance of [undefined, -1, Number.NaN, "3"]) expect(() => red.clusters(distance)).toThrow("distance");
  battle.step();
  expect(() => red.clusters(3)).toThrow("read them again");
});

test("an environment's battles have them too, as of each step", async () => {
  const environment = await createEnvironment("even-v0", { battles: 2 });
  onTestFinished(() => environment.dispose());
  const { active } = await environment.reset(1);
  for (let step = 0; step < 2; step++) {
    await environment.step(new Float32Array(active.length * environment.actionNames.length).fill(0.5));
    const battle = environment.battle(1);
    expect(figuresOf(battle.swarms[0], [6])).toMatchObject(modelOf(battle, 0, [6]));
  }
});
