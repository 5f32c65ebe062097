// A restored battle has no slack, and so makes every search that the running one spares itself.
import { restoreBattle } from "enfilade";
import { expect, test } from "vitest";
import { dummy, rows, seededRandom, start, tank, versus } from "../support/battles.js";
import { clutter } from "../support/random-maps.js";

async function expectSameAsAfresh(battle, ticks, command = () => null) {
  for (let tick = 0; tick < ticks; tick++) {
    const afresh = await restoreBattle(battle.snapshot(), { threads: 1 });
    const next = command(tick);
    for (const each of [battle, afresh]) {
      if (next) each.command(next);
      each.step();
    }
    const hash = afresh.hash();
    afresh.dispose();
    expect(battle.hash(), `tick ${tick}`).toBe(hash);
  }
}

test.each([
  { angle: 120, mount: "hull", speed: 6, walls: 0.15 },
  { angle: 30, mount: "barrel", speed: 2, walls: 0.05 },
  { angle: 250, mount: "hull", speed: 12, walls: 0.1 },
  { angle: 360, mount: "hull", speed: 6, walls: 0.2 },
])("tanks see and touch what they would afresh: %o", async ({ angle, mount, speed, walls }) => {
  const type = (radius) => ({ radius, speed, fireOnTheMove: true, health: 60, sight: { angle, mount, range: 20 } });
  const groups = [
    { type: "small", count: 70, behavior: "wander" },
    { type: "large", count: 70, behavior: "advance" },
  ];
  const map = { rows: clutter(seededRandom(angle), 70, 50, walls) };
  const battle = await start(versus(groups, groups, { map, types: { small: type(0.5), large: type(0.9) } }));
  battle.step(30);
  const spawn = { type: "spawn", team: "red", group: { type: "large", count: 10, behavior: "wander" } };
  await expectSameAsAfresh(battle, 60, (tick) => (tick % 20 === 10 ? spawn : null));
});

test.each([
  { angle: 40, speed: 6, turnRate: 120 },
  { angle: 200, speed: 5, turnRate: 10 },
])("far-sighted tanks are blind for no longer than they would be afresh: %o", async ({ angle, speed, turnRate }) => {
  const army = (x) => [{ count: 150, area: [x, 0, 100, 160], behavior: "advance" }];
  const map = { rows: clutter(seededRandom(angle), 130, 80, 0.06) };
  const types = { default: { speed, turnRate, weapons: [], sight: { angle, range: 200 } } };
  const battle = await start(versus(army(0), army(160), { map, types }));
  battle.step(10);
  await expectSameAsAfresh(battle, 50);
  const seeing = battle.tanks.sees.filter((id) => id >= 0).length;
  expect(seeing).toBeGreaterThan(10);
  expect(seeing).toBeLessThan(290);
});

test("a tank that stands still sees an enemy as soon as the building between them falls", async () => {
  const blue = { groups: [dummy([33, 21])], buildings: [{ type: "base", at: [22, 21], health: 1 }] };
  const battle = await start(versus([tank([9, 21])], blue, { map: { rows: rows(30, 20) } }));
  battle.step(2);
  expect(battle.tanks.sees[0]).toBe(-1);
  await expectSameAsAfresh(battle, 60);
  expect(battle.tanks.sees[0]).toBe(1);
});
