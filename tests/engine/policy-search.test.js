import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom, start } from "../support/battles.js";
import { clutter } from "../support/random-maps.js";

/** On a lattice many tanks are equally far, and a crowd overflows a search's list of candidates. */
const cases = fc.record({
  seed: fc.integer({ min: 1, max: 1e6 }),
  count: fc.constantFrom(1, 3, 30, 120, 160),
  generate: fc.constantFrom(undefined, "scatter"),
  isLattice: fc.boolean(),
  angle: fc.constantFrom(100, 250, 360),
  enemies: fc.constantFrom(1, 3, 4, 9),
  friends: fc.constantFrom(1, 2, 4, 32),
});

test("neighbours are those of brute force, in small battles and large", () =>
  fc.assert(
    fc.asyncProperty(cases, async ({ seed, count, generate, isLattice, angle, enemies, friends }) => {
      const lattice = (team) =>
        Array.from({ length: count }, (_, index) => [3 + 4 * (index % 13), 3 + 2 * team + 4 * Math.floor(index / 13)]);
      const groupOf = (team) => ({
        ...(isLattice ? { at: lattice(team) } : { count }),
        behavior: team ? "manual" : "policy",
      });
      const scenario = {
        seed,
        map: { generate, size: [60, 60] },
        types: { default: { sight: { range: 21, angle }, radio: { range: 25 } } },
        teams: ["red", "blue"].map((name, team) => ({ name, groups: [groupOf(team)] })),
      };
      let told;
      const decide = ({ obs }) => {
        told = [[...obs.enemies.id], [...obs.friends.id]];
      };
      const battle = await start(scenario, { policies: { red: { observe: { enemies, friends }, decide } } });
      const { x, y, team, heading } = { ...battle.tanks };
      const { fround } = Math;
      const gap = (a, b) => fround(fround(fround(x[b] - x[a]) ** 2) + fround(fround(y[b] - y[a]) ** 2));
      const sees = (a, b) =>
        Math.cos(Math.atan2(y[b] - y[a], x[b] - x[a]) - heading[a]) >= Math.cos((angle * Math.PI) / 360) &&
        battle.lineOfSight([x[a], y[a]], [x[b], y[b]]);
      const nearest = (size, range, passes) =>
        Array.from({ length: count }, (_, id) => {
          const near = [...x.keys()].filter(
            (other) => other !== id && gap(id, other) <= range ** 2 && passes(id, other),
          );
          return [...near.sort((a, b) => gap(id, a) - gap(id, b)), ...Array(size).fill(-1)].slice(0, size);
        }).flat();
      const expected = [
        nearest(enemies, 21, (id, other) => team[other] === 1 && sees(id, other)),
        nearest(friends, 25, (_, other) => team[other] === 0),
      ];
      battle.step();
      expect(told).toEqual(expected);
    }),
    { seed: 1, numRuns: 40 },
  ));

test("rays end where a walk in small steps meets what stops a tank", async () => {
  const scenario = {
    map: { generate: "city", size: [80, 60] },
    teams: [{ name: "red", groups: [{ count: 20, behavior: "policy" }] }],
  };
  let worst = 0;
  const decide = ({ count, obs: { self, rays }, ground }) => {
    for (let at = 0; at < 7 * count; at++) {
      const i = Math.floor(at / 7);
      const angle = self.heading[i] + (2 * Math.PI * (at % 7)) / 7;
      let run = 0;
      while (run < 30 && ground.cellAt(self.x[i] + run * Math.cos(angle), self.y[i] + run * Math.sin(angle)) === 0)
        run += 0.01;
      worst = Math.max(worst, Math.abs(rays[at] - run), Number.EPSILON);
    }
  };
  (await start(scenario, { policies: { red: { observe: { rays: 7 }, decide } } })).step();
  expect(worst).toBeGreaterThan(0);
  expect(worst).toBeLessThan(0.011);
});

test("enemies past the very corners of walls are those in line of sight, as the tanks drive on", async () => {
  const random = seededRandom(3);
  const rows = clutter(random, 60, 60, 0.12);
  const middles = rows.flatMap((row, y) =>
    [...row].flatMap((cell, x) => (cell === "." ? [[2 * x + 1, 2 * y + 1]] : [])),
  );
  const nudge = (value) => value + [0, 0, 0.001, -0.001, 0.01, -0.01][Math.floor(6 * random())];
  const spots = (share) => middles.filter((_, index) => index % 9 === share).map((spot) => spot.map(nudge));
  const scenario = {
    map: { rows },
    types: { default: { radius: 0.5, weapons: [], sight: { range: 25, angle: 360 } } },
    teams: [
      { name: "red", groups: [{ at: spots(0), behavior: "policy" }] },
      { name: "blue", groups: [{ at: spots(4), behavior: "manual" }] },
    ],
  };
  let told;
  const decide = ({ obs, orders }) => {
    told = [...obs.enemies.id];
    orders.throttle.fill(1);
  };
  const battle = await start(scenario, { policies: { red: { observe: { enemies: 6 }, decide } } });
  for (let round = 0; round < 3; round++) {
    const { x, y, team } = { ...battle.tanks };
    const { fround } = Math;
    const gap = (a, b) => fround(fround(fround(x[b] - x[a]) ** 2) + fround(fround(y[b] - y[a]) ** 2));
    const [reds, blues] = [0, 1].map((side) => [...x.keys()].filter((id) => team[id] === side));
    const expected = reds.flatMap((a) => {
      const seen = blues.filter((b) => gap(a, b) <= 25 ** 2 && battle.lineOfSight([x[a], y[a]], [x[b], y[b]]));
      return [...seen.sort((b, c) => gap(a, b) - gap(a, c)), ...Array(6).fill(-1)].slice(0, 6);
    });
    battle.step();
    expect(told).toEqual(expected);
    battle.step(5);
  }
});
