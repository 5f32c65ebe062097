import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { Cell, EventKind, TankState } from "enfilade";
import { encode } from "fast-png";
import { describe, expect, onTestFinished, test } from "vitest";
import { distance, dummy, positionOf, rows, start, stepUntil, tank, versus } from "../support/battles.js";

const base = (at, rest) => ({ type: "base", at, ...rest });

/** Building 0, a manual silo at (20, 100), has been told to strike. */
async function strike(type, at, blue, { red = [], ...rest } = {}) {
  const silo = { type, at: [20, 100], manual: true };
  const battle = await start(versus({ buildings: [silo], groups: red }, blue, rest), { threads: 1, events: true });
  battle.command({ type: "strike", building: 0, at });
  return battle;
}

/** The first missile at each tick of its flight. */
function track(battle) {
  const path = [];
  for (battle.step(); battle.missiles.id.includes(0); battle.step()) {
    const row = battle.missiles.id.indexOf(0);
    path.push(Object.fromEntries(["x", "y", "z", "vx", "vz"].map((name) => [name, battle.missiles[name][row]])));
  }
  return path;
}

function blastOf({ events }) {
  const row = events.kind.indexOf(EventKind.blast);
  return row < 0 ? null : [events.x[row], events.y[row], events.z[row]];
}

describe("a cruise missile", () => {
  test.each([200, 40])(
    "sent %d units climbs at 45°, cruises at 30 and dives at 45° onto its aim point",
    async (range) => {
      const battle = await strike("silo", [20 + range, 100], []);
      const path = track(battle);
      for (const [tick, { x, z, vx }] of path.entries()) {
        expect(x).toBeCloseTo(20 + (tick + 1) / 3, 1);
        expect(z).toBeCloseTo(Math.min(x - 20, 30, 20 + range - x), 2);
        expect(vx).toBeCloseTo(20, 4);
      }
      expect(Math.hypot(path.at(-2).vx, path.at(-2).vz)).toBeCloseTo(20 * Math.SQRT2, 1);
      expect(blastOf(battle)).toEqual([20 + range, 100, 0]);
    },
  );

  test("damages tanks, destroys buildings and scrapes one layer, within 8", async () => {
    const types = { tough: { health: 1000, weapons: [] } };
    const blue = {
      groups: [tank([207.9, 100], { type: "tough" }), tank([200, 108.1], { type: "tough" })],
      buildings: [base([194, 100], { health: 1e9 }), base([200, 88])],
    };
    const battle = await strike("silo", [200, 100], blue, { types, red: [dummy([200, 103])] });
    track(battle);
    expect([[...battle.tanks.health], [...battle.buildings.health]]).toEqual([
      [300, 700, 1000],
      [500, 0, 500],
    ]);
    const { layers, heights } = battle.scene().ground;
    expect([layers[50 * 200 + 103], layers[50 * 200 + 104], heights]).toEqual([1, 0, null]);
    expect(battle.frame(0).patches.length).toBeGreaterThan(0);
    expect(battle.frame(battle.tick).patches).toEqual([]);
  });

  test("with friendly fire and craters, hurts friends and lowers the ground", async () => {
    const battle = await strike("silo", [201, 101], [], {
      red: [dummy([200, 103])],
      rules: { friendlyFire: true, craters: true },
    });
    track(battle);
    const { heights } = battle.scene().ground;
    expect([battle.tanks.health[0], heights[50 * 200 + 105]]).toEqual([0, 0]);
    expect(heights[50 * 200 + 100]).toBeCloseTo(-1.6, 2);
  });

  test("explodes on a mountain in the way", async () => {
    const battle = await strike("silo", [380, 100], [], { map: { file: await ridge(), heightScale: 64 } });
    track(battle);
    const [x, , z] = blastOf(battle);
    expect([Math.round(x), z]).toEqual([200, 30]);
  });

  test("a silo obeys a strike only when loaded", async () => {
    const battle = await strike("silo", [390, 100], []);
    const shotsAfter = (ticks) => {
      battle.step(ticks);
      battle.command({ type: "strike", building: 0, at: [390, 100] });
      return battle.teams[0].shots;
    };
    expect([shotsAfter(299), shotsAfter(1), shotsAfter(1)]).toEqual([1, 1, 2]);
  });
});

/** A heightmap of low ground with a high ridge across it at x = 200. */
async function ridge() {
  const folder = await mkdtemp(`${tmpdir()}/enfilade-`);
  onTestFinished(() => rm(folder, { recursive: true }));
  const data = Uint8Array.from({ length: 200 * 100 }, (_, cell) => (cell % 200 === 100 ? 255 : 40));
  await writeFile(`${folder}/ridge.png`, encode({ width: 200, height: 100, channels: 1, data }));
  return `${folder}/ridge.png`;
}

describe("a nuke", () => {
  test("goes straight up to 300, across and straight down, and kills within 60", async () => {
    const battle = await strike("nukeSilo", [260, 100], [dummy([319, 100]), dummy([321, 100])]);
    const path = track(battle);
    expect([path[149], path[419], path[689]].map(({ x, z }) => [Math.round(x), Math.round(z)])).toEqual([
      [20, 150],
      [140, 300],
      [260, 150],
    ]);
    expect([battle.tick, ...battle.tanks.health]).toEqual([840, 0, 300]);
  });
});

describe("air defence", () => {
  const line = {
    buildings: [60, 100, 140].map((y) => ({ type: "airDefense", at: [180, y] })).concat(base([340, 100])),
  };

  test("shoots down a cruise missile", async () => {
    const battle = await strike("silo", [340, 100], line);
    expect(track(battle).at(-1).x).toBeLessThan(150);
    expect(battle.events.kind).toContain(EventKind.intercept);
    expect(blastOf(battle)).toBe(null);
  });

  test("lets a nuke pass above", async () => {
    const battle = await strike("nukeSilo", [340, 100], line);
    track(battle);
    expect([battle.teams[1].shots, battle.buildings.health[4]]).toEqual([0, 0]);
  });

  test("meets a nuke where it comes down", async () => {
    const battle = await strike("nukeSilo", [190, 110], line);
    expect(track(battle).at(-1).z).toBeLessThan(60);
    expect([...battle.buildings.health]).toEqual([500, 500, 500, 500, 500]);
  });

  test("two thousand of them stop two thousand missiles", async () => {
    const column = (type, x) =>
      Array.from({ length: 2000 }, (_, row) => ({ type, at: [x + 6 * (row % 2), 4 + 4 * row] }));
    const silos = column("silo", 20).map((silo) => ({ ...silo, manual: true }));
    const battle = await start(
      versus({ buildings: silos }, { buildings: column("airDefense", 200) }, { map: { size: [300, 8010] } }),
    );
    for (const [building, { at }] of silos.entries()) battle.command({ type: "strike", building, at: [280, at[1]] });
    battle.step(700);
    expect([battle.teams[0].shots, battle.missiles.count, battle.teams[1].buildings]).toEqual([2000, 0, 2000]);
  });
});

describe("buildings", () => {
  test("a silo attacks buildings first, then tanks, and its team wins", async () => {
    const battle = await start(
      versus(
        { buildings: [{ type: "silo", at: [20, 100] }] },
        { groups: [dummy([60, 100])], buildings: [base([200, 300])] },
      ),
    );
    battle.step(300);
    expect([battle.missiles.count, battle.missiles.vy[0] > 10]).toEqual([1, true]);
    battle.run();
    expect(battle.outcome?.winner).toBe("red");
  });

  test("tanks find an undefended base and shell it down", async () => {
    const map = { rows: rows(100, 60, [50, 0, 1, 50]) };
    const battle = await start(
      versus([tank([20, 20], { behavior: "advance" })], { buildings: [base([160, 20])] }, { map }),
    );
    stepUntil(battle, () => battle.buildings.health[0] < 500);
    expect([battle.tanks.target[0], battle.tanks.state[0]]).toEqual([-1, TankState.advancing]);
    battle.run(4000);
    expect([battle.outcome?.winner, battle.teams[0].hits]).toEqual(["red", 50]);
  });

  test("a tank attacks tanks before buildings", async () => {
    const battle = await start(
      versus([tank([100, 100])], { groups: [dummy([125, 110])], buildings: [base([110, 90])] }),
    );
    battle.step(200);
    expect([battle.buildings.health[0], battle.tanks.health[1]]).toEqual([500, 270]);
  });

  test("a ruin opens to sight, to pathLength and to a tank that was waiting", async () => {
    const map = { rows: rows(100, 100, [49, 0, 2, 49], [49, 51, 2, 49]) };
    const red = [dummy([60, 130], { behavior: "goal", goal: [140, 130] })];
    const battle = await strike("silo", [100, 100], { buildings: [base([100, 100]), base([190, 190])] }, { map, red });
    const across = [
      [90, 100],
      [110, 100],
    ];
    expect([battle.lineOfSight(...across), battle.pathLength(...across)]).toEqual([false, Infinity]);
    track(battle);
    expect([battle.lineOfSight(...across), battle.pathLength(...across)]).toEqual([true, 20]);
    stepUntil(battle, () => distance(positionOf(battle, 0), [140, 130]) < 1, 1500);
    expect(battle.scene().ground.cells[50 * 100 + 50]).toBe(Cell.ruin);
  });
});
