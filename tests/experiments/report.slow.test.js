import { cpSync, existsSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  estimateMean,
  estimateMeanChange,
  estimateRate,
  estimateRateChange,
  verdictOf,
} from "../../src/experiments/report/statistics.js";
import { describeInChromium, launchChromium } from "../support/chromium.js";
import { seededRandom } from "../support/random.js";
import { brawl, byRun, workbench } from "../support/sweeps.js";

const { pathOf, read, write, rowsOf, enfilade } = workbench();
const copies = (count, value) => Array(count).fill(value);
const near = (low, high) => ({ low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) });

describe("intervals", () => {
  test("a mean's is Student's, as for the paired differences of his sleep data", () => {
    expect(estimateMean([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4])).toMatchObject(near(0.7001, 2.4599));
  });

  test("a rate's is Wilson's, and is not empty when every run was lost", () => {
    expect(estimateRate([...copies(81, 1), ...copies(182, 0)], 1)).toMatchObject(near(0.2553, 0.3662));
    expect(estimateRate(copies(20, 0), 1)).toMatchObject(near(0, 0.1611));
  });

  test("two sides that always agree are worth one run", () => {
    const samples = [...copies(12, 1), ...copies(8, 0)];
    const { low, high } = estimateRate(samples, 1);
    expect(estimateRate(samples, 2)).toMatchObject(near(low, high));
  });

  test("a few seeds that agree prove nothing", () => {
    const verdicts = [[], [1], copies(4, 1), copies(10, 1), copies(10, -1)].map((one) =>
      verdictOf(estimateRateChange(one)),
    );
    expect(verdicts).toEqual(["too few seeds", "too few seeds", "within noise", "higher", "lower"]);
  });

  test("nor do a few counts that differ alike", () => {
    const verdicts = [2, 5, 6].map((seeds) => verdictOf(estimateMeanChange(copies(seeds, 3))));
    expect(verdicts).toEqual(["too few seeds", "too few seeds", "higher"]);
  });

  test("of 400 grids of 50 unchanged cells, about 1 in 20 or fewer shows a change", () => {
    const random = seededRandom(1);
    const samples = () => copies(12, 0).map(() => random() + random() + random());
    const showsChange = () => {
      const base = samples();
      const changes = copies(49, 0).map(() => samples().map((sample, seed) => sample - base[seed]));
      return changes.some((change) => verdictOf(estimateMeanChange(change, 49)) !== "within noise");
    };
    const alarms = copies(400, 0).filter(showsChange).length;
    expect(alarms).toBeGreaterThan(4);
    expect(alarms).toBeLessThan(30);
  });

  test.each([10, 40, 200])("with %i seeds, equal rates are told apart at most 1 time in 20", (seeds) => {
    // Exact, over every count of seeds won by the one alone and by the other alone, for two fair coins.
    const logFactorial = (n) => (n < 2 ? 0 : Math.log(n) + logFactorial(n - 1));
    let falseAlarms = 0;
    for (let up = 0; up <= seeds; up++) {
      for (let down = 0; up + down <= seeds; down++) {
        const ties = seeds - up - down;
        const ways = logFactorial(seeds) - logFactorial(up) - logFactorial(down) - logFactorial(ties);
        const chance = Math.exp(ways - (up + down) * Math.log(4) - ties * Math.log(2));
        if (chance < 1e-9) continue;
        const differences = [...copies(up, 1), ...copies(down, -1), ...copies(ties, 0)];
        if (verdictOf(estimateRateChange(differences)) !== "within noise") falseAlarms += chance;
      }
    }
    expect(falseAlarms).toBeGreaterThan(0.01);
    expect(falseAlarms).toBeLessThan(0.055);
  });
});

describe("a folder of format 1", () => {
  const fixture = fileURLToPath(new URL("../fixtures/sweep-format-1", import.meta.url));
  function edited(name, edit) {
    cpSync(fixture, pathOf(name), { recursive: true });
    write(`${name}/sweep.json`, { ...JSON.parse(read(`${name}/sweep.json`)), ...edit });
    return name;
  }

  test("is reported, whatever rules it was fought under", () => {
    const { status, stdout } = enfilade("report", [fixture], "--out old");
    expect(status).toBe(0);
    expect(stdout).toContain("Missing: 1 of 12 runs, from shard 2 of 2.");
    const rows = rowsOf("old/merged.csv");
    const inCell = (count) => rows.filter((row) => row["teams.red.groups.0.count"] === count).map((row) => +row.tick);
    const [few, many] = [inCell("2"), inCell("5").slice(0, 4)];
    const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
    const ticks = rowsOf("old/summary.csv").filter(({ measure }) => measure === "tick");
    expect(ticks).toMatchObject([
      { seeds: "3", verdict: "baseline" },
      { seeds: "2", pairs: "2" },
    ]);
    expect(+ticks[0].mean).toBeCloseTo(mean(few), 3);
    expect(+ticks[1].change).toBeCloseTo(mean(many) - mean(few.slice(0, 4)), 3);
  });

  test.each([
    [{ format: 2 }, "it has format 2"],
    [{ seeds: 1e12 }, "over the limit"],
    [{ axes: "none" }, "axes: expected a list"],
    [{ swap: true, ticks: 5 }, "another experiment"],
  ])("with %j is refused", (edit, message) => {
    const { status, stderr } = enfilade("report", edited("edited", edit));
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(existsSync(pathOf("edited/report.html"))).toBe(false);
  });
});

test("a yes-or-no metric is a rate, and runs that were stopped are told of", () => {
  write("many.js", "export default { many: (battle) => battle.tanks.count > 5 };");
  enfilade("sweep brawl.json --vary teams.red.groups.0.count=2,3 --metrics many.js --ticks 5 --seeds 2 --out rate");
  const { stdout } = enfilade("report rate --measure many");
  expect(stdout).toContain("Stopped: 4 of 4 runs had no outcome by --ticks 5.");
  expect(stdout).toMatch(/seeds +stopped +many.*\n.* 2 +2 +0% +0% to 65.8% .*\n.* 100% .*within noise/);
});

describe("shards", () => {
  const flags = "--vary teams.0.groups.0.count=1,8 --vary types.scout.speed=8,8.001 --seeds 8 --swap";
  const [red, blue] = ['=1+1,"<img src=x>', "<script>alert(1)</script>"];
  beforeAll(() => {
    write("names.json", brawl(red, blue));
    enfilade(`sweep names.json ${flags} --out here --shard 1/2`);
    enfilade(`sweep names.json ${flags} --out there --shard 2/2`);
  });

  test("merge from several folders with each run once, and tell a real change from noise", () => {
    const { stdout } = enfilade("report here there here/shard-1-of-2 --out both");
    expect(stdout).not.toContain("Missing");
    const shards = [...rowsOf("here/shard-1-of-2/runs.csv"), ...rowsOf("there/shard-2-of-2/runs.csv")];
    expect(rowsOf("both/merged.csv")).toEqual(byRun(shards));
    const wins = rowsOf("both/summary.csv").filter(({ measure }) => measure === `'${red}.wins`);
    expect(wins.map(({ verdict }) => verdict)).toEqual(["baseline", "within noise", "higher", "higher"]);
    expect(wins.map(({ mean }) => +mean)).toEqual([0, 0, 1, 1]);
  });

  test("each have whole seeds of every cell", () => {
    expect(enfilade("report here --out half").stdout).toContain("Missing: 32 of 64 runs, from shard 2 of 2.");
    expect(new Set(rowsOf("half/summary.csv").map(({ seeds }) => seeds))).toEqual(new Set(["4"]));
  });

  test("hold no cell that a spreadsheet would run", () => {
    enfilade("report here there --out cells --baseline 3");
    const tables = ["cells/merged.csv", "cells/summary.csv"].flatMap(rowsOf);
    const cells = tables.flatMap((row) => Object.entries(row).flat());
    expect(cells).toContain(`'${red}`);
    expect(cells.filter((cell) => /^[=+\-@]/.test(cell) && Number.isNaN(+cell))).toEqual([]);
  });

  test("that disagree on a run are pointed out", () => {
    cpSync(pathOf("here/shard-1-of-2"), pathOf("forged"), { recursive: true });
    const [{ run, hash }] = rowsOf("forged/runs.csv");
    write("forged/runs.csv", read("forged/runs.csv").replace(hash, "0000"));
    expect(enfilade("report here forged --out doubt").stdout).toContain(`Not repeatable: runs ${run} have two hashes`);
  });

  test("give any row back as a scenario with the same hash", () => {
    const row = rowsOf("there/shard-2-of-2/runs.csv").find(({ run }) => run === "14");
    expect(enfilade("report there --run 14").stdout).toContain("enfilade view there/run-14.json");
    expect(row).toMatchObject({ swapped: "1", hash: JSON.parse(enfilade("run there/run-14.json --json").stdout).hash });
  });

  test.each([
    ["nowhere", "there is no such folder"],
    [".", "not a sweep's folder"],
    ["here --measure tik", 'did you mean "tick"'],
    ["here --baseline 5", "only 4 cells"],
    ["here --run 65", "only 64 runs"],
  ])("report %s exits with 2", (words, message) => {
    const { status, stderr } = enfilade("report", words);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  describeInChromium("as a page", () => {
    test("have curves with error bars and a heat map, fetch nothing, and show names as text", async () => {
      enfilade("report here there --out page");
      const browser = await launchChromium();
      onTestFinished(() => browser.close());
      const page = await browser.newPage();
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      await page.goto(pathToFileURL(pathOf("page/report.html")).href);
      expect(requests).toHaveLength(1);
      expect(await page.locator("script, img").count()).toBe(0);
      expect((await page.locator("h2").allTextContents()).slice(0, 2)).toEqual([`${red}.wins`, `${blue}.wins`]);
      expect(await page.locator("details[open] .bar").count()).toBe(8);
      expect(await page.locator("details[open] .tile").allTextContents()).toEqual(["0%", "0%", "100%", "100%"]);
      expect(read("page/report.html")).not.toContain("NaN");
    });
  });
});
