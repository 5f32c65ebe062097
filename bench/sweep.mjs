// Times one sweep on one core and on two, and fails if two are not 1.7 times as fast: node bench/sweep.mjs [seeds]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { median, time } from "./timing.mjs";

const [LEAST_RATIO, ROUNDS] = [1.7, 3];
const [seeds = "750"] = process.argv.slice(2);
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const experiment = ["clash", "--tanks", "40", "--vary", "teams.red.groups.0.count=19,21", "--seeds", seeds];

/** The whole command is timed, start-up included. */
function sweep(jobs) {
  const out = mkdtempSync(join(tmpdir(), "enfilade-"));
  try {
    const ms = time(() => execFileSync(process.execPath, [cli, "sweep", ...experiment, "--jobs", jobs, "--out", out]));
    return { seconds: ms / 1000, rows: readFileSync(join(out, "runs.csv"), "utf8").split("\n").sort().join("\n") };
  } finally {
    rmSync(out, { recursive: true });
  }
}

if (availableParallelism() < 2) throw new Error("This needs two cores.");
// In turns, so that a change in the machine's load falls on both.
const rounds = Array.from({ length: ROUNDS }, () => [sweep("1"), sweep("2")]);
if (new Set(rounds.flat().map(({ rows }) => rows)).size > 1) throw new Error("The sweeps gave different rows.");

const [one, two] = [0, 1].map((side) => median(rounds.map((round) => round[side].seconds)));
const ratio = one / two;
console.log(`${2 * seeds} battles of about 20 against 20: ${one.toFixed(2)} s on one core, ${two.toFixed(2)} s on two`);
console.log(`Two cores are ${ratio.toFixed(2)} times as fast; the target is at least ${LEAST_RATIO}`);
if (ratio < LEAST_RATIO) process.exitCode = 1;
