/** `enfilade report` for a study's folder. */
import { existsSync } from "node:fs";
import type { Report } from "../experiments/report/document.js";
import type { Gathered } from "../experiments/report/gather.js";
import { foldersUnder } from "../experiments/sweep/folder.js";
import { cellsOf, columnsOf } from "../experiments/sweep/rows.js";
import { printable, refuseIn, unknownName } from "../input/index.js";
import { marlEvalJson } from "../studies/marl-eval.js";
import { scoreTable, studyPage, studyWarnings } from "../studies/report.js";
import { curvesCsv, scoresCsv, summarizeStudy } from "../studies/summary.js";
import { table } from "./terminal.js";
import { networkFileOf } from "./train-files.js";

export function studyReport(gathered: Gathered, baseline: number, asked = ["winRate"]): Report {
  const summary = summarizeStudy(gathered, baseline);
  const names = summary.measures.map(({ name }) => name);
  const leading = [...new Set(asked)].map(
    (name) => summary.measures[names.indexOf(name)] ?? refuseIn("--measure", unknownName("measure", name, names)),
  );
  const warnings = studyWarnings(summary, gathered);
  return {
    files: {
      "report.html": studyPage(summary, [...new Set([...leading, ...summary.measures])], warnings),
      "summary.csv": scoresCsv(summary),
      "curves.csv": curvesCsv(summary),
      "marl-eval.json": marlEvalJson(summary),
    },
    warnings,
    tables: leading.map((measure) => scoreTable(summary, measure)),
  };
}

export function reportTraining({ experiment, lines }: Gathered, run: number, folders: string[]): void {
  const cells = cellsOf(lines[run - 1] ?? refuseIn("--run", `this study has no row for run ${run}`));
  const rows = columnsOf(experiment).flatMap((name, index) =>
    cells[index] && !name.startsWith("curve.") ? [[name, cells[index]]] : [],
  );
  const network = folders
    .flatMap(foldersUnder)
    .map((folder) => networkFileOf(folder, run))
    .find(existsSync);
  console.log(table(rows, "left"));
  if (network) console.log(`\nIts network is ${printable(network)}, with its learning curve beside it.`);
}
