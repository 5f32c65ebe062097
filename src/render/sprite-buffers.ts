import type REGL from "regl";
import type { Gpu } from "./gpu.js";
import type { Run } from "./tiles.js";

type Column = Float32Array | Int16Array | Uint32Array | Uint16Array | Uint8Array;

interface ColumnLayout {
  type: "float" | "int16" | "uint16" | "uint8";
  /** Numbers a sprite. */
  size: number;
}

const BYTES = { float: 4, int16: 2, uint16: 2, uint8: 1 };

/** A frame's columns on the GPU, cut down to the runs of sprites in view. */
export class SpriteBuffers<Name extends string> {
  readonly attributes: Record<string, REGL.AttributeConfig> = {};
  /** Sprites held. */
  count = 0;
  readonly #gpu: Gpu;
  readonly #columns: { name: Name; stride: number; buffer: REGL.Buffer }[] = [];
  #held: { sprites: object; runs: Run[] } | null = null;
  #gathered = new Uint8Array(0);

  constructor(gpu: Gpu, layouts: Record<Name, ColumnLayout>) {
    this.#gpu = gpu;
    for (const [name, { type, size }] of Object.entries(layouts) as [Name, ColumnLayout][]) {
      const buffer = gpu.regl.buffer({ usage: "stream", length: 16 });
      this.#columns.push({ name, stride: size * BYTES[type], buffer });
      this.attributes[name] = { buffer, type, size };
    }
  }

  /** Uploads nothing when it already holds these runs of these sprites. */
  hold(sprites: Record<Name, Column>, runs: Run[]): void {
    if (this.#holds(sprites, runs)) return;
    this.#held = { sprites, runs };
    this.count = runs.reduce((sum, [start, end]) => sum + end - start, 0);
    for (const { name, stride, buffer } of this.count > 0 ? this.#columns : []) {
      const data = this.#gather(sprites[name], stride, runs);
      buffer({ usage: "stream", data });
      this.#gpu.stats.uploadedBytes += data.byteLength;
    }
  }

  destroy(): void {
    for (const { buffer } of this.#columns) buffer.destroy();
  }

  #holds(sprites: object, runs: Run[]): boolean {
    const held = this.#held;
    if (held?.sprites !== sprites || held.runs.length !== runs.length) return false;
    return held.runs.every(([start, end], index) => start === runs[index]?.[0] && end === runs[index][1]);
  }

  /** The runs end to end, so that one upload and one draw call cover them. A single run needs no copy. */
  #gather(column: Column, stride: number, runs: Run[]): Uint8Array {
    const bytesOf = ([start, end]: Run) =>
      new Uint8Array(column.buffer, column.byteOffset + start * stride, (end - start) * stride);
    if (runs.length === 1 && runs[0]) return bytesOf(runs[0]);

    if (this.#gathered.length < this.count * stride) this.#gathered = new Uint8Array(2 * this.count * stride);
    let length = 0;
    for (const bytes of runs.map(bytesOf)) {
      this.#gathered.set(bytes, length);
      length += bytes.length;
    }
    return this.#gathered.subarray(0, length);
  }
}
