// The examples of --help, run as written but for the size of sweeps and benchmarks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, runLine } from "../support/commands.js";

const helpOf = (command) => runLine(".", `enfilade ${command} --help`).stdout;
const examplesOf = (command) => helpOf(command).match(/^ {2}enfilade .*/gm) ?? [];
const commands = [...helpOf("").matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);

test("--help lists the commands", () => {
  expect(commands.toSorted()).toEqual([
    "bench",
    "check",
    "diff",
    "replay",
    "report",
    "run",
    "study",
    "sweep",
    "tasks",
    "tournament",
    "train",
    "view",
  ]);
});

const quicker = {
  sweep: ["--seeds", "5", "--ticks", "300"],
  tournament: ["--seeds", "1", "--ticks", "300"],
  train: ["--steps", "1000", "--score-episodes", "0"],
  study: ["--steps", "300", "--score-episodes", "0", "--seeds", "1"],
  bench: "--workloads clash --tanks 100 --threads 1 --rounds 1 --no-limit".split(" "),
};

/** A benchmark's report with times that no later run can fall behind. */
function slowed(text) {
  return JSON.stringify(JSON.parse(text, (key, value) => (key === "roundMs" ? [1e9] : value)));
}

test.each(["", ...commands])("the examples of `enfilade %s --help` work", async (command) => {
  const { folder, write } = project();
  const examples = examplesOf(command);
  expect(examples.some((line) => line.includes(`enfilade ${command}`))).toBe(true);
  const before = command === "report" ? examplesOf("sweep").slice(0, 1) : [];
  for (const line of [...before, ...examples]) {
    const name = line.trim().split(" ")[1];
    await runLine(folder, line, quicker[name], name === "diff" ? 1 : 0);
    if (line.endsWith("--out old.json")) write("old.json", slowed(readFileSync(join(folder, "old.json"), "utf8")));
  }
});
