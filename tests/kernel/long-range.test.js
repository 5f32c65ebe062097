// Searches that reach far go by the quadtree and by shadowcasting. They must find what brute force does.
import { TankState } from "enfilade";
import { expect, test } from "vitest";
import { distance, positionOf, seededRandom, start } from "../support/battles.js";
import * as model from "../support/model.ts";
import { clutter } from "../support/random-maps.js";

/** Two armies of 400 at the ends of a map of 120 by 50 cells. */
function fronts(map, type, behavior) {
  const cell = map.cellSize;
  const army = (column) => ({ groups: [{ count: 400, area: [column * cell, 0, 40 * cell, 50 * cell], behavior }] });
  return { map, types: { default: type }, teams: [army(0), army(80)] };
}

test.each([
  [1, 0, 120, false, 2, 0.9],
  [2, 0, 360, true, 2, 0.9],
  [3, 0.01, 120, false, 2, 0.9],
  [4, 0.03, 250, false, 2.1, 0.9],
  [5, 0.01, 20, true, 1, 0.2],
  [6, 0.1, 180, false, 4, 0.9],
  [7, 0.005, 120, true, 4, 0.3],
])("seed %d: sight among walls on %d of the map, in %d degrees, blocked by tanks: %s", async (...row) => {
  const [seed, walls, angle, blockedByTanks, cellSize, radius] = row;
  const map = { rows: clutter(seededRandom(seed), 120, 50, walls), cellSize };
  const sight = { range: 512, angle, blockedByTanks };
  const battle = await start({ seed, ...fronts(map, { radius, sight, weapons: [] }, "wander") });
  const boxes = model.boxesOf(map);
  let farSightings = 0;
  for (let round = 0; round < 2; round++) {
    const { team, heading } = battle.tanks;
    const tanks = Array.from(team, (own, id) => ({
      at: positionOf(battle, id),
      look: heading[id],
      team: own,
      radius: Math.fround(radius),
      alive: true,
    }));
    battle.step();
    for (let id = round; id < tanks.length; id += 23) {
      const seen = battle.tanks.sees[id];
      expect(seen, `tank ${id}`).toBe(model.sees(boxes, tanks, id, sight));
      if (seen >= 0 && distance(tanks[id].at, tanks[seen].at) > 40 * cellSize) farSightings++;
    }
    battle.step(9);
  }
  if (walls <= 0.01) expect(farSightings).toBeGreaterThan(0);
});

test("long sight casts about one ray a tank, however many enemies hulls and walls hide", async () => {
  const map = { rows: clutter(seededRandom(1), 120, 50, 0.05), cellSize: 2 };
  const battle = await start(fronts(map, { sight: { range: 512, blockedByTanks: true } }, "advance"));
  battle.step(10);
  expect(battle.profile.counters.rays / 10 / 800).toBeLessThan(3);
});

test("a chaser turns to the nearest enemy, from any distance and as enemies die", async () => {
  const map = { rows: clutter(seededRandom(1), 120, 50, 0), cellSize: 2 };
  const type = { health: 10, turnRate: 1e6, speed: 20, chase: { distance: 512 } };
  const battle = await start(fronts(map, type, "chase"));
  for (let round = 0; round < 6; round++) {
    const { team, state } = battle.tanks;
    const living = [...team.keys()].filter((id) => state[id] !== TankState.dead);
    const tanks = living.map((id) => ({ id, team: team[id], at: positionOf(battle, id) }));
    battle.step();
    for (const own of tanks.filter(({ id }) => id % 3 === 0 && battle.tanks.state[id] === TankState.chasing)) {
      const nearer = (a, b) => (distance(own.at, b.at) < distance(own.at, a.at) ? b : a);
      const { at } = tanks.filter((other) => other.team !== own.team).reduce(nearer);
      const bearing = Math.atan2(at[1] - own.at[1], at[0] - own.at[0]);
      expect(Math.cos(battle.tanks.heading[own.id] - bearing), `tank ${own.id}`).toBeCloseTo(1, 6);
    }
    battle.step(50);
  }
  expect(battle.tanks.state.filter((state) => state === TankState.dead).length).toBeGreaterThan(20);
});

test.each([
  [1, { fullSight: true }, 0.02, false],
  [6, { fullSight: true }, 0.02, false],
  [1, {}, 0.02, false],
  [6, {}, 0, false],
  [6, {}, 0.01, false],
  [3, {}, 0, true],
])("a policy is told of the %d nearest enemies far off, under %o", async (enemies, rules, walls, blockedByTanks) => {
  const map = { rows: clutter(seededRandom(enemies), 120, 50, walls), cellSize: 2 };
  const scenario = { ...fronts(map, { sight: { range: 200, blockedByTanks } }, "policy"), rules };
  const told = [];
  const policy = { observe: { enemies }, decide: ({ obs }) => void told.push(obs.enemies.id.slice()) };
  const battle = await start(scenario, { threads: 1, policies: { team1: policy, team2: policy } });
  const { heading } = battle.tanks;
  const points = Array.from(heading, (_, id) => positionOf(battle, id));
  const sees = (id, other) => {
    const [from, to] = [points[id], points[other]];
    const isInCone = Math.cos(Math.atan2(to[1] - from[1], to[0] - from[0]) - heading[id]) >= 0.5;
    if (!isInCone || distance(from, to) > 200 || !battle.lineOfSight(from, to)) return false;
    const blocks = (at, third) => third !== id && third !== other && model.discTime(from, to, at, 0.9) <= 1;
    return !blockedByTanks || !points.some(blocks);
  };
  const ids = Array.from({ length: 24 }, (_, index) => 17 * index);
  const expected = ids.map((id) => {
    const seen = [...points.keys()].slice(400).filter((other) => rules.fullSight || sees(id, other));
    seen.sort((a, b) => distance(points[id], points[a]) - distance(points[id], points[b]));
    return [...seen, ...Array(enemies).fill(-1)].slice(0, enemies);
  });
  battle.step();
  expect(ids.map((id) => [...told[0].subarray(id * enemies, (id + 1) * enemies)])).toEqual(expected);
  expect(Math.max(...expected.flat())).toBeGreaterThan(0);
});
