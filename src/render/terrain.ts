import type { GroundPatch, Scene } from "../engine/frame-types.js";
import { Cell } from "../scenario/names.js";

/** A rectangle of cells. */
export type Region = Pick<GroundPatch, "left" | "top" | "columns" | "rows">;

const DEEPEST_LAYER = 2;

/** Red is wall, green is water and alpha is rubble, as little-endian texels. Blue is left for the scraped layers. */
const cellTexels = new Uint32Array(256);
cellTexels[Cell.wall] = 0x000000ff;
cellTexels[Cell.water] = 0x0000ff00;
cellTexels[Cell.building] = 0x80000000;
cellTexels[Cell.ruin] = 0xff000000;

/** The renderer's own copy of the ground, kept up to date by patches, from which textures can be made at any time. */
export class Terrain {
  readonly columns: number;
  readonly rows: number;
  readonly cellSize: number;
  /** What has changed since the textures were last brought up to date. */
  changed: Region[] = [];
  readonly #cells: Uint8Array;
  readonly #highest: number;
  #layers: Uint8Array | null;
  #heights: Float32Array | null;

  constructor({ columns, rows, cellSize, cells, layers, heights }: Scene["ground"]) {
    this.columns = columns;
    this.rows = rows;
    this.cellSize = cellSize;
    this.#cells = cells.slice();
    this.#layers = layers?.slice() ?? null;
    this.#heights = heights?.slice() ?? null;
    // Low hills are not stretched to look like mountains.
    this.#highest = heights?.reduce((highest, height) => Math.max(highest, height), 20) ?? 20;
  }

  get isFlat(): boolean {
    return this.#heights === null;
  }

  heightAt(x: number, y: number): number {
    return this.#heights?.[Math.floor(y / this.cellSize) * this.columns + Math.floor(x / this.cellSize)] ?? 0;
  }

  apply(patch: GroundPatch): void {
    const paste = (from: Uint8Array | Float32Array, to: Uint8Array | Float32Array) => {
      for (let row = 0; row < patch.rows; row++) {
        const values = from.subarray(row * patch.columns, (row + 1) * patch.columns);
        to.set(values, (patch.top + row) * this.columns + patch.left);
      }
    };
    paste(patch.cells, this.#cells);
    if (patch.layers) {
      this.#layers ??= new Uint8Array(this.#cells.length);
      paste(patch.layers, this.#layers);
    }
    if (patch.heights) {
      this.#heights ??= new Float32Array(this.#cells.length);
      paste(patch.heights, this.#heights);
    }
    // A cell's shading depends on its neighbours' heights.
    const left = Math.max(0, patch.left - 1);
    const top = Math.max(0, patch.top - 1);
    const columns = Math.min(this.columns, patch.left + patch.columns + 1) - left;
    this.changed.push({ left, top, columns, rows: Math.min(this.rows, patch.top + patch.rows + 1) - top });
  }

  /** Four bytes a cell: wall, water, scraped layers and rubble. Each has a channel so that each filters alone. */
  surfaceTexels({ left, top, columns, rows }: Region): Uint8Array {
    const texels = new Uint32Array(columns * rows);
    const [cells, layers] = [this.#cells, this.#layers];
    for (let row = 0, texel = 0; row < rows; row++) {
      for (let cell = (top + row) * this.columns + left, end = cell + columns; cell < end; cell++) {
        const scraped = Math.min(layers?.[cell] ?? 0, DEEPEST_LAYER) * 127;
        texels[texel++] = (cellTexels[cells[cell] ?? 0] ?? 0) | (scraped << 16);
      }
    }
    return new Uint8Array(texels.buffer);
  }

  /** Two bytes a cell: height, and light from the top left, where 128 is level ground. */
  reliefTexels({ left, top, columns, rows }: Region): Uint8Array {
    const texels = new Uint8ClampedArray(2 * columns * rows);
    const height = (column: number, row: number) => this.#heights?.[row * this.columns + column] ?? 0;
    for (let row = top, texel = 0; row < top + rows; row++) {
      for (let column = left; column < left + columns; column++) {
        const ahead =
          height(Math.min(column + 1, this.columns - 1), row) + height(column, Math.min(row + 1, this.rows - 1));
        const behind = height(Math.max(column - 1, 0), row) + height(column, Math.max(row - 1, 0));
        const slope = (ahead - behind) / (2 * this.cellSize);
        texels[texel++] = (255 * height(column, row)) / this.#highest;
        texels[texel++] = 128 + (127 * slope) / (0.7 + Math.abs(slope));
      }
    }
    return new Uint8Array(texels.buffer);
  }
}
