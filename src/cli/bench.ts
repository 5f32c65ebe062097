import { parse } from "node:path";
import { type Command, Option } from "commander";
import { MOST_THREADS } from "../engine/world.js";
import {
  type BenchOptions,
  type BenchReport,
  benchPage,
  benchWorkloads,
  compareBench,
  limits,
  parseBenchReport,
  runBench,
} from "../index.js";
import { readText } from "../input/files.js";
import { counted, printable, refuseIn } from "../input/index.js";
import { checkJsonc } from "../input/jsonc.js";
import { describe, describeChanges } from "./bench-text.js";
import { wholeNumber } from "./options.js";
import { clearProgress, showProgress } from "./progress.js";
import { table } from "./terminal.js";
import { checkTargets, writeWhole } from "./writing.js";

interface Flags extends Omit<BenchOptions, "onProgress" | "score"> {
  score?: boolean;
  json?: boolean;
  compare?: string;
  chart?: string[];
  out?: string;
  force?: boolean;
}

const listOf = (least: number, most: number) => (text: string) => text.split(",").map(wholeNumber(least, most));

async function readReport(file: string): Promise<BenchReport> {
  return checkJsonc({ file, text: await readText(file) }, parseBenchReport);
}

/** Each is called by its file's name, or by its path where two names are alike. */
async function chart(files: string[], { out = "bench.html", force = false }: Flags): Promise<void> {
  checkTargets([{ path: out, isStream: false }], files, force);
  const names = files.map((file) => parse(file).name);
  const labels = new Set(names).size === names.length ? names : files;
  const reports = await Promise.all(
    files.map(async (file, index) => ({ name: labels[index] as string, report: await readReport(file) })),
  );
  writeWhole(out, Buffer.from(benchPage(reports)), force);
  console.log(printable(`Wrote ${out}`));
}

async function bench({ json, compare, score, out, force = false, ...options }: Flags): Promise<void> {
  const old = compare === undefined ? undefined : await readReport(compare);
  if (out !== undefined) checkTargets([{ path: out, isStream: false }], compare ? [compare] : [], force);
  const running = runBench({ ...options, score: score ? "only" : undefined, onProgress: showProgress });
  const report = await running.finally(clearProgress);
  const saved = JSON.stringify(report, null, 2);
  console.log(json ? saved : describe(report));
  if (out !== undefined) writeWhole(out, Buffer.from(`${saved}\n`), force);
  if (report.results.some(({ check }) => check === "wrong")) {
    throw new Error("a run gave a wrong result, so its times mean nothing, and there is no score");
  }
  if (!old || compare === undefined) return;

  const changes = compareBench(old, report);
  (json ? console.error : console.log)(`\n${describeChanges(changes, old)}`);
  if (changes.every(({ verdict }) => verdict === "other work")) {
    refuseIn(compare, "it has no case that did the same work as this run, so nothing was compared");
  }
  const slower = changes.filter(({ verdict }) => verdict === "slower").length;
  if (slower > 0) throw new Error(`${counted(slower, "case")} got slower`);
}

const EXAMPLES = `
Examples:
  enfilade bench --out old.json
  enfilade bench --compare old.json --out new.json
  enfilade bench --chart old.json new.json`;

export function addBench(program: Command): void {
  const descriptions = Object.entries(benchWorkloads).map(([name, { description }]) => [name, description]);
  program
    .command("bench")
    .description("score this machine on named workloads, and check their hashes")
    .option("--score", "do only what the score needs")
    .addOption(
      new Option("--workloads <names>", "only these, with commas between").argParser((text) => text.split(",")),
    )
    .option("--tanks <counts>", "sizes, with commas between", listOf(100, limits.tanks))
    .option(
      "--threads <counts>",
      "thread counts, with commas between (default: from 1 to all cores)",
      listOf(1, MOST_THREADS),
    )
    .option("--rounds <count>", "how often to time each case (default: 3, and 5 for a score)", wholeNumber(1, 1000))
    .option("--no-script", "leave out the melee in JavaScript")
    .option("--no-limit", "leave out the search for the largest battle at 60 ticks a second")
    .option("--json", "print the report as JSON, and nothing else")
    .option("--compare <file>", "compare with a saved report, and exit with 1 on a regression")
    .option("--chart <files...>", "time nothing, but chart these saved reports side by side")
    .option("--out <file>", "save the report as JSON, or the charts as a page (default for charts: bench.html)")
    .option("--force", "replace that file if it exists")
    .addHelpText("after", `\nWorkloads:\n${table(descriptions, "left")}`)
    .addHelpText("after", EXAMPLES)
    .action((flags: Flags) => (flags.chart ? chart(flags.chart, flags) : bench(flags)));
}
