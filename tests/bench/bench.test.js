import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { benchWorkloads, compareBench, parseBenchReport, runBench } from "enfilade";
import { afterAll, beforeAll, expect, test } from "vitest";

// Nothing here depends on how long anything takes: the times that are compared are made up.
const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
afterAll(() => rmSync(folder, { recursive: true }));

let report;
beforeAll(async () => {
  report = await runBench({ tanks: [1000], threads: [1, 2], rounds: 1, limit: false });
});

const withRounds = (roundMs, changes = {}) => ({
  ...report,
  results: report.results.map((result) => ({ ...result, roundMs, ...changes })),
});

test("every workload gives its pinned hash, and the script does the kernel's work", () => {
  const checks = report.results.map(({ implementation, check }) => `${implementation} ${check}`);
  expect(checks.filter((check) => check === "wasm pinned")).toHaveLength(2 * Object.keys(benchWorkloads).length);
  expect(checks.filter((check) => check !== "wasm pinned")).toEqual(["script close"]);
});

test("a report has phases, counters and memory, and survives JSON", () => {
  const [one, two] = report.results;
  expect(Object.keys(one.phaseMs)).toContain("sense");
  expect(Math.min(one.counters.rays, one.counters.missiles, one.bytes)).toBeGreaterThan(0);
  expect(two.counters.missiles).toBe(one.counters.missiles);
  expect(parseBenchReport(JSON.parse(JSON.stringify(report)))).toEqual(report);
  expect(() => parseBenchReport({ ...report, version: 2 })).toThrow(/reads up to 1/);
});

test.each([
  [[10.2, 10.5, 10.9], {}, "same"],
  [[12, 12.5, 13], {}, "slower"],
  [[10, 13, 14], {}, "noisy"],
  [[7, 8, 8], {}, "faster"],
  [[20, 20, 20], { hash: "other" }, "other work"],
])("rounds of %j with %j against 9.9 to 10.1 are %s", (roundMs, changes, verdict) => {
  expect(compareBench(withRounds([9.9, 10, 10.1]), withRounds(roundMs, changes))[0].verdict).toBe(verdict);
});

test.each([
  ["far slower", () => withRounds([1e6]), 0, /faster/],
  ["far faster", () => withRounds([1e-9]), 1, /1 case got slower/],
  ["of other work", () => withRounds([1], { hash: "other" }), 2, /nothing was compared/],
  ["no report", () => ({}), 2, /not the JSON of a benchmark/],
])("--compare with an old run that is %s", (name, old, status, message) => {
  const file = join(folder, `${name}.json`);
  writeFileSync(file, JSON.stringify(old()));
  const flags = "--workloads clash --tanks 1000 --threads 1 --rounds 1 --no-limit --json --compare".split(" ");
  const run = spawnSync(process.execPath, ["dist/cli.js", "bench", ...flags, file], { encoding: "utf8" });
  expect(run.stderr).toMatch(message);
  expect(run.status).toBe(status);
});
