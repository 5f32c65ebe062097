import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { byRun, cli, workbench } from "../support/sweeps.js";
import { fight } from "../support/trainings.js";

const script = fileURLToPath(new URL("../../slurm/sweep.sbatch", import.meta.url));
const { folder, pathOf, read, write, rowsOf, enfilade } = workbench();
const patiently = { timeout: 40_000, interval: 200 };

if (!process.env.SLURM_CONF?.includes("enfilade-slurm")) throw new Error("Run this through .ci/slurm.sh.");

const slurm = (program, ...args) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", env: { ...process.env, ENFILADE: cli } }).trim();
const submit = (array, ...args) => slurm("sbatch", "--parsable", `--array=${array}`, script, ...args);
const stateOf = (job, task) => slurm("squeue", "--noheader", "--states=all", "--format=%T", `--jobs=${job}_${task}`);

// While the gate exists, its eighth run never ends, so its task can be killed at a known place: after 7 rows of shard 2.
const gate = pathOf("gate");
write(
  "gated.js",
  `const { existsSync } = process.getBuiltinModule("node:fs");
  const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  export default {
    gated() {
      globalThis.runsHere = (globalThis.runsHere ?? 0) + 1;
      while (process.env.SLURM_ARRAY_TASK_ID === "2" && runsHere > 7 && existsSync(${JSON.stringify(gate)})) pause();
      return 1;
    },
  };`,
);
const experiment = "brawl.json --vary types.scout.speed=4,8 --seeds 15 --swap --metrics gated.js".split(" ");

test("a job array, with a task killed and submitted again, gives the rows of one machine", async () => {
  write("gate", "");
  const job = submit("0-2", "3", ...experiment, "--timeout", "300", "--out", "cluster");
  await expect.poll(() => rowsOf("cluster/shard-2-of-3/runs.csv").length, patiently).toBe(7);
  slurm("scancel", "--batch", "--signal=KILL", `${job}_2`);
  await expect
    .poll(() => [1, 2, 0].map((task) => stateOf(job, task)), patiently)
    .toEqual(["COMPLETED", expect.stringMatching(/FAILED|CANCELLED/), "COMPLETED"]);
  expect(enfilade("report cluster").stdout).toContain("Missing: 13 of 60 runs, from shard 2 of 3.");

  rmSync(gate);
  const again = submit("2", "3", ...experiment, "--out", "cluster");
  await expect.poll(() => stateOf(again, 2), patiently).toBe("COMPLETED");
  expect(read(`enfilade-${again}-2.log`)).toContain("(13 new,");
  expect(rowsOf("cluster/shard-2-of-3/runs.csv")).toHaveLength(20);

  expect(enfilade("report cluster").stdout).not.toContain("Missing");
  expect(enfilade("sweep", experiment, "--out alone").status).toBe(0);
  expect(rowsOf("cluster/merged.csv")).toEqual(byRun(rowsOf("alone/runs.csv")));
});

test("a study goes through the same script, and gives the networks of one machine", async () => {
  write("fight.json", fight);
  const study =
    "study fight.json --steps 900 --batch 300 --score-episodes 4 --vary env.observe.radio=0,1 --seeds 2".split(" ");
  const job = submit("1-2", "2", ...study, "--out", "studied");
  await expect.poll(() => [1, 2].map((task) => stateOf(job, task)), patiently).toEqual(["COMPLETED", "COMPLETED"]);
  expect(enfilade("report studied").stdout).toMatch(/= 4 runs.*IQM winRate/s);
  expect(enfilade(study, "--out studied-alone").status).toBe(0);
  expect(rowsOf("studied/merged.csv")).toEqual(byRun(rowsOf("studied-alone/runs.csv")));
});

test("a task with bad input fails, and its log says why", async () => {
  const job = submit("1", "1", "brawl.json", "--vary", "types.scout.sped=4", "--out", "bad");
  await expect.poll(() => stateOf(job, 1), patiently).toBe("FAILED");
  expect(read(`enfilade-${job}-1.log`)).toContain('did you mean "speed"');
});

test("the cluster listens on loopback alone", () => {
  const ports = [...readFileSync(process.env.SLURM_CONF, "utf8").matchAll(/Port=(\d+)/g)].map(([, port]) => +port);
  const sockets = readFileSync("/proc/net/tcp", "utf8").matchAll(/^ *\d+: (\w+):(\w+) \S+ 0A /gm);
  const ours = [...sockets].filter(([, , port]) => ports.includes(Number.parseInt(port, 16)));
  expect(ours.map(([, address]) => address)).toEqual(["0100007F", "0100007F"]);
});
