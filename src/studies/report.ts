/** A study's report: the words that the terminal and the page both show, and the page. */
import { rollups } from "d3-array";
import { bandCharts } from "../experiments/report/bands.js";
import { htmlDocument, plainTable } from "../experiments/report/document.js";
import type { Gathered } from "../experiments/report/gather.js";
import { intervalBars } from "../experiments/report/interval-bars.js";
import { html, type Markup } from "../experiments/report/markup.js";
import { cellLabel, facts, MOST_BANDS, MOST_TABLE_ROWS } from "../experiments/report/page.js";
import { intervalText, numberText, runsText, runWarnings, scopeText } from "../experiments/report/wording.js";
import { pathsOf, valuesOf, valueText } from "../experiments/sweep/experiment.js";
import { grouped } from "../input/index.js";
import { sharedOf } from "./cells.js";
import type { CurveName } from "./figures.js";
import type { CellScore, Measure, StudySummary } from "./summary.js";

const FEW_SEEDS = 5;
const MOST_WARNINGS = 3;

const curveTitles: Record<CurveName, string> = {
  winRate: "win rate in training",
  meanReturn: "mean return in training",
  score: "win rate against the hardest fixed opponent",
};

/** A heading, then a row for each cell. */
export function scoreTable({ experiment: { axes } }: StudySummary, { name, isRate, cells }: Measure): string[][] {
  const ifCompared = (texts: string[]) => (cells.length > 1 ? texts : []);
  const comparisonCells = ({ comparison }: CellScore) => {
    if (!comparison) return ["", "", "", "baseline"];
    const { change, improvement, verdict } = comparison;
    return [
      numberText(change.mean, isRate, true),
      intervalText(change, isRate, true),
      numberText(improvement, true),
      verdict,
    ];
  };
  return [
    [
      "cell",
      ...pathsOf(axes),
      "seeds",
      `IQM ${name}`,
      "95% interval",
      "least",
      "most",
      ...ifCompared(["change", "95% interval", "P(better)", "verdict"]),
    ],
    ...cells.map((one, cell) => [
      ...[String(cell + 1), ...valuesOf(axes, cell).map(valueText), grouped(one.estimate.seeds)],
      ...[numberText(one.estimate.mean, isRate), intervalText(one.estimate, isRate)],
      ...[one.least, one.most].map((value) => numberText(value, isRate)),
      ...ifCompared(comparisonCells(one)),
    ]),
  ];
}

/** Whatever makes the figures less than they seem. */
export function studyWarnings(summary: StudySummary, gathered: Gathered): string[] {
  const warned = summary.trials.flat().filter(({ warnings }) => warnings !== "");
  // The same fault comes at another step in each run.
  const alike = rollups(
    warned,
    (runs) => runs,
    ({ warnings }) => warnings.replace(/[\d,.]+/g, ""),
  );
  const isFew = summary.trials.some(({ length }) => length > 0 && length < FEW_SEEDS);
  return [
    ...runWarnings(summary, gathered, "study"),
    ...alike
      .slice(0, MOST_WARNINGS)
      .map(([, runs]) => `${runsText(runs.map(({ run }) => run).sort((a, b) => a - b))}: ${runs[0]?.warnings}`),
    ...(isFew
      ? [
          `With fewer than ${FEW_SEEDS} seeds, a bootstrap interval is much too narrow. Run the study again with more --seeds.`,
        ]
      : []),
  ];
}

function section(summary: StudySummary, measure: Measure): Markup {
  const { axes } = summary.experiment;
  const [head = [], ...rows] = scoreTable(summary, measure);
  const bars = measure.cells.slice(0, MOST_BANDS).flatMap(({ estimate: { mean: value, low, high } }, cell) => {
    const ends = Number.isNaN(low) ? { low: value, high: value } : { low, high };
    const label = valuesOf(axes, cell).map(valueText).join(", ") || "all seeds";
    return Number.isNaN(value) ? [] : [{ label, value, ...ends }];
  });
  const chart =
    bars.length > 0 && intervalBars(`IQM of ${measure.name}`, bars, (value) => numberText(value, measure.isRate));
  return html`<details open><summary><h2>${measure.name}</h2></summary>
    <div class="charts">${chart}</div>${plainTable(head, rows.slice(0, MOST_TABLE_ROWS))}
  </details>\n`;
}

export function studyPage(summary: StudySummary, measures: Measure[], warnings: string[]): string {
  const { experiment, curves, baseline } = summary;
  const charts = curves.flatMap(({ name, isRate, cells }) => {
    const bands = cells
      .slice(0, MOST_BANDS)
      .map((points, cell) => ({ label: cellLabel(experiment.axes, cell), points }));
    return bandCharts(bands, { across: "steps", up: curveTitles[name], isRate });
  });
  const options = Object.entries(sharedOf(experiment).recipe ?? {}).map(([key, value]) => [key, JSON.stringify(value)]);
  const body = html`${facts(experiment, options)}
    <p class="note">Each figure is the interquartile mean (IQM) across training seeds, with a 95% bootstrap interval. A
      run's score is against its hardest opponent. ${
        summary.trials.length > 1 &&
        `A change is a cell less cell ${baseline + 1}, and P(better) the chance that one of its runs beats one of that cell's. A verdict also needs Mann and Whitney's test to agree.`
      }</p>
    <details open><summary><h2>Learning curves</h2></summary><div class="charts">${charts}</div>
      <p class="note">Every seed is read at the same steps. The figures of all cells are in curves.csv and summary.csv.</p>
    </details>
    ${measures.map((measure) => section(summary, measure))}`;
  return htmlDocument(`Study of ${experiment.source}`, scopeText(experiment), warnings, body);
}
