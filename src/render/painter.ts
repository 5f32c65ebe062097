import createREGL from "regl";
import type { Scene } from "../engine/frame-types.js";
import type { Gpu, Layer, Shot } from "./gpu.js";
import { buildingLayer } from "./layers/buildings.js";
import { effectLayer } from "./layers/effects.js";
import { groundLayer } from "./layers/ground.js";
import { missileLayer } from "./layers/missiles.js";
import { forcesLayer, lossLayers } from "./layers/rasters.js";
import { tankLayer } from "./layers/tanks.js";
import { type DrawStats, noStats } from "./stats.js";
import { rgb, TEAM_COLORS, teamColors } from "./team-colors.js";
import type { Terrain } from "./terrain.js";

const NOISE_SIDE = 128;

/** Random bytes that are the same on every run, and so is the ground that is textured with them. */
function noiseTexels(): Uint8Array {
  let state = 1;
  return Uint8Array.from({ length: 4 * NOISE_SIDE * NOISE_SIDE }, () => {
    state = (state * 48271) % 0x7fffffff;
    return state >> 8;
  });
}

/** Everything that lives on one WebGL context. When that is lost, the painter is thrown away and made again. */
export class Painter {
  readonly #gpu: Gpu;
  readonly #withShot: createREGL.DrawCommand<createREGL.DefaultContext, Shot>;
  #scene: Scene | null = null;
  #size = "";
  #layers: Layer[] = [];
  #palette: number[][] = [];

  constructor(gl: WebGLRenderingContext) {
    const regl = createREGL({ gl, extensions: ["angle_instanced_arrays"] });
    this.#gpu = { regl, stats: noStats(), corners: regl.buffer([-1, -1, 1, -1, -1, 1, 1, 1]) };
    const data = noiseTexels();
    const noise = regl.texture({ radius: NOISE_SIDE, data, wrap: "repeat", min: "linear", mag: "linear" });
    const palette = TEAM_COLORS.map((_, team) => [`palette[${team}]`, () => this.#palette[team] ?? [1, 1, 1]]);
    const fromShot = (read: (shot: Shot) => number | number[]) => (_: unknown, shot: Shot) => read(shot);
    this.#withShot = regl({
      uniforms: {
        ...Object.fromEntries(palette),
        noise,
        centre: fromShot(({ camera }) => [camera.x, camera.y]),
        halfView: fromShot(({ camera }) => camera.viewport.map((pixels) => pixels / 2 / camera.zoom)),
        zoom: fromShot(({ camera }) => camera.zoom),
        pixel: fromShot(({ camera }) => camera.viewport[0] / gl.drawingBufferWidth / camera.zoom),
        crowding: fromShot(
          ({ frame, survey = frame, camera: { world, zoom } }) =>
            survey.tanks.count / (world[0] * world[1] * zoom ** 2),
        ),
        time: fromShot(({ time }) => time),
        lag: fromShot(({ blend = 1 }) => 1 - blend),
        dots: fromShot(({ dots }) => dots),
        tickRate: fromShot(({ scene }) => scene.tickRate),
        cellSize: fromShot(({ scene }) => scene.ground.cellSize),
      },
    });
  }

  paint(shot: Shot, terrain: Terrain): DrawStats {
    const { regl, stats } = this.#gpu;
    Object.assign(stats, noStats());
    if (shot.scene !== this.#scene) this.#stage(shot.scene, terrain);
    const size = [regl._gl.drawingBufferWidth, regl._gl.drawingBufferHeight].join();
    // Tells regl of a resized canvas.
    if (size !== this.#size) regl.poll();
    this.#size = size;
    regl.clear({ depth: 1 });
    this.#withShot(shot, () => {
      for (const layer of this.#layers) layer.draw(shot);
    });
    return { ...stats };
  }

  destroy(): void {
    this.#gpu.regl.destroy();
  }

  #stage(scene: Scene, terrain: Terrain): void {
    const gpu = this.#gpu;
    const { maxTextureSize } = gpu.regl.limits;
    if (Math.max(terrain.columns, terrain.rows) > maxTextureSize) {
      throw new Error(`This device can draw maps of at most ${maxTextureSize} cells a side.`);
    }
    for (const layer of this.#layers.splice(0)) layer.destroy();
    const [scorch, lossMap] = lossLayers(gpu);
    this.#layers = [
      groundLayer(gpu, terrain),
      scorch,
      forcesLayer(gpu),
      tankLayer(gpu, scene),
      lossMap,
      buildingLayer(gpu, scene),
      effectLayer(gpu, terrain),
      missileLayer(gpu),
    ];
    this.#palette = teamColors(scene.teams).map(rgb);
    this.#scene = scene;
  }
}
