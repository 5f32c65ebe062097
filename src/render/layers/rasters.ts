/** The far view: where the losses fell, who holds the ground and how thickly, and where the firing is. */
import type REGL from "regl";
import type { Bounds, Density, Raster } from "../../engine/frame-types.js";
import { mapBounds, overlap, underlayShare } from "../detail.js";
import { type Gpu, type Layer, type Shot, spriteCommand } from "../gpu.js";
import forcesFrag from "../shaders/forces.frag?raw";
import lossesFrag from "../shaders/losses.frag?raw";
import rasterGlsl from "../shaders/raster.glsl?raw";
import vert from "../shaders/raster.vert?raw";

/** A raster on the GPU, and the way to draw it over the part of the map that is in view. */
class RasterTextures {
  readonly #gpu: Gpu;
  readonly #color: REGL.Texture2D;
  readonly #fire: REGL.Texture2D;
  #held: Raster | Density | null = null;
  #uniforms: Record<string, number | number[]> = {};

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#color = gpu.regl.texture();
    this.#fire = gpu.regl.texture();
  }

  /** The shader's `strength` is what each draw gives. */
  command(frag: string, variant: string[] = []): (shot: Shot, raster: Raster | Density, strength: number[]) => void {
    const names = ["box", "origin", "texels", "texel", "full", "strength"];
    const uniforms = Object.fromEntries(names.map((name) => [name, () => this.#uniforms[name]]));
    const program = { vert, frag: rasterGlsl + frag, variant, attributes: {} };
    const textures = { colors: this.#color, fire: this.#fire };
    const draw = spriteCommand(this.#gpu, { ...program, shape: "sheet", uniforms: { ...uniforms, ...textures } });
    return (shot, raster, strength) => {
      this.#hold(raster);
      const { left, top, right, bottom } = inView(shot);
      const { texel, full, columns, rows } = raster;
      const [box, origin] = [
        [left, top, right, bottom],
        [raster.left, raster.top],
      ];
      this.#uniforms = { box, origin, texels: [columns, rows], texel, full, strength };
      draw(1);
    };
  }

  destroy(): void {
    this.#color.destroy();
    this.#fire.destroy();
  }

  #hold(raster: Raster | Density): void {
    if (raster === this.#held) return;
    const size = { width: raster.columns, height: raster.rows };
    const fits = this.#held?.columns === raster.columns && this.#held.rows === raster.rows;
    const upload = (texture: REGL.Texture2D, format: REGL.TextureFormatType, data: Uint8Array) => {
      if (fits) texture.subimage({ ...size, data });
      else texture({ ...size, format, data, min: "linear", mag: "linear" });
      this.#gpu.stats.uploadedBytes += data.byteLength;
    };
    upload(this.#color, "rgba", raster.color);
    if ("fire" in raster) upload(this.#fire, "luminance", raster.fire);
    this.#held = raster;
  }
}

const inView = ({ camera, scene }: Shot) => overlap(camera.bounds(), mapBounds(scene));

function covers({ left, top, texel, columns, rows }: Raster, view: Bounds): boolean {
  const [right, bottom] = [left + columns * texel, top + rows * texel];
  return left <= view.left && top <= view.top && right >= view.right && bottom >= view.bottom;
}

export function forcesLayer(gpu: Gpu): Layer {
  const textures = new RasterTextures(gpu);
  const drawForces = textures.command(forcesFrag);
  return {
    draw(shot) {
      const { frame, survey, camera, dots } = shot;
      // The survey's is coarser and older, but a fast pan or zoom cannot leave it, and a later read does not empty it.
      const density =
        frame.density?.color.length && covers(frame.density, inView(shot)) ? frame.density : survey?.density;
      const underlay = density ? underlayShare(camera.zoom, density.texel) : 0;
      if (density && (dots < 1 || underlay > 0)) drawForces(shot, density, [1 - dots, underlay]);
    },
    destroy: () => textures.destroy(),
  };
}

/** Scorched ground under the tanks from afar, and the map of losses over them when that is asked for. */
export function lossLayers(gpu: Gpu): [under: Layer, over: Layer] {
  const textures = new RasterTextures(gpu);
  const drawScorch = textures.command(lossesFrag, ["scorch"]);
  const drawMap = textures.command(lossesFrag);
  const lossesOf = ({ frame, survey }: Shot) => frame.losses ?? survey?.losses;
  const under: Layer = {
    draw(shot) {
      const losses = lossesOf(shot);
      const strength = losses ? Math.max(1 - shot.dots, 0.6 * underlayShare(shot.camera.zoom, losses.texel)) : 0;
      if (losses && strength > 0 && !shot.showsLosses) drawScorch(shot, losses, [strength, 0]);
    },
    destroy: () => textures.destroy(),
  };
  const over: Layer = {
    draw(shot) {
      const losses = lossesOf(shot);
      if (losses && shot.showsLosses) drawMap(shot, losses, [shot.close ? 0.6 : 1, 0]);
    },
    destroy() {},
  };
  return [under, over];
}
