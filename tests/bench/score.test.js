// The times here are made up.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { benchPage, benchWorkloads, parseBenchReport, runBench } from "enfilade";
import { expect, test } from "vitest";
import pins from "../../src/bench/pins.json";
import { scoredCases, scoreOf } from "../../src/bench/score.js";
import versions from "../../src/bench/score-versions.json";
import { scoreFingerprintOf } from "../support/fingerprint.js";
import { workbench } from "../support/sweeps.js";

const { read, write, enfilade } = workbench();
const oldFile = resolve("tests/fixtures/bench-rules-1.json");
const old = parseBenchReport(JSON.parse(readFileSync(oldFile, "utf8")));

/** Every scored case, at 100,000 tanks in a sixtieth of a second on one thread, times its factor in each round. */
const resultsOn = (threads, factorsOf = () => [1, 1, 1]) =>
  scoredCases.map(({ workload, tanks }, index) => ({
    ...old.results[0],
    ...{ workload, tanks, threads, nanosPerTank: 1e4 / 60, tickMs: { ...old.results[0].tickMs, mean: 1 } },
    roundMs: factorsOf(index).map((factor) => factor / threads),
  }));

test("the score is a geometric mean, in thousands of tanks at 60 ticks a second", () => {
  const uneven = resultsOn(1, (index) => Array(3).fill([4, 0.25][index] ?? 1));
  const score = scoreOf([...resultsOn(4), ...uneven, ...resultsOn(2)]);
  expect(score).toMatchObject({ version: versions.length, threads: 4, allThreads: { value: 400 } });
  expect(score.oneThread).toEqual({ value: 100, low: 98.02, high: 102 });
  expect(score.scaling.map(({ value }) => value)).toEqual([100, 200, 400]);
});

test("its interval is Student's, on the logarithms of the rounds", () => {
  const { high } = scoreOf(resultsOn(1, () => [-0.1, 0, 0.1].map(Math.exp))).oneThread;
  expect(high).toBeCloseTo(100 * Math.exp(Math.hypot((4.303 * 0.1) / Math.sqrt(3), 0.02)), 1);
});

test.each([
  ["a wrong hash on any thread count", () => [...resultsOn(1), { ...resultsOn(2)[0], check: "wrong" }]],
  ["a hash with no pin", () => resultsOn(1).with(0, { ...resultsOn(1)[0], check: "unpinned" })],
  ["a workload left out", () => resultsOn(1).slice(1)],
  ["one round", () => resultsOn(1, () => [1])],
  ["no run on one thread", () => resultsOn(2)],
])("there is none with %s", (_, results) => expect(scoreOf(results())).toBeNull());

test("its work is pinned, and cannot change unless its version does", () => {
  expect(scoredCases.filter(({ workload, tanks }) => !pins[`${workload} ${tanks}`])).toEqual([]);
  expect(scoreFingerprintOf(benchWorkloads, pins), "Run `npm run pin`").toBe(versions.at(-1));
});

test("it cannot be asked of other work", () =>
  expect(runBench({ score: "only", tanks: [1000] })).rejects.toThrow("workloads and sizes are fixed"));

test("reports are charted side by side, one of rules 1 among them, with their names as text", () => {
  const results = [...resultsOn(1), ...resultsOn(2)];
  const report = { ...old, rulesVersion: 2, results, score: scoreOf(results) };
  expect(enfilade("bench --chart", [oldFile, write("new.json", report)]).status).toBe(0);
  const page = read("bench.html");
  for (const text of ["rules versions 1 and 2", "200 (196 to 204)", "The score against threads"])
    expect(page).toContain(text);
  expect(page.split("<figure>").find((chart) => chart.includes("flocks, 10,000"))).toMatch(/bench-rules-1 ×1.*new ×1/s);
  expect(page).not.toContain("NaN");
  expect(benchPage([{ name: "<script>", report }])).not.toContain("<script>");
  expect(enfilade("bench --chart new.json")).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
});
