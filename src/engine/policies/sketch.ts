/** What a policy draws to show its thinking. It is no part of the battle's state. */
import type { DebugShape } from "../frame-types.js";
import type { Debug } from "./api.js";

/** What a decision draws beyond these is dropped, as no page could show it. */
const MOST_SHAPES = 10_000;
const MOST_CHARACTERS = 80;

const short = (text: unknown) => String(text).slice(0, MOST_CHARACTERS);

export class Sketch {
  shapes: DebugShape[] = [];
  /** The last tick at which they are shown. */
  until = -1;

  readonly debug: Debug = Object.freeze({
    line: (x, y, toX, toY, color) =>
      this.#add({ kind: "line", x: +x, y: +y, toX: +toX, toY: +toY }, +toX + +toY, color),
    ring: (x, y, radius, color) => this.#add({ kind: "ring", x: +x, y: +y, radius: Math.abs(radius) }, radius, color),
    label: (x, y, text, color) => this.#add({ kind: "label", x: +x, y: +y, text: short(text) }, 0, color),
  } satisfies Debug);

  begin(until: number): void {
    if (this.shapes.length > 0) this.shapes = [];
    this.until = until;
  }

  #add(shape: DebugShape, more: number, color: string | undefined): void {
    if (this.shapes.length >= MOST_SHAPES || !Number.isFinite(shape.x + shape.y + +more)) return;
    this.shapes.push(color === undefined ? shape : { ...shape, color: short(color) });
  }
}
