import { TankState } from "enfilade";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DEGREE, dummy, positionOf, rows, seededRandom, start, versus } from "../support/battles.js";
import * as model from "../support/model.ts";
import { clutter, openCell } from "../support/random-maps.js";

const seeds = fc.noBias(fc.nat());
const forSeeds = (numRuns, check) =>
  fc.assert(fc.asyncProperty(seeds, check), { seed: 2026, numRuns, endOnFailure: true });
const emptyOn = (map) => start({ map, teams: [{ name: "red" }] });

describe("line of sight", () => {
  test("does not slip between two walls that meet at a corner", async () => {
    const battle = await emptyOn({ rows: [".#", "#."] });
    expect(battle.lineOfSight([1, 1], [3, 3])).toBe(false);
  });

  test("is blocked by touching one corner, by the map's edge, and not by water", async () => {
    const battle = await emptyOn({ rows: [".#..", "....", "~~~~", "...."] });
    expect(battle.lineOfSight([1, 1], [3, 3])).toBe(false);
    expect(battle.lineOfSight([1, 1.001], [3, 3.001])).toBe(true);
    expect(battle.lineOfSight([1, 3], [7, 7])).toBe(true);
    expect(battle.lineOfSight([1, 3], [0, 3])).toBe(false);
    expect(battle.lineOfSight([1, 3], [-50, 3])).toBe(false);
  });

  test("is the model's, both ways, between lattice points and between any points", () =>
    forSeeds(12, async (seed) => {
      const random = seededRandom(seed);
      const map = { rows: clutter(random, 70, 40, 0.03), cellSize: [2, 3, 2.5][seed % 3] };
      const battle = await emptyOn(map);
      const walls = model.boxesOf(map);
      const anywhere = () => [random() * 70 * map.cellSize, random() * 40 * map.cellSize];
      const onLattice = () => [70, 40].map((cells) => (Math.floor(random() * (2 * cells + 1)) / 2) * map.cellSize);
      for (let pair = 0; pair < 600; pair++) {
        const [a, b] = pair % 2 ? [anywhere(), anywhere()] : [onLattice(), onLattice()];
        const expected = model.isClear(walls, a, b);
        expect([battle.lineOfSight(a, b), battle.lineOfSight(b, a)], `${a} to ${b}`).toEqual([expected, expected]);
      }
    }));
});

describe("the view cone", () => {
  async function isSeen(bearing, gap, { heading = 0, ...sight } = {}) {
    const enemy = [200 + gap * Math.cos(bearing * DEGREE), 200 + gap * Math.sin(bearing * DEGREE)];
    const types = { watcher: { weapons: [], sight } };
    const battle = await start(versus([dummy([200, 200], { type: "watcher", heading })], [dummy(enemy)], { types }));
    battle.step();
    return battle.tanks.sees[0] === 1;
  }

  test.each([
    [0, 30, {}, true],
    [0, 30.01, {}, false],
    [59.9, 20, {}, true],
    [-59.9, 20, {}, true],
    [60.1, 20, {}, false],
    [1, 20, { heading: 359 }, true],
    [99, 20, { angle: 200 }, true],
    [101, 20, { angle: 200 }, false],
    [180, 20, { angle: 360 }, true],
    [90, 20, { angle: 180 }, true],
    [90.01, 20, { angle: 180 }, false],
    [0.04, 100, { angle: 0.1, range: 150 }, true],
    [0.06, 100, { angle: 0.1, range: 150 }, false],
    [180, 20, { angle: 0.1 }, false],
  ])("bearing %d at %d with %o is seen: %s", async (bearing, gap, sight, expected) => {
    expect(await isSeen(bearing, gap, sight)).toBe(expected);
  });

  test("the lower id wins a tie", async () => {
    const battle = await start(versus([dummy([100, 100])], [dummy([110, 105]), dummy([110, 95])]));
    battle.step(3);
    expect(battle.tanks.sees[0]).toBe(1);
  });

  test("turns with the barrel when mounted there", async () => {
    const types = { turret: { weapons: [], sight: { mount: "barrel" } } };
    const battle = await start(
      versus([dummy([100, 100], { type: "turret", behavior: "manual" })], [dummy([80, 100])], { types }),
    );
    battle.step();
    expect(battle.tanks.sees[0]).toBe(-1);
    battle.command({ type: "aim", tank: 0, at: [0, 100] });
    battle.step(60);
    expect([battle.tanks.sees[0], battle.tanks.heading[0]]).toEqual([1, 0]);
  });
});

describe("what each tank sees is what brute force finds", () => {
  /** Compares every tank on each of some ticks, and gives how many saw something. */
  function compare(battle, map, types, ticks, stride = 1) {
    const walls = model.boxesOf(map);
    let seeing = 0;
    for (let round = 0; round < ticks; round++) {
      const { count, team, state, type, heading, barrel } = battle.tanks;
      const tanks = Array.from({ length: count }, (_, id) => ({
        at: positionOf(battle, id),
        look: (types[type[id] - 1].sight.mount === "barrel" ? barrel : heading)[id],
        team: team[id],
        radius: Math.fround(types[type[id] - 1].radius),
        alive: state[id] !== TankState.dead,
      }));
      battle.step();
      const expected = tanks.map((_, id) => model.sees(walls, tanks, id, types[type[id] - 1].sight));
      expect([...battle.tanks.sees]).toEqual(expected);
      seeing += expected.filter((id) => id >= 0).length;
      battle.step(stride - 1);
    }
    return seeing;
  }

  const named = (types) => Object.fromEntries(types.map((type, index) => [`type${index}`, type]));

  test("in moving battles of several teams and types, as tanks die", () =>
    forSeeds(14, async (seed) => {
      const random = seededRandom(seed);
      const pick = (...choices) => choices[Math.floor(random() * choices.length)];
      const map = { rows: clutter(random, 60, 45, pick(0, 0.05, 0.2)) };
      const types = [0, 1].map(() => ({
        health: 20,
        radius: pick(0.4, 0.9, 1),
        speed: pick(6, 40),
        fireOnTheMove: pick(true, false),
        sight: {
          range: pick(8, 30, 100),
          angle: pick(20, 120, 200, 360),
          blockedByTanks: pick(false, false, true),
          mount: pick("hull", "barrel"),
        },
      }));
      const teams = Array.from({ length: pick(2, 3, 5) }, (_, team) => ({
        name: `team${team}`,
        groups: [0, 1].map((type) => ({ type: `type${type}`, count: 16, behavior: pick("wander", "advance") })),
      }));
      const battle = await start({ seed, map, types: named(types), teams });
      expect(compare(battle, map, types, 8, 13)).toBeGreaterThan(20);
    }));

  const watcher = { radius: 0.9, weapons: [], sight: { range: 30, angle: 120, blockedByTanks: false } };
  const standing = (map, pointsOf) => ({
    map,
    types: named([watcher]),
    teams: ["red", "blue"].map((name) => ({ name, groups: [{ type: "type0", at: pointsOf(), behavior: "hold" }] })),
  });

  test("on grid lines and the map's edges", () =>
    forSeeds(6, async (seed) => {
      const random = seededRandom(seed);
      const map = { rows: clutter(random, 20, 20, 0.08) };
      const corners = () => Array.from({ length: 70 }, () => openCell(random, map.rows).map((index) => 2 * index));
      expect(compare(await start(standing(map, corners)), map, [watcher], 1)).toBeGreaterThan(5);
    }));

  test("with 500 tanks in one cell", async () => {
    const random = seededRandom(5);
    const map = { rows: rows(20, 20) };
    const heap = () => Array.from({ length: 250 }, () => [20 + 2 * random(), 20 + 2 * random()]);
    expect(compare(await start(standing(map, heap)), map, [watcher], 3)).toBeGreaterThan(1400);
  });

  test("with thousands of enemies behind a wall, and one beyond its end", async () => {
    const types = { watcher: { weapons: [], sight: { range: 300 } } };
    const hidden = { type: "dummy", count: 3000, area: [100, 0, 150, 180], behavior: "hold" };
    const map = { rows: rows(150, 110, [45, 0, 1, 95]) };
    const battle = await start(
      versus([dummy([40, 185], { type: "watcher" })], [hidden, dummy([290, 215])], { map, types }),
    );
    battle.step(2);
    expect(battle.tanks.sees[0]).toBe(3001);
  });
});
