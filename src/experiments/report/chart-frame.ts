/** What curves and heat maps share. */
import { type Axis, cellAt, levelsOf } from "../sweep/experiment.js";
import { html, type Markup } from "./markup.js";
import type { Estimate } from "./statistics.js";
import type { Measure, Summary } from "./summary.js";
import { axisText, intervalText, levelText, numberText } from "./wording.js";

export const [WIDTH, HEIGHT] = [520, 300];
export const plot = { left: 78, right: WIDTH - 14, top: 12, bottom: HEIGHT - 46 } as const;
/** Roughly, at the size of the labels. */
export const LETTER_WIDTH = 6.6;

/** Okabe and Ito's, which readers who are colour-blind can tell apart. */
export const CURVE_COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

/** An axis of the experiment, and its place among them. */
export interface Dimension extends Axis {
  index: number;
}

/** A measure along one or two dimensions, with the others held at the baseline's values. */
export interface Slice {
  measure: Measure;
  estimateAt(level: number, otherLevel: number): Estimate;
  tipAt(level: number, otherLevel: number): string;
  held: string[];
}

export function sliceOf(summary: Summary, measure: Measure, across: Dimension, other?: Dimension): Slice {
  const { axes } = summary.experiment;
  const base = levelsOf(axes, summary.baseline);
  const cellOf = (level: number, otherLevel: number) =>
    cellAt(axes, (other ? base.with(other.index, otherLevel) : base).with(across.index, level));
  const estimateAt = (level: number, otherLevel: number) =>
    measure.cells[cellOf(level, otherLevel)]?.estimate as Estimate;
  return {
    measure,
    estimateAt,
    tipAt(level, otherLevel) {
      const estimate = estimateAt(level, otherLevel);
      const figures = `${numberText(estimate.mean, measure.isRate)} (${intervalText(estimate, measure.isRate)})`;
      return `Cell ${cellOf(level, otherLevel) + 1}: ${figures}`;
    },
    held: axes.flatMap((axis, index) =>
      axis.levels.length === 1 || index === across.index || index === other?.index
        ? []
        : [`${axisText(axis)} = ${levelText(axis, base[index] ?? 0)}`],
    ),
  };
}

/** Keeps the end, which is what tells paths and files apart. */
export function shortened(text: string, room: number): string {
  const letters = Math.max(4, Math.floor(room / LETTER_WIDTH));
  return text.length > letters ? `…${text.slice(1 - letters)}` : text;
}

/** Labels under the plot, leaving out any that would touch the one before. */
export function bottomAxis(axis: Axis, xOf: (level: number) => number): Markup {
  const room = Math.max(64, (plot.right - plot.left) / axis.levels.length - 6);
  const labels = axis.levels.map((_, level) => ({ x: xOf(level), text: shortened(levelText(axis, level), room) }));
  let takenUpTo = 0;
  const fitting = labels
    .sort((a, b) => a.x - b.x)
    .filter(({ x, text }) => {
      const half = (text.length * LETTER_WIDTH) / 2;
      if (x - half < takenUpTo) return false;
      takenUpTo = x + half + 4;
      return true;
    });
  return html`${fitting.map(({ x, text }) => html`<text x="${x}" y="${plot.bottom + 17}">${text}</text>`)}
    ${bottomTitle(axisText(axis))}`;
}

export function bottomTitle(text: string): Markup {
  const title = shortened(text, plot.right - plot.left);
  return html`<text class="title" x="${(plot.left + plot.right) / 2}" y="${HEIGHT - 8}">${title}</text>`;
}

/** The key to a curve. */
export function swatch(label: string, curve: number): Markup {
  return html`<span><i style="background:${CURVE_COLORS[curve] as string}"></i>${label}</span>`;
}

export function figure(label: string, held: string[], drawing: Markup, key: Markup | false): Markup {
  return html`<figure>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${label}">${drawing}</svg>
    <figcaption>${key}${held.length > 0 && html`<span>With ${held.join("; ")}</span>`}</figcaption>
  </figure>`;
}
