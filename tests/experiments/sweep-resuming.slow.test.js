import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { brawl, byRun, cli, workbench } from "../support/sweeps.js";

const { folder, pathOf, read, write, rowsOf, enfilade, launch } = workbench();
const patiently = { timeout: 60_000, interval: 20 };

// With the file "gate", a worker stalls in its sixth run, so that a sweep can be caught half way on any machine.
write(
  "gated.js",
  `export default {
    gated() {
      globalThis.runsHere = (globalThis.runsHere ?? 0) + 1;
      if (runsHere > 5 && process.getBuiltinModule("node:fs").existsSync("gate"))
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      return 1;
    },
  };`,
);
const sweep = "sweep brawl.json --vary types.scout.speed=4,8 --seeds 15 --metrics gated.js --jobs 2";

let whole;
beforeAll(() => {
  enfilade(sweep, "--out whole");
  whole = byRun(rowsOf("whole/runs.csv"));
  expect(whole).toHaveLength(30);
});

function expectToResume(out, fresh) {
  const { status, stdout } = enfilade(sweep, `--out ${out}`);
  expect([status, stdout]).toEqual([0, expect.stringContaining(`(${fresh} new`)]);
  expect(byRun(rowsOf(`${out}/runs.csv`))).toEqual(whole);
  expect(existsSync(pathOf(`${out}/runs.lock`))).toBe(false);
}

test.each(["SIGINT", "SIGKILL"])("a second writer is refused, and after %s the rest is done", async (signal) => {
  write("gate", "");
  const { child, ended } = launch(sweep, `--out ${signal}`);
  await expect.poll(() => rowsOf(`${signal}/runs.csv`).length, patiently).toBe(10);
  const { status, stderr } = enfilade(sweep, `--out ${signal}`);
  expect([status, stderr]).toEqual([2, expect.stringContaining("another sweep is writing here")]);
  child.kill(signal);
  expect(await ended).toEqual([null, signal]);
  rmSync(pathOf("gate"));
  expectToResume(signal, 20);
});

test("a write that the disk cuts short loses no row and doubles none", () => {
  mkdirSync(pathOf("tight"));
  cpSync(pathOf("whole/sweep.json"), pathOf("tight/sweep.json"));
  const limited = [
    "-c",
    'ulimit -f 2 && exec "$@"',
    "sh",
    process.execPath,
    cli,
    ...sweep.split(" "),
    "--out",
    "tight",
  ];
  const { status, stderr } = spawnSync("sh", limited, { cwd: folder, encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^enfilade: can't write tight.runs\.csv: .*\n$/)]);
  const wholeRows = read("tight/runs.csv").split("\n").length - 2;
  expect(wholeRows).toBeGreaterThan(0);
  expectToResume("tight", 30 - wholeRows);
});

test("a last row that lacks only its line's end is fought again, and a damaged one is refused", () => {
  cpSync(pathOf("whole"), pathOf("torn"), { recursive: true });
  write("torn/runs.csv", read("whole/runs.csv").slice(0, -1));
  expectToResume("torn", 1);
  write("torn/runs.csv", read("whole/runs.csv").split("\n").with(3, "3,2,4").join("\n"));
  const { status, stderr } = enfilade(sweep, "--out torn");
  expect([status, stderr]).toEqual([2, expect.stringContaining("runs.csv:4: this row is damaged")]);
});

test("more seeds add to a folder, even from a copy of the scenario", () => {
  enfilade(sweep.replace("brawl.json", write("copy.json", brawl())), "--seeds 4 --out grown");
  expectToResume("grown", 22);
});

test("a folder that holds another experiment is refused, and left as it is", () => {
  const before = [read("whole/runs.csv"), read("whole/sweep.json")];
  const others = {
    "--vary": sweep.replace("4,8", "4,9"),
    "first seed": `${sweep} --seed 2 --shard 1/2`,
    "scenario or map": sweep.replace("brawl.json", write("other.json", { ...brawl(), tickRate: 30 })),
    "metrics module": sweep.replace("gated.js", write("edited.js", "export default { gated: () => 2 };")),
  };
  for (const [part, command] of Object.entries(others)) {
    const { status, stderr } = enfilade(command, "--out whole");
    expect([status, stderr]).toEqual([2, expect.stringContaining(`another experiment, with a different ${part};`)]);
  }
  expect([read("whole/runs.csv"), read("whole/sweep.json")]).toEqual(before);
});
