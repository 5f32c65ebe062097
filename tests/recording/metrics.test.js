import { EventKind, metricsCsv, sampleBattle, sortEvents, traceCsv } from "enfilade";
import { describe, expect, test } from "vitest";
import { start, tank, versus } from "../support/battles.js";
import { eventful, playScript } from "../support/eventful.js";

function parse(table, battle) {
  const [names, ...rows] = [table.header, ...table.rows(battle)].map((line) => line.slice(0, -1).split(","));
  for (const row of rows) expect(row).toHaveLength(names.length);
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}

describe("sampling", () => {
  test.each([
    [37, [0, 10, 20, 30, 37]],
    [40, [0, 10, 20, 30, 40]],
  ])("every 10 ticks of a battle that ends at %i has that tick once", async (ticks, expected) => {
    const battle = await start({ ...eventful, end: { ticks } });
    const sampled = [];
    const sampling = sampleBattle(battle, 10, ({ tick }) => sampled.push(tick));
    battle.step(3);
    battle.run();
    sampling.finish();
    battle.step(20);
    expect(sampled).toEqual(expected);
  });

  test("on or off gives the same hash, and so do events", async () => {
    const [logged, plain] = [await start(eventful, { threads: 1, events: true }), await start(eventful)];
    sampleBattle(logged, 7, (battle) => [...metricsCsv.rows(battle), ...traceCsv.rows(battle)]);
    for (const battle of [logged, plain]) playScript(battle, 400);
    expect(logged.hash()).toBe(plain.hash());
  });

  test("a trace's numbers are short, and read back as the very same floats", async () => {
    const battle = await start(eventful);
    battle.step(100);
    const rows = parse(traceCsv, battle).filter(({ unit }) => unit === "tank");
    for (const name of ["x", "y", "vx", "vy", "heading", "barrel"]) {
      const cells = rows.map((row) => row[name]);
      expect(cells.map((cell) => Math.fround(Number(cell)))).toEqual(
        Array.from(battle.tanks[name], (value) => value + 0),
      );
      for (const cell of cells) expect(cell.replace(/e.*|\D/g, "").replace(/^0+/, "").length).toBeLessThanOrEqual(9);
    }
  });

  test("sees fresh arrays, and cannot step the battle or be spaced by nothing", async () => {
    const battle = await start(eventful);
    const places = new Set();
    sampleBattle(battle, 10, ({ tanks }) => places.add(String(tanks.x)));
    battle.step(30);
    expect(places.size).toBe(4);
    battle.watch({ dueAt: 31, see: (watched) => watched.step() });
    expect(() => battle.step(5)).toThrow(/watcher cannot step/);
    expect(() => sampleBattle(battle, 0, () => {})).toThrow(/at least 1/);
  });
});

describe("events", () => {
  test("cover a whole step, though a sampler splits it, and add up to the teams' totals", async () => {
    const battle = await start(eventful, { threads: 1, events: true });
    sampleBattle(battle, 25, ({ events }) => events.kind);
    battle.step(600);
    const { kind, team } = battle.events;
    const count = (wanted, side) => kind.filter((each, row) => each === wanted && team[row] === side).length;
    for (const [side, { shots, kills }] of battle.teams.entries()) {
      expect([count(EventKind.launch, side), count(EventKind.death, side)]).toEqual([shots, kills]);
    }
    expect(Math.min(count(EventKind.hit, 0), count(EventKind.blast, 0), count(EventKind.death, 0))).toBeGreaterThan(0);
  });

  test("once sorted are the same on any thread count", async () => {
    const crowd = { count: 600, behavior: "wander" };
    const scenario = versus([crowd], [crowd], { map: { size: [200, 200] }, types: { default: { health: 20 } } });
    const [one, three] = [
      await start(scenario, { threads: 1, events: true }),
      await start(scenario, { threads: 3, events: true }),
    ];
    for (const battle of [one, three]) battle.step(100);
    const sorted = sortEvents(one.events);
    expect(sorted.count).toBeGreaterThan(1000);
    expect(sorted.missile.toSorted()).toEqual(one.events.missile.toSorted());
    expect(sortEvents(three.events)).toEqual(sorted);
  });
});

describe("CSV", () => {
  test("of metrics has a row a team, with the library's figures", async () => {
    const battle = await start(eventful);
    playScript(battle, 300);
    const expected = battle.teams.map(({ name, ...figures }) => ({ tick: 300, team: name, ...figures }));
    const asText = (row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, String(value)]));
    expect(parse(metricsCsv, battle)).toEqual(expected.map(asText));
  });

  test("of a trace has a row a tank, then a row a missile, in the order of ids and with nothing lost", async () => {
    const battle = await start(eventful);
    playScript(battle, 300);
    const { tanks, missiles } = battle;
    const rows = parse(traceCsv, battle);
    expect(rows).toHaveLength(tanks.count + missiles.count);
    expect(rows[0]).toMatchObject({
      tick: "300",
      unit: "tank",
      team: "red",
      type: "player",
      state: "manual",
      target: "",
    });
    for (const name of ["x", "y", "vx", "heading", "barrel", "health"]) {
      const values = rows.slice(0, tanks.count).map((row) => Math.fround(row[name]));
      expect(values).toEqual([...tanks[name]].map((value) => value + 0));
    }
    const flying = rows.slice(tanks.count);
    expect(flying.map(({ id }) => Number(id))).toEqual([...missiles.id.toSorted()]);
    const first = missiles.id.indexOf(Number(flying[0].id));
    expect([flying[0].type, Number(flying[0].owner), Math.fround(flying[0].fuel)]).toEqual([
      battle.weapons[missiles.weapon[first]],
      missiles.owner[first],
      missiles.fuel[first],
    ]);
  });

  test.each([
    ["=1+1", "'=1+1"],
    [" @SUM(A1)", "' @SUM(A1)"],
    ["-2", "'-2"],
    ['a,"b"', '"a,""b"""'],
    ["a;=b", '"a;=b"'],
    ["\t=a\nb", "\\u0009=a\\u000ab"],
    ["Røde hær", "Røde hær"],
  ])("keeps the name %j as text", async (name, cell) => {
    const battle = await start({ types: { [name]: {} }, teams: [{ name, groups: [tank([5, 5], { type: name })] }] });
    expect([...metricsCsv.rows(battle)][0]).toContain(`0,${cell},1,`);
    expect([...traceCsv.rows(battle)][0]).toContain(`0,tank,0,${cell},${cell},5,5,`);
  });
});
