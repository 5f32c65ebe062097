/** A sweep's report as a page. */
import { cross, least } from "d3-array";
import { type Axis, cellCount, type Experiment, levelsOf } from "../sweep/experiment.js";
import { columnOverTime } from "../sweep/measures.js";
import { type Band, bandCharts } from "./bands.js";
import { CURVE_COLORS, type Dimension, sliceOf } from "./chart-frame.js";
import { curveChart } from "./curves.js";
import { htmlDocument } from "./document.js";
import { heatMap } from "./heat-map.js";
import { html, type Markup } from "./markup.js";
import type { Course } from "./over-time.js";
import type { Measure, Summary } from "./summary.js";
import { axisText, comparisonsText, levelText, measureTable, scopeText } from "./wording.js";

const MOST_HEAT_MAPS = 6;
export const MOST_TABLE_ROWS = 500;
export const MOST_BANDS = 60;

function chartsOf(summary: Summary, measure: Measure): Markup[] {
  const dimensions = summary.experiment.axes
    .map((axis, index): Dimension => ({ ...axis, index }))
    .filter(({ levels }) => levels.length > 1);
  const curves = dimensions.map((across) => {
    const others = dimensions.filter((other) => other !== across && other.levels.length <= CURVE_COLORS.length);
    const series = least(others, ({ levels }) => levels.length);
    return curveChart(sliceOf(summary, measure, across, series), across, series);
  });
  const heatMaps = cross(dimensions, dimensions)
    .filter(([across, up]) => across.index < up.index)
    .slice(0, MOST_HEAT_MAPS)
    .map(([across, up]) => heatMap(sliceOf(summary, measure, across, up), across, up));
  return [...curves, ...heatMaps];
}

function section(summary: Summary, measure: Measure, isOpen: boolean): Markup {
  const [head = [], ...rows] = measureTable(summary, measure);
  const rowOf = (cells: string[]) =>
    html`<tr data-verdict="${cells.at(-1) ?? ""}">${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
  return html`<details${isOpen && html` open`}><summary><h2>${measure.name}</h2></summary>
    <div class="charts">${chartsOf(summary, measure)}</div>
    <div class="table"><table>
      <thead><tr>${head.map((name) => html`<th>${name}</th>`)}</tr></thead>
      <tbody>${rows.slice(0, MOST_TABLE_ROWS).map(rowOf)}</tbody>
    </table></div>
    ${rows.length > MOST_TABLE_ROWS && html`<p class="note">The other cells are in summary.csv.</p>`}
  </details>\n`;
}

export const cellLabel = (axes: Axis[], cell: number) =>
  levelsOf(axes, cell)
    .map((level, index) => ({ level, axis: axes[index] as Axis }))
    .filter(({ axis }) => axis.levels.length > 1)
    .map(({ axis, level }) => `${axisText(axis)} = ${levelText(axis, level)}`)
    .join("; ");

function sectionOverTime({ axes }: Experiment, { name, isRate, ticks, cells }: Course): Markup {
  const bands = cells.slice(0, MOST_BANDS).map(
    (estimates, cell): Band => ({
      label: cellLabel(axes, cell),
      points: estimates.map((estimate, sample) => ({ ...estimate, x: ticks[sample] as number })),
    }),
  );
  return html`<details open><summary><h2>${columnOverTime(name)}</h2></summary>
    <div class="charts">${bandCharts(bands, { across: "tick", up: name, isRate })}</div>
    <p class="note">A battle that has ended keeps its last value.
      ${cells.length > MOST_BANDS ? "The other cells" : "The figures"} are in over-time.csv.</p>
  </details>\n`;
}

/** `more` has further terms, each with its text. */
export function facts(experiment: Experiment, more: string[][] = []): Markup {
  const { axes, policies, firstSeed, seeds, tanks, ticks, metrics, rules } = experiment;
  const entries = [
    ...axes.map((axis) => [axisText(axis), axis.levels.map((_, level) => levelText(axis, level)).join(" · ")]),
    ...Object.entries(policies).map(([holder, file]) => [`policies.${holder}`, file]),
    ...Object.entries({ tanks, ticks, metrics }).filter(([, value]) => value !== null),
    ...more,
    ["seeds", `${firstSeed} to ${firstSeed + seeds - 1}`],
    ["rules version", rules],
  ];
  return html`<dl>${entries.map(([term, text]) => html`<dt>${String(term)}</dt><dd>${String(text)}</dd>`)}</dl>`;
}

function method(summary: Summary): Markup {
  const pairing = html`A change is a cell less cell ${summary.baseline + 1}, seed by seed; for a rate it is in percentage
    points. It is within noise when its interval includes 0. ${comparisonsText(summary) ?? ""}`;
  return html`<p class="note">Bars and intervals are 95%. ${cellCount(summary.experiment.axes) > 1 && pairing}</p>`;
}

/** The first `opened` of the measures are unfolded. */
export function reportPage(summary: Summary, shown: Measure[], opened: number, warnings: string[]): string {
  const { experiment } = summary;
  const body = html`${facts(experiment)}
  ${method(summary)}
  ${shown.slice(0, opened).map((measure) => section(summary, measure, true))}
  ${summary.courses.map((course) => sectionOverTime(experiment, course))}
  ${shown.slice(opened).map((measure) => section(summary, measure, false))}`;
  return htmlDocument(`Sweep of ${experiment.source}`, scopeText(experiment), warnings, body);
}
