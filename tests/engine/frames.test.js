import { describe, expect, onTestFinished, test } from "vitest";
import { createBattle, InputError, loadScenario, restoreBattle, scaleScenario } from "../../dist/index.js";

const colors = [
  [1, 0, 0],
  [0, 0, 1],
];

async function start(scenario, options) {
  const battle = await createBattle(scenario, options);
  onTestFinished(() => battle.dispose());
  return battle;
}

const melee = async (options) => start(scaleScenario(await loadScenario("melee"), 9000), options);

/** The plain way: each tank is shared between the four texels whose middles are round it. */
function expectedRaster({ left, top, texel, columns, rows, full }, { x, y, team, health }, isCounted) {
  const sums = new Float64Array(4 * columns * rows);
  for (const id of [...x.keys()].filter((id) => isCounted(health[id]))) {
    const [across, down] = [(x[id] - left) / texel - 0.5, (y[id] - top) / texel - 0.5];
    for (const row of [Math.floor(down), Math.floor(down) + 1]) {
      for (const column of [Math.floor(across), Math.floor(across) + 1]) {
        if (row < 0 || row >= rows || column < 0 || column >= columns) continue;
        const weight = (1 - Math.abs(across - column)) * (1 - Math.abs(down - row));
        for (const [channel, value] of [...colors[team[id]], 1].entries()) {
          sums[4 * (row * columns + column) + channel] += weight * value;
        }
      }
    }
  }
  return sums.map((sum, index) => {
    const tanks = sums[index | 3];
    return tanks && (255 * Math.sqrt(Math.min(tanks / full, 1)) * sum) / tanks;
  });
}

const worstError = (bytes, expected) =>
  bytes.reduce((worst, byte, at) => Math.max(worst, Math.abs(byte - expected[at])), 0);

describe.each([1, 3])("a frame made on %d threads", (threads) => {
  test("has every unit once, in its tile, as it stands", async () => {
    const battle = await melee({ threads });
    battle.step(199);
    const before = battle.tanks.heading;
    battle.step();
    const { tiles, tanks, missiles } = battle.frame(0);
    const { x, y, team, health, heading, vx } = battle.tanks;
    expect(tanks.id.toSorted()).toEqual(Uint32Array.from(x.keys()));
    expect(missiles.id.toSorted()).toEqual(battle.missiles.id.toSorted());
    const turnsApart = (steps, angle) => Math.abs(Math.sin((Math.PI * steps) / 65_536 - angle / 2));
    const wrong = tanks.id.filter((id, at) => {
      const tile = Math.floor(y[id] / tiles.size) * tiles.columns + Math.floor(x[id] / tiles.size);
      return !(
        tanks.tileStart[tile] <= at &&
        at < tanks.tileStart[tile + 1] &&
        tanks.position[2 * at] === x[id] &&
        tanks.position[2 * at + 1] === y[id] &&
        Math.abs(tanks.motion[2 * at] - (1024 * vx[id]) / 60) <= 0.51 &&
        tanks.look[4 * at] === team[id] &&
        tanks.look[4 * at + 1] > 0 === health[id] > 0 &&
        turnsApart(tanks.pose[2 * at], heading[id]) < 1e-3 &&
        (health[id] === 0 || turnsApart(tanks.swing[2 * at], heading[id] - before[id]) < 1e-4)
      );
    });
    expect(wrong).toHaveLength(0);
    expect(tanks.swing.filter(Boolean).length).toBeGreaterThan(1000);
  });

  test("has only the units of its area, and those that are tracked", async () => {
    const battle = await melee({ threads });
    battle.step(40);
    const area = { left: 130, top: 70, right: 250, bottom: 120 };
    const isInTiles = ({ x, y }, at) => x[at] >= 128 && x[at] < 256 && y[at] >= 64 && y[at] < 128;
    const split = (units, idOf) =>
      [true, false].map((side) => [...units.x.keys()].filter((at) => isInTiles(units, at) === side).map(idOf));
    const [tanks, missiles] = [split(battle.tanks, Number), split(battle.missiles, (at) => battle.missiles.id[at])];
    const some = ([inside, outside]) => [inside[0], outside[0], outside[0], outside[9], 2e9, -1];
    const frame = battle.frame(0, { area, tracked: { tanks: some(tanks), missiles: some(missiles) } });
    const wanted = ([inside, outside]) => Uint32Array.from([...inside, outside[0], outside[9]]).sort();
    expect([frame.tanks.id.toSorted(), frame.missiles.id.toSorted()]).toEqual([wanted(tanks), wanted(missiles)]);
    expect(battle.frame(0, { area: null })).toMatchObject({ tanks: { count: 0 }, missiles: { count: 0 } });
  });

  test("has rasters of the living, the missiles and the wrecks, through sorts, spawns and a restore", async () => {
    const battle = await melee({ threads });
    const options = { area: null, colors, losses: { texel: 7 } };
    for (let round = 0; round < 5; round++) {
      const area = { left: 90 * round - 20, top: 33 * round, right: 500, bottom: 700 - 50 * round };
      const { density, losses } = battle.frame(0, { ...options, density: { area, texel: 3 + 2 * round } });
      expect(worstError(density.color, expectedRaster(density, battle.tanks, Boolean))).toBeLessThan(1.5);
      expect(
        worstError(
          losses.color,
          expectedRaster(losses, battle.tanks, (health) => !health),
        ),
      ).toBeLessThan(1.5);
      const { left, top, texel, columns, rows, full, fire } = density;
      const { x, y } = battle.missiles;
      const isInside = (_, at) =>
        x[at] >= left && x[at] < left + columns * texel && y[at] >= top && y[at] < top + rows * texel;
      const counted = fire.reduce((sum, level) => sum + Math.round(full * (level / 255) ** 2), 0);
      expect(Math.abs(counted - x.filter(isInside).length)).toBeLessThanOrEqual(counted / 50);
      if (round === 2) battle.command({ type: "spawn", team: "red", group: { count: 300 } });
      battle.step(80);
    }
    const restored = await restoreBattle(battle.snapshot());
    onTestFinished(() => restored.dispose());
    const [kept, afresh] = [battle, restored].map((each) => each.frame(0, options).losses.color);
    expect(worstError(kept, afresh)).toBeLessThanOrEqual(1);
    expect(kept.filter(Boolean).length).toBeGreaterThan(1000);
  });
});

test("frames, hashes and totals change neither the battle nor its ticks' profile", async () => {
  const [alone, watched] = [await melee({ profile: true }), await melee({ profile: true })];
  const area = { left: 0, top: 0, right: 300, bottom: 300 };
  alone.step(40);
  while (watched.tick < 40) {
    watched.step();
    watched.frame(0, { area, density: { area, texel: 4 }, losses: { texel: 4 } });
    watched.hash();
    expect(watched.teams[0].health).toBe(
      watched.tanks.health.reduce((sum, own, id) => sum + (watched.tanks.team[id] ? 0 : own), 0),
    );
  }
  expect([watched.hash(), watched.profile.barriers]).toEqual([alone.hash(), alone.profile.barriers]);
  expect([watched.profile.frames.ms > 0, alone.profile.frames.ms]).toEqual([true, 0]);
});

test("a keyframe that is packed while the battle goes on is the snapshot of its own tick", async () => {
  const battle = await melee({ threads: 2 });
  battle.step(25);
  const expected = battle.snapshot();
  const steps = battle.snapshotInSteps({ goesOn: true });
  let step = steps.next();
  for (let done = 0; !step.done; step = steps.next()) if (done++ % 4 === 0) battle.step();
  expect(battle.tick).toBeGreaterThan(60);
  expect(Buffer.from(step.value).equals(expected)).toBe(true);
});

test("a frame takes any area and texel, and refuses what is no number", async () => {
  const battle = await start({ map: { size: [60, 40] }, teams: [{ groups: [{ count: 3 }] }] });
  const area = { left: 1e30, top: 50, right: -1e30, bottom: -50 };
  for (const texel of [1e-30, 1e30]) {
    const { density, losses } = battle.frame(0, { area, density: { area, texel }, losses: { texel: texel + 1 } });
    expect([density.color.length, losses.color.some(Boolean)]).toEqual([4 * density.columns * density.rows, false]);
  }
  expect(() => battle.frame(0, { density: { area, texel: Number.NaN } })).toThrow(InputError);
});
