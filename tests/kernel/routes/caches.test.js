// Fields, corridors and work done in advance are caches: none may show in a result.
import { restoreBattle } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { seededRandom, start } from "../../support/battles.js";

const SIDE = 500;

async function restored(battle, threads = 1) {
  const copy = await restoreBattle(battle.snapshot(), { threads });
  onTestFinished(() => copy.dispose());
  return copy;
}

/** Each of the first `drivers` tanks gets a goal, anywhere. With `isShared`, four tanks that cannot move get it too. */
async function drive(generate, drivers, isShared) {
  const types = { driver: { weapons: [], speed: 30, turnRate: 720 }, post: { weapons: [], speed: 0, turnRate: 0 } };
  const groups = [
    { type: "driver", count: drivers, behavior: "hold" },
    { type: "post", count: 4 * drivers, behavior: "flock" },
  ];
  const battle = await start({ seed: drivers, map: { generate, size: [SIDE, SIDE] }, types, teams: [{ groups }] });
  const random = seededRandom(drivers);
  for (let id = 0; id < drivers; id++) {
    const posts = isShared ? [0, 1, 2, 3].map((post) => drivers + 4 * id + post) : [];
    const goal = [random() * SIDE, random() * SIDE];
    battle.command({ type: "order", tanks: [id], behavior: "goal", goal });
    battle.command({ type: "order", tanks: posts, behavior: "flock", goal });
  }
  return battle;
}

test.each([
  ["city", 12],
  ["city", 100],
  ["maze", 100],
  ["islands", 100],
  ["scatter", 100],
])("in a %s map, %d tanks drive by corridors just as by whole fields", async (generate, drivers) => {
  const [alone, shared] = [await drive(generate, drivers, false), await drive(generate, drivers, true)];
  const startX = alone.tanks.x.slice(0, drivers);
  for (const battle of [alone, shared]) battle.step(900);
  expect(alone.tanks.x.slice(0, drivers)).toEqual(shared.tanks.x.slice(0, drivers));
  expect(alone.tanks.y.slice(0, drivers)).toEqual(shared.tanks.y.slice(0, drivers));
  expect(startX.filter((x, id) => Math.abs(x - alone.tanks.x[id]) > 20).length).toBeGreaterThan(drivers / 2);
});

test("a goal for each tank takes a few kilobytes a tank, on a map of any size", async () => {
  const groups = [{ count: 400, behavior: "hold" }];
  const battle = await start({ map: { generate: "city", size: [1200, 1200] }, teams: [{ groups }] });
  const random = seededRandom(3);
  const send = (first) => {
    for (let id = first; id < first + 200; id++) {
      battle.command({ type: "order", tanks: [id], behavior: "goal", goal: [random() * 1200, random() * 1200] });
    }
    battle.step(2);
    return battle.profile.bytes.total;
  };
  const before = send(0);
  expect((send(200) - before) / 200).toBeLessThan(6000);
});

test("a battle restored at any tick goes on alike, while buildings fall and the next fields are being made", async () => {
  // A wall across the map, whose doors are shut by frail buildings, on a map large enough for beacons to be delayed.
  const doors = [30, 100, 170, 240];
  const rows = Array.from({ length: 270 }, (_, row) => {
    const isDoor = doors.includes(row) || doors.includes(row + 1);
    return `${".".repeat(134)}${isDoor ? ".." : "##"}${".".repeat(224)}`;
  });
  const buildings = doors.map((row, door) => ({ type: "base", at: [270, 2 * row], health: 30 + 60 * door }));
  const near = [235, 0, 25, 540];
  const groups = [
    { count: 150, area: near },
    { count: 20, area: near, behavior: "goal", goal: [700, 500] },
    ...Array.from({ length: 80 }, (_, index) => ({ count: 1, area: near, behavior: "goal", goal: [600, 6 * index] })),
  ];
  const types = { default: { speed: 20, sight: { angle: 360 } } };
  const teams = [{ groups }, { buildings, groups: [{ count: 100, area: [500, 0, 200, 540] }] }];
  const battle = await start({ map: { rows }, types, teams });
  for (let round = 0; round < 8; round++) {
    const copy = await restored(battle, 1 + (round === 3));
    for (const each of [battle, copy]) each.step(round === 0 ? 61 : 60 + (round % 2 ? -1 : 1) * (round % 3));
    expect(copy.hash(), `round ${round}`).toBe(battle.hash());
  }
  expect(battle.teams[1].buildings).toBeLessThan(3);
});

test("fields that reach only as far as the armies do steer them as whole ones would", async () => {
  const team = (name, x) => ({ name, groups: [{ count: 30, area: [x, 20, 60, 100] }] });
  const battle = await start({
    map: { generate: "maze", size: [900, 900] },
    teams: [team("red", 0), team("blue", 130)],
  });
  battle.step(190);
  // A restored battle starts with whole fields, and a tank that comes in far away needs one.
  const copy = await restored(battle);
  for (const each of [battle, copy]) {
    each.step(30);
    each.command({ type: "spawn", team: "red", group: { count: 2, area: [800, 800, 100, 100] } });
    each.step(100);
  }
  expect(copy.hash()).toBe(battle.hash());
});
