import { join } from "node:path";
import type { Command } from "commander";
import { swarmMeasures } from "../engine/swarms.js";
import type { Report } from "../experiments/report/document.js";
import { type Gathered, gather } from "../experiments/report/gather.js";
import { overTimeCsv } from "../experiments/report/over-time.js";
import { reportPage } from "../experiments/report/page.js";
import { type Measure, type Summary, summarize, summaryCsv } from "../experiments/report/summary.js";
import { comparisonsText, measureTable, scopeText, warningsOf } from "../experiments/report/wording.js";
import { cellCount, pathsOf, sweepLimits } from "../experiments/sweep/experiment.js";
import { builtInColumnsOf, winsOf } from "../experiments/sweep/measures.js";
import { columnsOf, csvLine } from "../experiments/sweep/rows.js";
import { GAMES, readTournament, type Tournament } from "../experiments/tournament/manifest.js";
import { gatherResults } from "../experiments/tournament/results.js";
import { counted, printable, refuseIn, unknownName } from "../input/index.js";
import { wholeNumber } from "./options.js";
import { reportRun } from "./report-run.js";
import { deferStopSignals } from "./signals.js";
import { reportTraining, studyReport } from "./study-report.js";
import { table } from "./terminal.js";
import { reportTournament } from "./tournament-report.js";
import { makeFolder, writeWhole } from "./writing.js";

interface ReportOptions {
  out?: string;
  measure?: string[];
  baseline: number;
  run?: number;
}

const MOST_PRINTED_CELLS = 60;

/** Those asked for; or the wins of the team that the sweep is about, which is the first that it names. */
function leadingMeasures({ experiment, measures }: Summary, asked: string[] | undefined): Measure[] {
  const { teams, axes, policies } = experiment;
  const named = [...pathsOf(axes).map((path) => path.split(".")[1]), ...Object.keys(policies)];
  const subject = named.find((name) => teams.includes(name ?? "")) ?? (teams[0] as string);
  const names = measures.map(({ name }) => name);
  return [...new Set(asked ?? [winsOf(subject)])].map(
    (name) => measures[names.indexOf(name)] ?? refuseIn("--measure", unknownName("measure", name, names)),
  );
}

/** The page would be too long with every figure of every team. A lone team is there to be watched as a swarm. */
function otherMeasures({ experiment, measures }: Summary, leading: Measure[]): Measure[] {
  const { teams } = experiment;
  const isMajor = (name: string) =>
    /\.(alive|clusters)$/.test(name) || (teams.length === 1 && swarmMeasures.some((one) => name.endsWith(`.${one}`)));
  const minor = builtInColumnsOf(experiment, teams).filter((name) => !isMajor(name));
  return measures.filter((measure) => !leading.includes(measure) && !minor.includes(measure.name));
}

function sweepReport(gathered: Gathered, baseline: number, asked: string[] | undefined): Report {
  const whole = summarize(gathered, baseline);
  const leading = leadingMeasures(whole, asked);
  const summary = { ...whole, measures: whole.measures.filter((one) => leading.includes(one) || !one.isOfSurvivors) };
  const warnings = warningsOf(summary, gathered);
  return {
    files: {
      "report.html": reportPage(summary, [...leading, ...otherMeasures(summary, leading)], leading.length, warnings),
      "summary.csv": summaryCsv(summary),
      ...(summary.courses.length > 0 && { "over-time.csv": overTimeCsv(gathered.experiment, summary.courses) }),
    },
    warnings,
    tables: leading.map((measure) => measureTable(summary, measure)),
    footnote: comparisonsText(summary),
  };
}

function tableText(rows: string[][]): string {
  const hidden = rows.length - MOST_PRINTED_CELLS - 1;
  return (
    table(rows.slice(0, MOST_PRINTED_CELLS + 1), "right") +
    (hidden > 0 ? `\n  and ${counted(hidden, "more cell")}` : "")
  );
}

function writeReport(gathered: Gathered, save: (name: string, text: string) => string, options: ReportOptions): void {
  const { experiment, lines } = gathered;
  const cells = cellCount(experiment.axes);
  const [kind, reportOf] = experiment.training ? ["study", studyReport] : ["sweep", sweepReport];
  if (options.baseline > cells) refuseIn("--baseline", `this ${kind} has only ${counted(cells, "cell")}`);
  const { files, warnings, tables, footnote } = reportOf(gathered, options.baseline - 1, options.measure);
  const all = { ...files, "merged.csv": csvLine(columnsOf(experiment)) + lines.join("") };
  // So that they are never from two reports.
  deferStopSignals();
  const written = Object.entries(all).map(([name, text]) => save(name, text));
  const heading = [`${experiment.source}: ${scopeText(experiment)}`, ...warnings].map(printable).join("\n");
  const ending = [footnote ?? [], printable(`Wrote ${written.join(", ")}`)].flat();
  console.log([heading, ...tables.map(tableText), ending.join("\n")].join("\n\n"));
}

async function rank(folders: string[], tournament: Tournament, out: string, options: ReportOptions): Promise<void> {
  if (options.run !== undefined || options.measure || options.baseline !== 1) {
    refuseIn(folders[0] as string, `--run, --measure and --baseline are for one pairing's folder, under ${GAMES}`);
  }
  for (const folder of folders) if (!readTournament(folder)) refuseIn(folder, "this is not a tournament's folder");
  console.log(reportTournament(await gatherResults(folders, tournament), out).text);
}

async function report(folders: string[], options: ReportOptions): Promise<void> {
  const { out = folders[0] as string, run } = options;
  const tournament = readTournament(folders[0] as string);
  if (tournament) return rank(folders, tournament, out, options);
  const gathered = await gather(folders);
  const save = (name: string, text: string) => {
    makeFolder(out);
    writeWhole(join(out, name), Buffer.from(text), true);
    return join(out, name);
  };
  if (run === undefined) writeReport(gathered, save, options);
  else if (gathered.experiment.training) reportTraining(gathered, run, folders);
  else reportRun(gathered, run, save);
}

export function addReport(program: Command): void {
  program
    .command("report")
    .description("merge a sweep's shards, compare its cells, and write a page of charts")
    .argument("<folders...>", "a sweep's, study's or tournament's folder, or several of the same experiment")
    .option("--out <folder>", "where report.html, summary.csv and merged.csv go (default: the first folder)")
    .option("--measure <names>", "what to show first, with commas between (default: a team's wins)", (text) =>
      text.split(","),
    )
    .option("--baseline <cell>", "the cell that the others are compared with", wholeNumber(1, sweepLimits.cells), 1)
    .option(
      "--run <number>",
      "only write this run's scenario, and say how to fight and watch it",
      wholeNumber(1, sweepLimits.runs),
    )
    .addHelpText(
      "after",
      "\nExamples, after the first example of `enfilade sweep --help`:\n  enfilade report odds\n  enfilade report odds --measure red.alive,tick --baseline 2\n" +
        "  enfilade report odds --run 17",
    )
    .action(report);
}
