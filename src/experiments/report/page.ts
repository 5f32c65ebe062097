/** A sweep's report as a page. */
import { cross, least } from "d3-array";
import { cellCount, type Experiment } from "../sweep/experiment.js";
import { CURVE_COLORS, type Dimension, sliceOf } from "./chart-frame.js";
import { curveChart } from "./curves.js";
import { htmlDocument } from "./document.js";
import { heatMap } from "./heat-map.js";
import { html, type Markup } from "./markup.js";
import type { Measure, Summary } from "./summary.js";
import { axisText, comparisonsText, levelText, measureTable, scopeText } from "./wording.js";

const MOST_HEAT_MAPS = 6;
const MOST_TABLE_ROWS = 500;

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

function facts({ axes, policies, firstSeed, seeds, tanks, ticks, metrics, rules }: Experiment): Markup {
  const entries = [
    ...axes.map((axis) => [axisText(axis), axis.levels.map((_, level) => levelText(axis, level)).join(" · ")]),
    ...Object.entries(policies).map(([holder, file]) => [`policies.${holder}`, file]),
    ...Object.entries({ tanks, ticks, metrics }).filter(([, value]) => value !== null),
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
  ${shown.map((measure, index) => section(summary, measure, index < opened))}`;
  return htmlDocument(`Sweep of ${experiment.source}`, scopeText(experiment), warnings, body);
}
