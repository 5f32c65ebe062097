import type REGL from "regl";
import { Backdrop } from "../backdrop.js";
import type { Gpu, Layer } from "../gpu.js";
import groundFrag from "../shaders/ground.frag?raw";
import type { Region, Terrain } from "../terrain.js";

/** Keeps the terrain's textures up to date, and shows them through a backdrop. */
export function groundLayer(gpu: Gpu, terrain: Terrain): Layer {
  const { regl, stats } = gpu;
  const whole: Region = { left: 0, top: 0, columns: terrain.columns, rows: terrain.rows };
  const surface = regl.texture();
  const relief = regl.texture();
  const backdrop = new Backdrop(gpu, groundFrag, { surface, relief, cells: [terrain.columns, terrain.rows] });
  let wasFlat = terrain.isFlat;

  function fill(texture: REGL.Texture2D, format: REGL.TextureFormatType, region: Region, data: Uint8Array): void {
    texture({ format, width: region.columns, height: region.rows, data, min: "linear", mag: "linear" });
    stats.uploadedBytes += data.byteLength;
  }

  function patch(texture: REGL.Texture2D, region: Region, data: Uint8Array): void {
    texture.subimage({ width: region.columns, height: region.rows, data }, region.left, region.top);
    stats.uploadedBytes += data.byteLength;
  }

  function fillRelief(): void {
    const region = terrain.isFlat ? { ...whole, columns: 1, rows: 1 } : whole;
    fill(relief, "luminance alpha", region, terrain.reliefTexels(region));
    wasFlat = terrain.isFlat;
  }

  function uploadChanges(): void {
    if (wasFlat !== terrain.isFlat) fillRelief();
    for (const region of terrain.changed.splice(0)) {
      patch(surface, region, terrain.surfaceTexels(region));
      if (!terrain.isFlat) patch(relief, region, terrain.reliefTexels(region));
      backdrop.invalidate();
    }
  }

  terrain.changed = [];
  fill(surface, "rgba", whole, terrain.surfaceTexels(whole));
  fillRelief();

  return {
    draw({ camera }) {
      uploadChanges();
      backdrop.draw(camera);
    },
    destroy() {
      for (const resource of [backdrop, surface, relief]) resource.destroy();
    },
  };
}
