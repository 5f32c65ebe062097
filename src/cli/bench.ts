import { type Command, Option } from "commander";
import { MOST_THREADS } from "../engine/world.js";
import {
  type BenchChange,
  type BenchOptions,
  type BenchReport,
  type BenchResult,
  benchWorkloads,
  compareBench,
  limits,
  parseBenchReport,
  runBench,
} from "../index.js";
import { counted, refuseIn } from "../scenario/index.js";
import { readText } from "../scenario/input/files.js";
import { checkJsonc } from "../scenario/input/jsonc.js";
import { wholeNumber } from "./options.js";
import { clearProgress, showProgress } from "./progress.js";
import { table } from "./terminal.js";

type Flags = Omit<BenchOptions, "onProgress"> & { json?: boolean; compare?: string };

const listOf = (least: number, most: number) => (text: string) => text.split(",").map(wholeNumber(least, most));
const caseOf = ({ workload, implementation, tanks, threads }: BenchResult) => [
  implementation === "script" ? `${workload} (JavaScript)` : workload,
  tanks,
  threads,
];
const ms = (value: number) => value.toFixed(2);

async function readReport(file: string): Promise<BenchReport> {
  return checkJsonc({ file, text: await readText(file) }, parseBenchReport);
}

function describe({ machine, results, limit }: BenchReport): string {
  const times = results.map((result) => {
    const { tickMs, nanosPerTank, bytes, hash, check } = result;
    const proof = [hash, check === "wrong" ? "WRONG" : check].join(" ").trim();
    return [
      ...caseOf(result),
      ...[tickMs.median, tickMs.p95, tickMs.worst].map(ms),
      nanosPerTank.toFixed(0),
      (bytes / 2 ** 20).toFixed(1),
      proof,
    ];
  });
  const phases = Object.keys(results[0]?.phaseMs ?? {});
  const work = results.map((result) => [
    ...caseOf(result),
    ...phases.map((phase) => result.phaseMs[phase]?.toFixed(2) ?? ""),
    ...Object.values(result.counters).map(Math.round),
  ]);
  const head = ["workload", "tanks", "threads"];
  return [
    `${machine.engine} on ${machine.processor}, ${counted(machine.cores, "core")}`,
    `Milliseconds a tick\n${table([[...head, "median", "p95", "worst", "ns a tank", "MB", "hash"], ...times], "right")}`,
    `Milliseconds and work a tick\n${table([[...head, ...phases, "rays", "candidates", "missiles"], ...work], "right")}`,
    ...(limit
      ? [
          `The largest melee that holds 60 ticks a second: ${counted(limit.tanks, "tank")} on ${counted(limit.threads, "thread")}.`,
        ]
      : []),
  ].join("\n\n");
}

function describeChanges(changes: BenchChange[], old: BenchReport): string {
  const rows = changes.map(({ before, after, ratio, verdict }) => [
    ...caseOf(after),
    ms(before.tickMs.mean),
    ms(after.tickMs.mean),
    ratio.toFixed(2),
    verdict,
  ]);
  const head = ["workload", "tanks", "threads", "old ms", "new ms", "ratio", "verdict"];
  return `Against the run on ${table([[old.machine.engine, old.machine.processor]], "left").trim()}\n${table([head, ...rows], "right")}`;
}

export function addBench(program: Command): void {
  const descriptions = Object.entries(benchWorkloads).map(([name, { description }]) => [name, description]);
  program
    .command("bench")
    .description("time named workloads, and check their hashes")
    .addOption(
      new Option("--workloads <names>", "only these, with commas between").argParser((text) => text.split(",")),
    )
    .option("--tanks <counts>", "sizes, with commas between", listOf(100, limits.tanks))
    .option(
      "--threads <counts>",
      "thread counts, with commas between (default: 1 and all cores)",
      listOf(1, MOST_THREADS),
    )
    .option("--rounds <count>", "how often to time each case (default: 3)", wholeNumber(1, 1000))
    .option("--no-script", "leave out the melee in JavaScript")
    .option("--no-limit", "leave out the search for the largest battle at 60 ticks a second")
    .option("--json", "print the report as JSON, and nothing else")
    .option("--compare <file>", "compare with an earlier --json report, and exit with 1 on a regression")
    .addHelpText("after", `\nWorkloads:\n${table(descriptions, "left")}`)
    .addHelpText("after", "\nExamples:\n  enfilade bench --json > old.json\n  enfilade bench --compare old.json")
    .action(async ({ json, compare, ...options }: Flags) => {
      const old = compare === undefined ? undefined : await readReport(compare);
      const report = await runBench({ ...options, onProgress: showProgress }).finally(clearProgress);
      console.log(json ? JSON.stringify(report, null, 2) : describe(report));
      if (report.results.some(({ check }) => check === "wrong"))
        throw new Error("a run gave a wrong result, so its times mean nothing");
      if (!old || compare === undefined) return;

      const changes = compareBench(old, report);
      (json ? console.error : console.log)(`\n${describeChanges(changes, old)}`);
      if (changes.every(({ verdict }) => verdict === "other work")) {
        refuseIn(compare, "it has no case that did the same work as this run, so nothing was compared");
      }
      const slower = changes.filter(({ verdict }) => verdict === "slower").length;
      if (slower > 0) throw new Error(`${counted(slower, "case")} got slower`);
    });
}
