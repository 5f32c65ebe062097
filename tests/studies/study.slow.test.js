import { cpSync, existsSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { train, writeNetwork } from "enfilade";
import { beforeAll, expect, test } from "vitest";
import { byRun, workbench } from "../support/sweeps.js";
import { fight } from "../support/trainings.js";

const { enfilade, launch, pathOf, read, rowsOf, write } = workbench();
const BRIEF = "--batch 300 --round-steps 600 --hidden 8 --score-episodes 6 --env battles=5 --jobs 1";
const GRID = `study fight.json --steps 1500 ${BRIEF} --vary train.learningRate=0.001,0.01 --vary types.default.health=20,40`;
const networkAt = (name) => readFileSync(pathOf(name));

function succeed(...line) {
  const { status, stdout, stderr } = enfilade(...line);
  expect(status, stderr).toBe(0);
  return stdout;
}

beforeAll(() => {
  write("fight.json", fight);
  succeed(GRID, "--seeds 2 --out grid");
});

test("a run is the training that its cell and seed name", async () => {
  const { network, score } = await train(
    { ...fight, types: { ...fight.types, default: { health: 40 } } },
    {
      ...{ steps: 1500, batch: 300, roundSteps: 600, hidden: [8], scoreEpisodes: 6, environment: { battles: 5 } },
      ...{ seed: 2, learningRate: 0.01, threads: 1 },
    },
  );
  expect(networkAt("grid/networks/run-8.safetensors").equals(writeNetwork(network))).toBe(true);
  const row = byRun(rowsOf("grid/runs.csv"))[7];
  expect(row).toMatchObject({ seed: "2", "train.learningRate": "0.01", opponent: "advance", error: "" });
  expect(Number(row.meanReturn)).toBe(score.meanReturn.value);
  expect(succeed("report grid --run 8")).toContain("run-8.safetensors");
});

test("it takes more seeds later, and shards give the same rows", () => {
  succeed(GRID, "--seeds 1 --out parts --shard 1/2");
  expect(succeed(GRID, "--seeds 2 --out parts --shard 1/2")).toContain("none new");
  expect(succeed("report parts")).toContain("Missing: 4 of 8 runs, from shard 2 of 2");
  succeed(GRID, "--seeds 2 --out parts --shard 2/2");
  succeed("report parts");
  expect(rowsOf("parts/merged.csv")).toEqual(byRun(rowsOf("grid/runs.csv")));
  expect(enfilade(GRID, "--gamma 0.9 --out grid").stderr).toContain("a different option or file of training");
  expect(enfilade("sweep brawl.json --out grid").stderr).toContain("a different command");
});

test("its report has curves at common steps, a comparison of cells, and marl-eval's JSON", () => {
  expect(succeed("report grid --measure meanReturn --baseline 2")).toMatch(
    /fewer than 5 seeds.*IQM meanReturn.*baseline/s,
  );
  const runs = byRun(rowsOf("grid/runs.csv"));
  const ofFirstCell = [runs[0], runs[4]];
  const mean = (read) => (read(ofFirstCell[0]) + read(ofFirstCell[1])) / 2;
  const score = rowsOf("grid/summary.csv").find(({ cell, measure }) => cell === "1" && measure === "meanReturn");
  expect(Number(score.iqm)).toBeCloseTo(
    mean((run) => Number(run.meanReturn)),
    6,
  );
  const last = rowsOf("grid/curves.csv").findLast(({ cell, measure }) => cell === "1" && measure === "meanReturn");
  expect([last.steps, last.seeds]).toEqual(["1500", "2"]);
  expect(Number(last.iqm)).toBeCloseTo(
    mean((run) => JSON.parse(run["curve.meanReturn"]).at(-1)),
    6,
  );
  expect(read("grid/report.html").match(/<polygon class="band" points="\d/g)).toHaveLength(8);
  expect(read("grid/report.html")).not.toMatch(/NaN|<script/);

  const { enfilade: tasks } = JSON.parse(read("grid/marl-eval.json"));
  expect(Object.keys(tasks)).toEqual([20, 40].map((health) => `fight.json types.default.health=${health}`));
  const algorithms = Object.values(tasks)[0];
  expect(Object.keys(algorithms)).toEqual(["ppo train.learningrate=0.001", "ppo train.learningrate=0.01"]);
  const all = Object.values(tasks).flatMap(Object.values).flatMap(Object.values);
  const counts = all.map((run) => Object.values(run).map(({ step_count }) => step_count));
  expect([all.length, new Set(counts.map(String)).size, counts[0].at(-2)]).toEqual([8, 1, 1500]);
  expect(Object.entries(all[1]).at(-1)).toEqual([
    "absolute_metrics",
    { win_rate: [Number(runs[4].winRate)], return: [Number(runs[4].meanReturn)] },
  ]);
});

test("a stored folder gives the figures that it gave", () => {
  cpSync("tests/fixtures/study-format-2", pathOf("stored"), { recursive: true });
  expect(succeed("report stored")).toMatch(/true +5 +53\.2% +28\.7% to 88% +28% +89% +\+26\.5% .* 76% +within noise/);
  expect(read("stored/report.html")).toContain("win rate against the hardest fixed opponent");
});

test("a damaged row is refused by its column", () => {
  cpSync(pathOf("grid"), pathOf("damaged"), { recursive: true });
  write("damaged/runs.csv", read("grid/runs.csv").replace('"[', '"[[,'));
  expect(enfilade("report damaged")).toMatchObject({ status: 2, stderr: expect.stringContaining('"curve.winRate"') });
});

test.skipIf(process.platform === "win32")("a run that is killed carries on from its checkpoint", async () => {
  const line = `study fight.json --steps 20000 --seeds 1 ${BRIEF} --rewards count.js`;
  write(
    "count.js",
    "let calls = 0; export default { reward({ tick }) { if (!tick && ++calls % 20 === 0) console.log('twenty'); } };",
  );
  const { child, ended } = launch(line, "--out killed");
  const steps = () => Number(rowsOf("killed/networks/run-1.curve.csv").at(-1)?.steps ?? 0);
  while (steps() < 8000 && child.exitCode === null) await setTimeout(5);
  child.kill("SIGKILL");
  await ended;
  const [resumed, whole] = ["killed", "whole"].map(
    (out) => enfilade(line, `--out ${out}`).stderr.split("twenty").length,
  );
  expect(resumed).toBeLessThan(0.75 * whole);
  expect(rowsOf("killed/runs.csv")).toEqual(rowsOf("whole/runs.csv"));
  expect(existsSync(pathOf("killed/networks/run-1.checkpoint"))).toBe(false);
});

test("rewards of one's own have parameters, a digest with their imports, and a watchdog", () => {
  const line = `study fight.json --steps 300 --seeds 1 ${BRIEF} --rewards pay.js --vary rewards.params.wage=2,0 --timeout 1 --out pay`;
  write("rate.js", "export const rate = 3;");
  write(
    "pay.js",
    `import { rate } from "./rate.js";
    export default { params: { wage: 1 }, reward({ rewards, tick, memory, params }) {
      while (params.wage === 0 && tick > 0);
      rewards.fill(tick > 0 && !memory.isPaid ? params.wage * rate : 0);
      memory.isPaid = tick > 0;
    } };`,
  );
  expect(enfilade(line).status).toBe(1);
  expect(rowsOf("pay/runs.csv").map(({ meanReturn, error }) => meanReturn || error)).toEqual([
    "6",
    expect.stringMatching(/hung for 1 s.*check pay\.js/),
  ]);
  write("rate.js", "export const rate = 4;");
  expect(enfilade(line)).toMatchObject({ status: 2, stderr: expect.stringContaining("another experiment") });
});

test.each([
  ["--vary train.learningRat=1", 'did you mean "learningRate"'],
  ["--vary train.gamma=0.9,2", "with train.gamma=2: gamma: expected at most 1"],
  ["--vary env.observe.radoi=1", 'did you mean "radio"'],
  ["--vary types.scot.speed=1", '--vary types.scot.speed: unknown type "scot"'],
  ["--epochs 0", "--epochs: expected at least 1"],
])("%s is refused before anything is written", (flags, message) => {
  expect(enfilade("study fight.json --out refused", flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(pathOf("refused"))).toBe(false);
});
