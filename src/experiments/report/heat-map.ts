/** A measure over two axes. */
import { cross, extent, range } from "d3-array";
import { scaleBand, scaleLinear } from "d3-scale";
import { bottomAxis, type Dimension, figure, LETTER_WIDTH, plot, type Slice, shortened } from "./chart-frame.js";
import { html, type Markup } from "./markup.js";
import { axisText, levelText, numberText } from "./wording.js";

/** A rate turns from orange to blue at an even chance. All are light enough to write on. */
export const RATE_COLORS = ["#e8904a", "#f4f1ea", "#5b9fd6"];
const AMOUNT_COLORS = ["#f4f1ea", "#a8cbe4", "#5b9fd6"];
const LINE_HEIGHT = 15;

export function heatMap(slice: Slice, across: Dimension, up: Dimension): Markup {
  const { name, isRate } = slice.measure;
  const [columns, rows] = [range(across.levels.length), range(up.levels.length)];
  const x = scaleBand(columns, [plot.left, plot.right]).paddingInner(0.03);
  const y = scaleBand(rows, [plot.bottom, plot.top]).paddingInner(0.04);
  const middleX = (column: number) => (x(column) as number) + x.bandwidth() / 2;
  const baseY = (row: number) => (y(row) as number) + y.bandwidth() / 2 + 4;
  const tiles = cross(columns, rows, (column, row) => ({ column, row, mean: slice.estimateAt(column, row).mean }));
  const [least = 0, most = 0] = isRate ? [0, 1] : extent(tiles, ({ mean }) => mean);
  const colors = isRate ? RATE_COLORS : AMOUNT_COLORS;
  const colorOf = scaleLinear([least, (least + most) / 2, most], colors).unknown("#bbb");

  const drawnTiles = tiles.map(({ column, row, mean }) => {
    const text = numberText(mean, isRate);
    const fits = y.bandwidth() >= LINE_HEIGHT && x.bandwidth() >= text.length * LETTER_WIDTH;
    return html`<rect x="${x(column) as number}" y="${y(row) as number}" width="${x.bandwidth()}"
      height="${y.bandwidth()}" fill="${colorOf(mean)}"><title>${slice.tipAt(column, row)}</title></rect>
      ${fits && html`<text class="tile" x="${middleX(column)}" y="${baseY(row)}">${text}</text>`}`;
  });
  const rowLabels = rows
    .filter((row) => row % Math.ceil(LINE_HEIGHT / y.step()) === 0)
    .map((row) => {
      const text = shortened(levelText(up, row), plot.left - 8);
      return html`<text class="end" x="${plot.left - 6}" y="${baseY(row)}">${text}</text>`;
    });
  const key = html`<span>Rows: ${axisText(up)}</span><span>${numberText(least, isRate)}
    <i class="ramp" style="background:linear-gradient(90deg,${colors.join()})"></i>${numberText(most, isRate)}</span>`;
  const drawing = html`${drawnTiles}${rowLabels}${bottomAxis(across, middleX)}`;
  return figure(`${name} over ${axisText(across)} and ${axisText(up)}`, slice.held, drawing, key);
}
