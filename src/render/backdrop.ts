import type REGL from "regl";
import type { Point } from "../scenario/setup.js";
import type { Camera } from "./camera.js";
import { fragmentShader, type Gpu } from "./gpu.js";

const vert = `
  attribute vec2 corner;
  varying vec2 across;
  void main() { across = 0.5 * corner + 0.5; gl_Position = vec4(corner, 0, 1); }
`;

const placing = `
  uniform vec2 size;       // of the canvas and the texture, in pixels
  uniform vec2 seam;       // the texel that holds the canvas's bottom left pixel
  uniform vec2 bottomLeft; // the world point there
  varying vec2 across;     // from 0 to 1
  // The middle of this pixel. gl_FragCoord may have only 11 bits, and may be a hair off on any GPU.
  vec2 thisPixel() { return floor(across * size) + 0.5; }
  vec2 worldPoint() { return bottomLeft + mod(thisPixel() - seam, size) * vec2(pixel, -pixel); }
`;

const copying = `
  uniform sampler2D painted;
  void main() { gl_FragColor = texture2D(painted, fract((thisPixel() + seam) / size)); }
`;

/** From the first pixel up to, but not including, the last. */
type Span = [from: number, to: number];

const wrap = (value: number, size: number) => ((value % size) + size) % size;

/** The texels that come into view when its edge moves between those two pixels, split where the texture wraps. */
function uncovered(before: number, now: number, size: number): Span[] {
  const from = wrap(Math.min(before, now), size);
  const to = from + Math.abs(now - before);
  if (to === from) return [];
  return to <= size
    ? [[from, to]]
    : [
        [from, size],
        [0, to - size],
      ];
}

/**
 * Shows a costly shader of the world that seldom changes. It is painted into a texture that wraps round at its edges,
 * so a still view paints nothing, and a pan paints only the strips that it uncovers.
 */
export class Backdrop {
  readonly #gpu: Gpu;
  readonly #texture: REGL.Texture2D;
  readonly #target: REGL.Framebuffer2D;
  readonly #paint: REGL.DrawCommand;
  readonly #copy: REGL.DrawCommand;
  /** `origin` is the canvas's bottom left corner, in whole pixels from the world's origin. */
  #painted: { scale: string; origin: Point } | null = null;

  /** The shader gets its place from `worldPoint()`. */
  constructor(gpu: Gpu, shader: string, uniforms: REGL.Uniforms) {
    const { regl, corners } = gpu;
    const prop = (name: string) => regl.prop<Record<string, never>, string>(name);
    const place = { size: prop("size"), seam: prop("seam"), bottomLeft: prop("bottomLeft") };
    const screen: REGL.DrawConfig = {
      vert,
      attributes: { corner: corners },
      primitive: "triangle strip",
      count: 4,
      depth: { enable: false },
    };
    this.#gpu = gpu;
    this.#texture = regl.texture({ width: 1, height: 1 });
    this.#target = regl.framebuffer({ color: this.#texture, depthStencil: false });
    this.#paint = regl({
      ...screen,
      frag: fragmentShader(placing + shader),
      uniforms: { ...uniforms, ...place },
      framebuffer: this.#target,
      scissor: { enable: true, box: prop("box") },
    });
    this.#copy = regl({
      ...screen,
      frag: fragmentShader(placing + copying),
      uniforms: { ...place, painted: this.#texture },
    });
  }

  invalidate(): void {
    this.#painted = null;
  }

  draw(camera: Camera): void {
    const { regl, stats } = this.#gpu;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = regl._gl;
    const pixel = camera.viewport[0] / width / camera.zoom;
    const { left, bottom } = camera.bounds();
    const [x, y] = [Math.round(left / pixel), Math.round(-bottom / pixel)];
    const place = {
      size: [width, height],
      seam: [wrap(x, width), wrap(y, height)],
      bottomLeft: [x * pixel, -y * pixel],
    };
    const scale = [pixel, width, height].join();

    const [lastX, lastY] = this.#painted?.scale === scale ? this.#painted.origin : [Infinity, Infinity];
    const overlaps = Math.abs(x - lastX) < width && Math.abs(y - lastY) < height;
    const whole = { x: 0, y: 0, width, height };
    const boxes = overlaps
      ? [
          ...uncovered(lastX, x, width).map(([from, to]) => ({ ...whole, x: from, width: to - from })),
          ...uncovered(lastY, y, height).map(([from, to]) => ({ ...whole, y: from, height: to - from })),
        ]
      : [whole];
    this.#target.resize(width, height);
    for (const box of boxes) this.#paint({ ...place, box });
    this.#copy(place);
    this.#painted = { scale, origin: [x, y] };
    stats.drawCalls += boxes.length + 1;
  }

  destroy(): void {
    this.#target.destroy();
    this.#texture.destroy();
  }
}
