/** The script melee's map and neighbour grid. */
import type { Ground } from "../../scenario/setup.js";

/** Reads a typed array within its length, where the type checker cannot know it. */
export type Numbers = { [index: number]: number } & { length: number; byteLength: number };
export const at = (array: Numbers, index: number): number => array[index] as number;

const BIN_WIDTH = 4;
const BIN_HEIGHT = 8;

export class Field {
  /** With a border of wall, so that no ray or hull needs a bounds check. */
  readonly walls: Uint8Array;
  readonly stride: number;
  readonly perCell: number;
  readonly columns: number;
  readonly rows: number;
  /** One grid for each of the two teams, stacked; tanks in bin order. */
  readonly starts: Int32Array;
  readonly sortedTank: Int32Array;
  readonly sortedX: Float32Array;
  readonly sortedY: Float32Array;
  readonly #binOf: Int32Array;

  constructor({ columns, rows, cellSize, cells }: Ground, tanks: number) {
    this.stride = columns + 2;
    this.perCell = 1 / cellSize;
    this.walls = new Uint8Array(this.stride * (rows + 2)).fill(1);
    for (let row = 0; row < rows; row++)
      this.walls.set(cells.subarray(row * columns, (row + 1) * columns), (row + 1) * this.stride + 1);
    this.columns = Math.floor((columns * cellSize) / BIN_WIDTH) + 1;
    this.rows = Math.floor((rows * cellSize) / BIN_HEIGHT) + 1;
    this.starts = new Int32Array(2 * this.columns * this.rows + 2);
    this.sortedTank = new Int32Array(tanks);
    this.sortedX = new Float32Array(tanks);
    this.sortedY = new Float32Array(tanks);
    this.#binOf = new Int32Array(tanks);
  }

  column(x: number): number {
    return Math.max(0, Math.min(this.columns - 1, (x * (1 / BIN_WIDTH)) | 0));
  }

  row(y: number): number {
    return Math.max(0, Math.min(this.rows - 1, (y * (1 / BIN_HEIGHT)) | 0));
  }

  isWall(x: number, y: number): boolean {
    return this.walls[((y * this.perCell + 1) | 0) * this.stride + ((x * this.perCell + 1) | 0)] !== 0;
  }

  index(x: Float32Array, y: Float32Array, team: Uint8Array): void {
    const { starts, sortedTank, sortedX, sortedY } = this;
    const binOf = this.#binOf;
    starts.fill(0);
    for (let tank = 0; tank < x.length; tank++) {
      const bin = (at(team, tank) * this.rows + this.row(at(y, tank))) * this.columns + this.column(at(x, tank));
      binOf[tank] = bin;
      starts[bin + 2] = at(starts, bin + 2) + 1;
    }
    for (let bin = 2, sum = 0; bin < starts.length; bin++) {
      sum += at(starts, bin);
      starts[bin] = sum;
    }
    for (let tank = 0; tank < x.length; tank++) {
      const entry = at(starts, at(binOf, tank) + 1);
      starts[at(binOf, tank) + 1] = entry + 1;
      sortedTank[entry] = tank;
      sortedX[entry] = at(x, tank);
      sortedY[entry] = at(y, tank);
    }
  }

  /** Walks the cells under a segment between two open points. */
  isClear(ax: number, ay: number, bx: number, by: number): boolean {
    const { walls, stride, perCell } = this;
    const [fromX, fromY, toX, toY] = [ax * perCell + 1, ay * perCell + 1, bx * perCell + 1, by * perCell + 1];
    const width = Math.abs(toX - fromX);
    const height = Math.abs(toY - fromY);
    const stepX = toX > fromX ? 1 : -1;
    const stepY = toY > fromY ? stride : -stride;
    const roomX = stepX > 0 ? (fromX | 0) + 1 - fromX : fromX - (fromX | 0);
    const roomY = stepY > 0 ? (fromY | 0) + 1 - fromY : fromY - (fromY | 0);
    let lead = roomY * width - roomX * height;
    let cell = (fromY | 0) * stride + (fromX | 0);
    for (let left = Math.abs((toX | 0) - (fromX | 0)) + Math.abs((toY | 0) - (fromY | 0)); left > 0; left--) {
      const isAcross = lead > 0;
      cell += isAcross ? stepX : stepY;
      lead += isAcross ? -height : width;
      if (walls[cell] !== 0) return false;
    }
    return true;
  }
}
