import { existsSync, mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createBattle } from "../../dist/index.js";
import { parseAxes } from "../../src/experiments/sweep/axes.js";
import { settingOf } from "../../src/experiments/sweep/setting.js";
import { brawl, byRun, workbench } from "../support/sweeps.js";

const { pathOf, read, write, rowsOf, enfilade } = workbench();

/** The axes of flags such as "--vary a=1,2". */
const axesOf = (...flags) =>
  parseAxes(flags.map((flag) => ({ text: flag.slice(7), isLinked: flag.startsWith("--with") })));

async function foughtAlone(scenario) {
  const battle = await createBattle(scenario, { threads: 1 });
  battle.run();
  const { outcome, tick, teams } = battle;
  const row = { winner: outcome.winner ?? "", tick: `${tick}`, hash: battle.hash(), "red.alive": `${teams[0].alive}` };
  battle.dispose();
  return row;
}

describe("values", () => {
  test.each([
    ["1,2.5,-3,.5", [1, 2.5, -3, 0.5]],
    ["hold,true,./a.ts", ["hold", true, "./a.ts"]],
    ['["shell"],["shell","seeker"]', [["shell"], ["shell", "seeker"]]],
    ["0..0.3:0.1,7..8", [0, 0.1, 0.2, 0.3, 7, 8]],
  ])("%s", (text, values) => {
    expect(axesOf(`--vary a=${text}`)[0].levels).toEqual(values.map((value) => [value]));
  });

  test.each([
    [["--vary a"], "expected PATH=A,B"],
    [["--vary a=1,,2"], "a value is empty"],
    [["--vary a=1,1"], "1 is listed twice"],
    [["--vary a=1", "--vary a=2"], "varied twice"],
    [["--vary a=3..1"], "is empty"],
    [["--vary a=0..99999999999"], "over the limit"],
    [["--vary a=[shell]"], "must be JSON"],
    [["--vary seed=1,2"], "--seeds"],
    [["--with a=1"], "must follow"],
    [["--vary a=1,2", "--with b=1"], "expected 2 values"],
  ])("%j is refused", (flags, message) => expect(() => axesOf(...flags)).toThrow(message));
});

describe("a run's scenario", () => {
  const scenarioOf = (scenario, flags, swapped = false) =>
    settingOf({ scenario, tanks: null, policies: {}, axes: axesOf(...flags) }, { cell: 0, seed: 5, swapped }).scenario;

  test("is scaled before its counts are set, and gets the objects that it lacks", () => {
    const flags = ["--vary teams.red.groups.0.count=7", "--vary tanks=24", "--vary types.scout.sight.range=9"];
    const { teams, types } = scenarioOf(brawl(), flags);
    expect(teams.map(({ groups }) => groups[0].count)).toEqual([7, 12]);
    expect(types.scout).toEqual({ speed: 8, sight: { range: 9 } });
  });

  test("leaves out a field whose value is null", () => {
    const city = { ...brawl(), map: { generate: "city", size: [90, 90] } };
    expect(scenarioOf(city, ["--vary map.generate=null"]).map).toEqual({ size: [90, 90] });
  });

  test("swapped, gives each team the other's ground and place, and leaves it its tanks", () => {
    expect(scenarioOf(brawl(), ["--vary teams.red.groups.0.count=5"], true).teams).toEqual([
      { name: "blue", groups: [{ count: 3, area: [2, 2, 12, 20], heading: 0 }] },
      { name: "red", groups: [{ type: "scout", count: 5, area: [34, 2, 12, 20], heading: 180 }] },
    ]);
  });

  test("is not swapped if one team has no places for the other", () => {
    expect(() => scenarioOf(brawl(), ["--vary teams.red.flag=[1,1]"], true)).toThrow("a flag, or neither");
  });

  test("cannot be made to change a prototype", () => {
    expect(() => scenarioOf(brawl(), ["--vary __proto__.x=1"])).toThrow("cannot be part of a path");
    expect(() => scenarioOf(brawl(), ["--vary constructor.prototype.x=1"])).toThrow("unknown key");
    expect({}.x).toBeUndefined();
  });
});

test("ten runs all differ, and each repeats alone from its seed", async () => {
  expect(enfilade("sweep brawl.json --seeds 10 --seed 100 --out ten").status).toBe(0);
  const rows = byRun(rowsOf("ten/runs.csv"));
  expect(rows.map(({ seed }) => +seed)).toEqual([100, 101, 102, 103, 104, 105, 106, 107, 108, 109]);
  expect(new Set(rows.map(({ hash }) => hash)).size).toBe(10);
  for (const row of rows) expect(row).toMatchObject(await foughtAlone({ ...brawl(), seed: +row.seed }));
});

test("axes are crossed, linked values go together, and shards share the runs out", async () => {
  const flags = "--vary types.scout.speed=4,9 --with types.scout.health=50,20 --vary teams.red.groups.0.count=2,4";
  for (const shard of ["1/2", "2/2"]) enfilade(`sweep brawl.json ${flags} --seeds 2 --out grid --shard ${shard}`);
  const shards = [1, 2].map((index) => rowsOf(`grid/shard-${index}-of-2/runs.csv`));
  expect(shards.map(({ length }) => length)).toEqual([4, 4]);
  const rows = byRun(shards.flat());
  const cells = ["4 50 2", "4 50 4", "9 20 2", "9 20 4"];
  const settings = rows.map((row) => Object.values(row).slice(1, 5));
  expect(settings.map((values) => values.join(" "))).toEqual(
    [1, 2].flatMap((seed) => cells.map((cell) => `${seed} ${cell}`)),
  );
  for (const [index, [seed, speed, health, count]] of settings.map((values) => values.map(Number)).entries()) {
    const scenario = { ...brawl(), seed };
    scenario.types.scout = { speed, health };
    scenario.teams[0].groups[0].count = count;
    expect(rows[index]).toMatchObject(await foughtAlone(scenario));
  }
});

describe("the user's code", () => {
  const piloted = brawl();
  piloted.teams[0].groups[0].behavior = "policy";
  write("piloted.json", piloted);
  write(
    "moody.ts",
    `let calls: number = 0;
    export default {
      params: { mood: 0 },
      decide({ tick, orders, params: { mood } }) {
        if (calls++ !== tick) throw new Error("state has leaked from another run");
        if (tick === 20 && mood === 1) throw new Error("=sulk\\nsecond line");
        while (tick === 20 && mood === 2);
        if (tick === 20 && mood === 3) process.exit(7);
        orders.throttle.fill(mood / 10);
        orders.autoGun.fill(1);
      },
    };`,
  );

  test("a policy that throws, hangs or exits is a row with its error, and the sweep goes on", () => {
    const command = "sweep piloted.json --policy red=moody.ts --vary policies.red.params.mood=0..5 --seeds 1";
    const { status, stderr } = enfilade(command, "--timeout 1 --jobs 1 --out moods");
    expect([status, stderr]).toEqual([1, expect.stringContaining("3 runs failed")]);
    const rows = rowsOf("moods/runs.csv");
    expect(rows.map(({ error }) => error)).toEqual([
      "",
      expect.stringMatching(/"red" failed at tick 20.*sulk/),
      expect.stringMatching(/hung for 1 s.*moody\.ts/),
      expect.stringContaining("status 7"),
      "",
      "",
    ]);
    expect(read("moods/runs.csv").split("\n")).toHaveLength(8);

    enfilade(command, "--timeout 1 --out moods");
    expect(rowsOf("moods/runs.csv")).toEqual(rows);

    const advice = /^ {2}enfilade (run .*)$/m.exec(enfilade("report moods --run 6").stdout)[1];
    expect(JSON.parse(enfilade(advice, "--json").stdout).hash).toBe(rows[5].hash);
  });

  test.each([
    ["--policy red=moody.ts --param red.mod=1", 'did you mean "mood"'],
    ["--param red.mood=1", "add --policy red=FILE"],
    ["--policy red=moody.ts --param red.mood=high", "NAME.PARAM=NUMBER"],
  ])("run %s exits with 2", (flags, message) => {
    const { status, stderr } = enfilade("run piloted.json", flags);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test('the policy "none" is the built-in rules', async () => {
    enfilade("sweep piloted.json --vary policies.red=none,moody.ts --seeds 1 --out none");
    const [builtIn, moody] = byRun(rowsOf("none/runs.csv"));
    expect(builtIn).toMatchObject(await foughtAlone(brawl()));
    expect(moody).toMatchObject({ error: "", hash: expect.not.stringMatching(builtIn.hash) });
  });

  test("metrics add columns, see the last tick, and leave the hash alone", () => {
    write(
      "mine.ts",
      `import { type Metrics, TankState } from "enfilade";
      export default {
        dead: (battle) => battle.tanks.state.filter((state) => state === TankState.dead).length,
        ticks: { every: 10, update: (battle, previous = "") => previous + " " + battle.tick },
        "=bad": () => "@SUM(1;2)",
        nothing: () => 0 / 0,
      } satisfies Metrics;`,
    );
    enfilade("sweep brawl.json --metrics mine.ts --ticks 37 --seeds 1 --out mine");
    const { hash } = JSON.parse(enfilade("run brawl.json --ticks 37 --json").stdout);
    expect(rowsOf("mine/runs.csv")).toMatchObject([
      { hash, reason: "stopped", dead: "0", ticks: " 0 10 20 30 37", "'=bad": "'@SUM(1;2)", nothing: "" },
    ]);
  });

  test("--retry fights the failed runs again, and only those", () => {
    const exists = `process.getBuiltinModule("node:fs").existsSync("mended")`;
    write("frail.js", `export default { frail(b) { if (b.tanks.count === 5 && !${exists}) throw "no"; return 1; } };`);
    const command = "sweep brawl.json --vary teams.red.groups.0.count=2,3 --metrics frail.js --seeds 1 --out frail";
    enfilade(command);
    expect(byRun(rowsOf("frail/runs.csv"))[0].error).toMatch(/^metric "frail" failed at tick \d+: no$/);
    write("mended", "");
    expect(enfilade(command, "--retry").stdout).toContain("(1 new");
    expect(rowsOf("frail/runs.csv")).toMatchObject([{ run: "2" }, { run: "1", frail: "1", error: "" }]);
  });
});

test("measures over time are kept in each row, and a battle that has ended keeps its last value", async () => {
  write("late.js", "export default { late: (battle) => battle.tick > 100 };");
  const flags = "--vary teams.red.groups.0.count=2,5 --metrics late.js --over-time alive,red.wins,late --every 50";
  expect(enfilade(`sweep brawl.json ${flags} --seeds 3 --jobs 1 --out course`).status).toBe(0);
  const rows = rowsOf("course/runs.csv");
  const battle = await createBattle({
    ...brawl(),
    teams: [{ ...brawl().teams[0], groups: [{ ...brawl().teams[0].groups[0], count: 2 }] }, brawl().teams[1]],
  });
  const alive = [battle.teams[0].alive];
  while (!battle.outcome) {
    battle.run(50);
    alive.push(battle.teams[0].alive);
  }
  expect([JSON.parse(rows[0]["red.alive over time"]), rows[0].hash]).toEqual([alive, battle.hash()]);
  battle.dispose();

  enfilade("report course");
  const [summary, course] = [rowsOf("course/summary.csv"), rowsOf("course/over-time.csv")];
  for (const name of ["red.alive", "blue.alive", "red.wins", "late"]) {
    const isIt = ({ measure, cell }) => measure === name && cell === "2";
    const { seeds, mean, low, high } = summary.find(isIt);
    expect(course.findLast(isIt)).toMatchObject({
      seeds,
      mean,
      low,
      high,
      tick: `${Math.max(...rows.map(({ tick }) => tick))}`,
    });
  }
  expect(course[0]).toMatchObject({ measure: "red.alive", tick: "0", seeds: "3", mean: "2" });
  expect(read("course/report.html").match(/class="band"/g)).toHaveLength(8);
  expect(read("course/report.html")).not.toContain("NaN");
});

test("a row and the CSV file of a run have each team's measures as a swarm", async () => {
  const battle = await createBattle(brawl());
  battle.step(30);
  const [red] = battle.swarms;
  const { name: _, ...measures } = { ...red, clusters: red.clusters(7) };
  battle.dispose();
  write("own.js", 'export default { "blue.radius": () => -1 };');
  enfilade("sweep brawl.json --ticks 30 --clusters 7 --metrics own.js --over-time clusters --seeds 1 --out swarm");
  enfilade("run brawl.json --ticks 30 --clusters 7 --csv swarm.csv");
  const [[row], sample] = [rowsOf("swarm/runs.csv"), rowsOf("swarm.csv").at(-2)];
  for (const [name, value] of Object.entries(measures))
    expect([+row[`red.${name}`], +sample[name]]).toEqual([value, value]);
  expect([row["blue.radius"], JSON.parse(row["red.clusters over time"])[1]]).toEqual(["-1", measures.clusters]);
});

test("seeds that all give the same battle are one trial", () => {
  const teams = [0, 1].map((side) => ({ groups: [{ at: [[15 + 10 * side, 10]], heading: 180 * side }] }));
  teams[0].groups[0].type = "scout";
  write("set.json", { ...brawl(), teams });
  enfilade("sweep set.json --vary types.scout.health=10,90 --seeds 12 --jobs 1 --out set");
  const { stdout } = enfilade("report set");
  expect(stdout).toContain("One trial: in cells 1,2, every seed gave the same battle");
  expect(stdout).toMatch(/100% +20.7% to 100% +\+100% +– +one trial/);
});

test("tanks that do not fit are a row's error", () => {
  expect(enfilade("sweep brawl.json --vary teams.red.groups.0.count=900,3 --seeds 1 --out full").status).toBe(1);
  expect(byRun(rowsOf("full/runs.csv")).map(({ error }) => error)).toEqual([expect.stringContaining("fit"), ""]);
});

describe("bad input exits with 2 and writes nothing", () => {
  write("clashing.js", "export default { hash: () => 1 };");
  write("broken.js", "export default {");
  test.each([
    ["brawl.json --vary types.scout.speed=4,999", "with types.scout.speed=999: "],
    ["brawl.json --vary types.scuot.speed=4", 'did you mean "scout"'],
    ["brawl.json --vary teams.rde.groups.0.count=4", 'did you mean "red"'],
    ["brawl.json --vary types.scout.speed=1..9 --seeds 1000000", "over the limit of 1,000,000"],
    ["brawl.json --over-time red.alvie", 'did you mean "red.alive"'],
    ["brawl.json --over-time alive --every 1 --seeds 30000", "over the limit of 50,000,000"],
    ["brawl.json --over-time clusters", "add --clusters DISTANCE"],
    ["brawl.json --shard 3/2", "Expected I/N"],
    ["brawl.json --metrics clashing.js", 'two columns would be called "hash"'],
    ["brawl.json --metrics broken.js", "broken.js:1:17: "],
    ["brawl.json --policy red=moody.ts", "no unit would obey"],
    ["piloted.json", "add --policy red=FILE"],
    ["piloted.json --policy red=moody.ts --vary policies.red.params.mod=1", 'did you mean "mood"'],
  ])("%s", (flags, message) => {
    const { status, stderr } = enfilade("sweep", flags, "--out refused");
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(existsSync(pathOf("refused"))).toBe(false);
  });

  test("a table of the user's own is not written over", () => {
    mkdirSync(pathOf("own"));
    write("own/runs.csv", "my notes");
    expect([enfilade("sweep brawl.json --out own").status, read("own/runs.csv")]).toEqual([2, "my notes"]);
  });
});
