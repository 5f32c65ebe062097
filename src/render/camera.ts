import type { Bounds } from "../engine/frame-types.js";
import type { Point } from "../scenario/setup.js";

const CLOSEST_ZOOM = 120;
const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** Looks straight down. Screen points are CSS pixels from the canvas's top left corner. */
export class Camera {
  /** The world point at the middle of the canvas. */
  x = 0;
  y = 0;
  /** CSS pixels a world unit. */
  zoom = 1;
  /** The canvas in CSS pixels and the map in world units. The renderer keeps both up to date. */
  viewport: Point = [1, 1];
  world: Point = [1, 1];

  toWorld([x, y]: Point): Point {
    return [this.x + (x - this.viewport[0] / 2) / this.zoom, this.y + (y - this.viewport[1] / 2) / this.zoom];
  }

  toScreen([x, y]: Point): Point {
    return [(x - this.x) * this.zoom + this.viewport[0] / 2, (y - this.y) * this.zoom + this.viewport[1] / 2];
  }

  /** The part of the world in view, widened by `margin` world units. */
  bounds(margin = 0): Bounds {
    const [left, top] = this.toWorld([0, 0]);
    const [right, bottom] = this.toWorld(this.viewport);
    return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
  }

  /** Shows the whole map. */
  fit(): void {
    this.lookAt([this.world[0] / 2, this.world[1] / 2], this.fittingZoom);
  }

  /** The middle of the view stays on the map, so that the battle cannot be lost from sight. */
  lookAt([x, y]: Point, zoom = this.zoom): void {
    this.x = clamp(x, 0, this.world[0]);
    this.y = clamp(y, 0, this.world[1]);
    this.zoom = clamp(zoom, this.fittingZoom / 2, Math.max(CLOSEST_ZOOM, this.fittingZoom));
  }

  /** Keeps a point as near the middle as it can be without wasting the view on what is outside the map. */
  follow([x, y]: Point): void {
    const along = (value: number, axis: 0 | 1) => {
      const margin = Math.min(this.viewport[axis] / this.zoom, this.world[axis]) / 2;
      return clamp(value, margin, this.world[axis] - margin);
    };
    this.lookAt([along(x, 0), along(y, 1)]);
  }

  /** A view of the whole map stays one. */
  resize(viewport: Point): void {
    const wasFitted = this.zoom === this.fittingZoom && this.x === this.world[0] / 2 && this.y === this.world[1] / 2;
    this.viewport = viewport;
    if (wasFitted) this.fit();
  }

  /** Drags the world by that many CSS pixels. */
  pan(dx: number, dy: number): void {
    this.lookAt([this.x - dx / this.zoom, this.y - dy / this.zoom]);
  }

  /** Zooms while what is under the screen point stays under it. */
  zoomAt(screen: Point, factor: number): void {
    const before = this.toWorld(screen);
    this.lookAt([this.x, this.y], this.zoom * factor);
    const after = this.toWorld(screen);
    this.lookAt([this.x + before[0] - after[0], this.y + before[1] - after[1]]);
  }

  /** The zoom that shows the whole map. */
  get fittingZoom(): number {
    return 0.97 * Math.min(this.viewport[0] / this.world[0], this.viewport[1] / this.world[1]);
  }
}
