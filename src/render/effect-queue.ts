import type REGL from "regl";
import { type DrawSprites, fitsPoint, type Gpu, type Shot, spriteCommand } from "./gpu.js";
import frag from "./shaders/effect.frag?raw";
import vert from "./shaders/effect.vert?raw";

/** x, y, the time of birth and the radius. */
const FLOATS = 4;
const BYTES = FLOATS * Float32Array.BYTES_PER_ELEMENT;

interface EffectStyle {
  /** The variant of the effect shader. */
  name: "puff" | "spark" | "fire" | "blast";
  /** Seconds. */
  lifetime: number;
  /** The most that play at once. */
  most: number;
  far: "points" | "quads";
}

/** The effects of one style, oldest first. The shaders age them, so the host only adds and retires. */
export class EffectQueue {
  readonly #gpu: Gpu;
  readonly #style: EffectStyle;
  readonly #values: Float32Array;
  readonly #buffer: REGL.Buffer;
  readonly #drawClose: DrawSprites;
  readonly #drawFar: DrawSprites;
  #count = 0;
  #uploaded = 0;
  #now = 0;
  #largestRadius = 0;

  constructor(gpu: Gpu, style: EffectStyle) {
    this.#gpu = gpu;
    this.#style = style;
    this.#values = new Float32Array(style.most * FLOATS);
    this.#buffer = gpu.regl.buffer({ usage: "dynamic", type: "float", length: style.most * BYTES });
    const attributes = { effect: { buffer: this.#buffer } };
    const program = { vert, frag, variant: [style.name], attributes, uniforms: { lifetime: style.lifetime } };
    this.#drawClose = spriteCommand(gpu, { ...program, shape: "quads" });
    this.#drawFar = spriteCommand(gpu, { ...program, shape: style.far });
  }

  add(x: number, y: number, born: number, radius: number): void {
    this.#largestRadius = Math.max(this.#largestRadius, radius);
    const isOver = this.#now - born > this.#style.lifetime;
    if (!isOver && this.#count < this.#style.most) this.#values.set([x, y, born, radius], FLOATS * this.#count++);
  }

  /** Spent effects are cleared only once they are a quarter of all, because what is left has to be uploaded again. */
  advanceTo(now: number): void {
    this.#now = now;
    const isSpent = (index: number) => now - (this.#values[index * FLOATS + 2] ?? 0) > this.#style.lifetime;
    let spent = this.#count >> 2;
    if (this.#count === 0 || !isSpent(spent)) return;
    while (spent < this.#count && isSpent(spent)) spent++;
    this.#values.copyWithin(0, spent * FLOATS, this.#count * FLOATS);
    this.#count -= spent;
    this.#uploaded = 0;
  }

  draw({ close, camera }: Shot): void {
    if (this.#uploaded < this.#count) {
      const fresh = this.#values.subarray(this.#uploaded * FLOATS, this.#count * FLOATS);
      this.#buffer.subdata(fresh, this.#uploaded * BYTES);
      this.#gpu.stats.uploadedBytes += fresh.byteLength;
      this.#uploaded = this.#count;
    }
    const needsQuads = close || !fitsPoint(this.#gpu, camera, this.#largestRadius);
    (needsQuads ? this.#drawClose : this.#drawFar)(this.#count);
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
