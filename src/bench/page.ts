/** Several reports side by side, as one HTML file. */
import { groups } from "d3-array";
import { CURVE_COLORS } from "../experiments/report/chart-frame.js";
import { htmlDocument, plainTable } from "../experiments/report/document.js";
import { type Bar, intervalBars } from "../experiments/report/interval-bars.js";
import { html, type Markup } from "../experiments/report/markup.js";
import { counted } from "../input/index.js";
import type { BenchReport } from "./report.js";
import { ceilingOf, scalingChart } from "./scaling-chart.js";
import { intervalOf, speedsOf } from "./score.js";
import { engineName, figureText, SCORE_UNIT, scoreText } from "./wording.js";

export interface NamedReport {
  name: string;
  report: BenchReport;
}

type Entry = NamedReport & { color: string };

const labelOf = (name: string, threads: number) => `${name} ×${threads}`;

function machines(entries: Entry[]): Markup {
  const head = ["report", "engine", "processor", "cores", "rules", "score version", "one thread", "all threads"];
  const rows = entries.map(({ name, color, report: { machine, rulesVersion, score } }) => [
    html`<i style="background:${color}"></i>${name}`,
    ...[engineName(machine), machine.processor, String(machine.cores || "–"), String(rulesVersion)],
    score ? String(score.version) : "none",
    score ? scoreText(score.oneThread) : "–",
    score && score.threads > 1 ? scoreText(score.allThreads) : "–",
  ]);
  return plainTable(head, rows);
}

/** Scores of two versions are of other work, and so never share a chart. */
function scores(entries: Entry[]): Markup[] {
  const scored = entries.flatMap(({ name, color, report: { score } }) => (score ? [{ name, color, ...score }] : []));
  return groups(scored, ({ version }) => version).map(([version, alike]) => {
    const bars = [
      ...alike.map(({ name, color, oneThread }) => ({ label: labelOf(name, 1), color, ...oneThread })),
      ...alike
        .filter(({ threads }) => threads > 1)
        .map(({ name, color, threads, allThreads }) => ({ label: labelOf(name, threads), color, ...allThreads })),
    ];
    return html`<h2>Score, version ${version}</h2>
      <div class="charts">${intervalBars("score", bars, figureText, ceilingOf(bars))}${alike.some(({ threads }) => threads > 1) && scalingChart(alike)}</div>`;
  });
}

function workloadCharts(entries: Entry[]): Markup[] {
  const cases = entries.flatMap(({ name, color, report: { results } }) => {
    const most = Math.max(...results.map(({ threads }) => threads));
    const shown = results.filter((result) => result.check !== "wrong" && [1, most].includes(result.threads));
    return shown.filter((result) => speedsOf(result).every(Number.isFinite)).map((result) => ({ name, color, result }));
  });
  const titleOf = ({ result }: (typeof cases)[number]) =>
    `${result.workload}${result.implementation === "script" ? " in JavaScript" : ""}, ${counted(result.tanks, "tank")}`;
  return groups(cases, titleOf).map(([title, alike]) => {
    const bars = alike
      .toSorted((a, b) => Number(a.result.threads > 1) - Number(b.result.threads > 1))
      .map(
        ({ name, color, result }): Bar => ({
          label: labelOf(name, result.threads),
          color,
          ...intervalOf(speedsOf(result)),
        }),
      );
    return intervalBars(title, bars, figureText, ceilingOf(bars));
  });
}

function warningsOf(entries: Entry[]): string[] {
  const rules = [...new Set(entries.map(({ report }) => report.rulesVersion))].sort((a, b) => a - b);
  const wrong = entries.filter(({ report }) => report.results.some(({ check }) => check === "wrong"));
  return [
    ...(rules.length > 1
      ? [`The reports are of rules versions ${rules.join(" and ")}, whose battles differ a little.`]
      : []),
    ...wrong.map(({ name }) => `${name} has wrong hashes. Those cases are left out.`),
  ];
}

export function benchPage(reports: NamedReport[]): string {
  const entries = reports.map((one, index) => ({ ...one, color: CURVE_COLORS[index % CURVE_COLORS.length] as string }));
  const body = html`${machines(entries)}${scores(entries)}
    <h2>Workloads</h2><div class="charts">${workloadCharts(entries)}</div>`;
  const scope = `All figures are ${SCORE_UNIT}, with 95% intervals: higher is faster. ×4 means four threads.`;
  return htmlDocument("Enfilade benchmarks", scope, warningsOf(entries), body);
}
