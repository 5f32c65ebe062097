import type REGL from "regl";
import type { TankSprites } from "../../engine/frame-types.js";
import { type Gpu, type Shot, spriteCommand } from "../gpu.js";
import frag from "../shaders/highlight.frag?raw";
import vert from "../shaders/highlight.vert?raw";
import { SpriteBuffers } from "../sprite-buffers.js";
import type { Run } from "../tiles.js";

/** The mask has a texel for each id, in rows of this many. Every GPU takes 2,048 such rows, which is all the ids. */
const ROW = 2048;

function maskOf(ids: ArrayLike<number>): REGL.Texture2DOptions {
  let highest = 0;
  for (let index = 0; index < ids.length; index++) highest = Math.max(highest, ids[index] ?? 0);
  // Higher ids read the last row, which stays empty.
  const height = Math.min(Math.floor(highest / ROW) + 2, ROW);
  const data = new Uint8Array(ROW * height);
  for (let index = 0; index < ids.length; index++) data[ids[index] ?? 0] = 255;
  return { format: "luminance", width: ROW, height, data };
}

/** Rings round the highlighted tanks. The GPU looks each tank up by its id, so the host does nothing for each. */
export function highlights(gpu: Gpu, placing: Record<string, REGL.AttributeConfig>, tankUniforms: object) {
  const ids = new SpriteBuffers(gpu, { id: { type: "uint8", size: 4 } });
  const mask = gpu.regl.texture();
  const uniforms = { ...tankUniforms, mask, maskSize: () => [mask.width, mask.height] };
  const program = { vert, frag, attributes: { ...placing, ...ids.attributes }, uniforms };
  const drawClose = spriteCommand(gpu, { ...program, shape: "quads" });
  const drawFar = spriteCommand(gpu, { ...program, shape: "points" });
  let masked: ArrayLike<number> | undefined;

  return {
    draw({ highlighted, close }: Shot, tanks: TankSprites, runs: Run[]): void {
      if (highlighted.length === 0) return;
      if (highlighted !== masked) mask(maskOf(highlighted));
      masked = highlighted;
      ids.hold(tanks, runs);
      (close ? drawClose : drawFar)(ids.count);
    },
    destroy(): void {
      ids.destroy();
      mask.destroy();
    },
  };
}
