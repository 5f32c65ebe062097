import type { Area, Camera, Point } from "enfilade/browser";
import { element } from "./dom.js";
import type { Viewer } from "./viewer.js";

/** Draws things that have a place in the world, with widths and radii in CSS pixels. */
export class Pen {
  readonly context: CanvasRenderingContext2D;
  readonly camera: Camera;

  constructor(context: CanvasRenderingContext2D, camera: Camera) {
    this.context = context;
    this.camera = camera;
  }

  style(color: string, { width = 1.5, dashed = false } = {}): this {
    Object.assign(this.context, { strokeStyle: color, fillStyle: color, lineWidth: width });
    this.context.setLineDash(dashed ? [5, 4] : []);
    return this;
  }

  line(points: readonly Point[]): void {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...this.camera.toScreen(point));
    this.context.stroke();
  }

  /** `fill` is the opacity of its inside. */
  ring(at: Point, radius: number, fill = 0): void {
    this.context.beginPath();
    this.context.arc(...this.camera.toScreen(at), radius, 0, 2 * Math.PI);
    this.#finish(fill);
  }

  box([x, y, width, height]: Area, fill = 0): void {
    const { zoom } = this.camera;
    this.context.beginPath();
    this.context.rect(...this.camera.toScreen([x, y]), width * zoom, height * zoom);
    this.#finish(fill);
  }

  /** With a dark rim, so that it can be read on any ground. */
  label(text: string, at: Point, [right, down]: Point = [6, -6]): void {
    const { context } = this;
    const [x, y] = this.camera.toScreen(at);
    context.save();
    context.setLineDash([]);
    Object.assign(context, {
      font: "600 12px system-ui, sans-serif",
      strokeStyle: "#0e1113",
      lineWidth: 3,
      lineJoin: "round",
    });
    context.strokeText(text, x + right, y + down);
    context.fillText(text, x + right, y + down);
    context.restore();
  }

  #finish(fill: number): void {
    this.context.globalAlpha = fill;
    if (fill > 0) this.context.fill();
    this.context.globalAlpha = 1;
    this.context.stroke();
  }
}

/** A clear sheet over the battlefield. It is painted again when the picture changes, and is not there while unused. */
export class Overlay {
  readonly #canvas = element("canvas", { className: "overlay", hidden: true });
  #paint: ((pen: Pen) => void) | null = null;
  #isStale = false;

  constructor(viewer: Viewer, name: string) {
    this.#canvas.dataset.overlay = name;
    viewer.canvas.after(this.#canvas);
    viewer.drawn.listen(({ changed }) => {
      if (changed || this.#isStale) this.#repaint(viewer);
    });
  }

  show(paint: ((pen: Pen) => void) | null): void {
    this.#paint = paint;
    this.#isStale = true;
  }

  #repaint({ canvas: { width, height, clientWidth }, renderer }: Viewer): void {
    const canvas = this.#canvas;
    this.#isStale = false;
    canvas.hidden = !this.#paint;
    const context = this.#paint && canvas.getContext("2d");
    if (!context) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.reset();
    context.scale(width / clientWidth, width / clientWidth);
    this.#paint?.(new Pen(context, renderer.camera));
  }
}

export function areaBetween([x1, y1]: Point, [x2, y2]: Point): Area {
  return [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
}
