import type REGL from "regl";
import { fragmentShader, type Gpu, type Layer } from "../gpu.js";
import groundFrag from "../shaders/ground.frag?raw";
import type { Region, Terrain } from "../terrain.js";

const vert = `
  attribute vec2 corner;
  varying vec2 clip;
  void main() { clip = corner; gl_Position = vec4(corner, 0, 1); }`;

const copyFrag = `
  precision highp float;
  uniform sampler2D painted;
  varying vec2 clip;
  void main() { gl_FragColor = texture2D(painted, clip * 0.5 + 0.5); }`;

/** The ground is the costliest shader and seldom changes, so it is painted off screen and copied until it does. */
export function groundLayer({ regl, stats, corners }: Gpu, terrain: Terrain): Layer {
  const whole: Region = { left: 0, top: 0, columns: terrain.columns, rows: terrain.rows };
  const surface = regl.texture();
  const relief = regl.texture();
  const painted = regl.texture({ width: 1, height: 1 });
  const target = regl.framebuffer({ color: painted, depthStencil: false });
  let wasFlat = terrain.isFlat;
  let paintedFor = "";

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
      paintedFor = "";
    }
  }

  terrain.changed = [];
  fill(surface, "rgba", whole, terrain.surfaceTexels(whole));
  fillRelief();
  const screen = { vert, attributes: { corner: corners }, count: 4, depth: { enable: false } };
  const paint = regl({
    ...screen,
    primitive: "triangle strip",
    frag: fragmentShader(groundFrag),
    uniforms: { surface, relief, cells: [terrain.columns, terrain.rows] },
    framebuffer: target,
  });
  const copy = regl({ ...screen, primitive: "triangle strip", frag: copyFrag, uniforms: { painted } });

  return {
    draw({ camera }) {
      uploadChanges();
      const { drawingBufferWidth: width, drawingBufferHeight: height } = regl._gl;
      const view = [camera.x, camera.y, camera.zoom, width, height].join();
      if (view !== paintedFor) {
        paintedFor = view;
        target.resize(width, height);
        paint();
        stats.drawCalls++;
      }
      copy();
      stats.drawCalls++;
    },
    destroy() {
      for (const resource of [target, painted, surface, relief]) resource.destroy();
    },
  };
}
