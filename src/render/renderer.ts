import type { Scene } from "../engine/frame-types.js";
import type { Point } from "../scenario/setup.js";
import { Camera } from "./camera.js";
import { CameraControls } from "./camera-controls.js";
import { dotsShare } from "./detail.js";
import { Painter } from "./painter.js";
import type { Picture } from "./picture.js";
import { type DrawStats, noStats } from "./stats.js";
import { Terrain } from "./terrain.js";
import { livingTanksIn, nearestUnit, type Unit } from "./units.js";

export interface RendererOptions {
  /** Whether dragging pans, and the wheel or a pinch zooms. On by default. */
  controls?: boolean;
  /** Device pixels a CSS pixel. By default the screen's, up to 2. */
  pixelRatio?: number;
}

/** From this many CSS pixels a cell, tanks are drawn in full. */
const CLOSE_CELL_PIXELS = 14;
const PICK_PIXELS = 14;

export class Renderer {
  readonly camera = new Camera();
  readonly controls = new CameraControls(this.camera);
  /** The cost of the last draw that changed the canvas. */
  stats: DrawStats = noStats();
  /** Whether to dim the battle, and show over it where each team's tanks were lost. */
  showsLosses = false;
  readonly #canvas: HTMLCanvasElement;
  readonly #options: RendererOptions;
  readonly #listeners = new AbortController();
  /** Null while the context is lost, and once disposed. */
  #painter: Painter | null;
  #shown: { picture: Picture; terrain: Terrain } | null = null;
  /** A battle that is shown again after another still has its craters. */
  readonly #terrains = new WeakMap<Scene, Terrain>();
  #highlighted: ArrayLike<number> = [];
  #paintedFor = "";

  constructor(canvas: HTMLCanvasElement, options: RendererOptions) {
    const gl = canvas.getContext("webgl", { alpha: false, antialias: false });
    if (!gl?.getExtension("ANGLE_instanced_arrays")) {
      throw new Error("Drawing needs WebGL, which this browser lacks or has turned off.");
    }
    this.#canvas = canvas;
    this.#options = options;
    const { signal } = this.#listeners;
    // regl's own recovery leaves buffers empty, so it is destroyed before it can try.
    const lose = (event: Event) => {
      event.preventDefault();
      this.#dropPainter();
    };
    const restore = () => {
      this.#painter = new Painter(gl);
    };
    canvas.addEventListener("webglcontextlost", lose, { signal });
    canvas.addEventListener("webglcontextrestored", restore, { signal });
    this.#painter = new Painter(gl);
    if (options.controls ?? true) this.controls.attach(canvas, signal);
    this.#matchCanvasSize();
  }

  /**
   * Draws the picture, unless the canvas already shows it, and says whether it drew. A new battle on a map of another
   * size is shown whole. Give it every frame that you read: each carries only the ground that changed since the last.
   */
  draw(picture: Picture): boolean {
    const { scene, frame, blend = 1 } = picture;
    const { camera } = this;
    this.#matchCanvasSize();
    const before = this.#shown?.picture.scene === scene ? this.#shown : null;
    const terrain = before?.terrain ?? this.#enter(picture);
    const isNewFrame = frame !== before?.picture.frame;
    if (isNewFrame) for (const patch of frame.patches) terrain.apply(patch);
    this.#shown = { picture, terrain };

    const view = { bounds: camera.bounds(), zoom: camera.zoom };
    picture.wishes?.show(view);
    const { showsLosses } = this;
    const settings = [
      camera.x,
      camera.y,
      camera.zoom,
      this.#canvas.width,
      this.#canvas.height,
      blend,
      showsLosses,
    ].join();
    if (!this.#painter || (!isNewFrame && settings === this.#paintedFor)) return false;
    this.#paintedFor = settings;
    const time = (frame.tick - 1 + blend) / scene.tickRate;
    const close = camera.zoom * scene.ground.cellSize >= CLOSE_CELL_PIXELS;
    const { density, tanks } = picture.survey ?? frame;
    const dots = density ? dotsShare(view, scene, picture.survey ? tanks.count : Infinity) : 1;
    const shot = { ...picture, camera, time, close, dots, showsLosses, highlighted: this.#highlighted };
    this.stats = this.#painter.paint(shot, terrain);
    return true;
  }

  /** The world point under a screen point, which is in CSS pixels from the canvas's top left corner. */
  toWorld(screen: Point): Point {
    return this.camera.toWorld(screen);
  }

  /** The living tank, missile or standing building under a screen point, or close to it. A hull wins over a missile. */
  unitAt(screen: Point): Unit | null {
    if (!this.#shown) return null;
    const reach = Math.max(PICK_PIXELS / this.camera.zoom, 0.6 * this.#shown.terrain.cellSize);
    return nearestUnit(this.#shown.picture, this.toWorld(screen), reach);
  }

  /** The ids of the living tanks in the rectangle between two screen points, by team and in rising order. */
  tanksIn(corner: Point, opposite: Point): Uint32Array[] {
    if (!this.#shown) return [];
    const [[x1, y1], [x2, y2]] = [this.toWorld(corner), this.toWorld(opposite)];
    const bounds = { left: Math.min(x1, x2), top: Math.min(y1, y2), right: Math.max(x1, x2), bottom: Math.max(y1, y2) };
    return livingTanksIn(this.#shown.picture, bounds);
  }

  /** Rings the tanks with those ids from the next draw on, in place of any others. */
  highlight(ids: ArrayLike<number>): void {
    this.#highlighted = ids;
    this.#paintedFor = "";
  }

  /** Frees what it holds on the GPU and stops listening. The canvas can be given to another renderer. */
  dispose(): void {
    this.#listeners.abort();
    this.#dropPainter();
    this.#shown = null;
  }

  #enter({ scene }: Picture): Terrain {
    const { ground } = scene;
    const world: Point = [ground.columns * ground.cellSize, ground.rows * ground.cellSize];
    if (world.join() !== this.camera.world.join()) {
      this.camera.world = world;
      this.camera.fit();
    }
    const terrain = this.#terrains.get(scene) ?? new Terrain(ground);
    this.#terrains.set(scene, terrain);
    return terrain;
  }

  #dropPainter(): void {
    this.#painter?.destroy();
    this.#painter = null;
    this.#paintedFor = "";
  }

  #matchCanvasSize(): void {
    const canvas = this.#canvas;
    const { clientWidth, clientHeight } = canvas;
    if (clientWidth === 0 || clientHeight === 0) {
      // A canvas that is not laid out has only its own size to go by.
      this.camera.resize([canvas.width || 1, canvas.height || 1]);
      return;
    }
    this.camera.resize([clientWidth, clientHeight]);
    const ratio = this.#options.pixelRatio ?? Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.ceil(clientWidth * ratio), Math.ceil(clientHeight * ratio)];
    if (canvas.width === width && canvas.height === height) return;
    Object.assign(canvas, { width, height });
    // With no size in CSS, the canvas would follow its pixels and grow on every draw.
    if (canvas.clientWidth !== clientWidth) canvas.style.width = `${clientWidth}px`;
    if (canvas.clientHeight !== clientHeight) canvas.style.height = `${clientHeight}px`;
  }
}

/** Draws battles on a canvas, at whatever size CSS gives it. Throws a plain message where there is no WebGL. */
export function createRenderer(canvas: HTMLCanvasElement, options: RendererOptions = {}): Renderer {
  return new Renderer(canvas, options);
}
