import type { Frame, Scene } from "../../engine/frame-types.js";
import { buildingKinds } from "../../scenario/names.js";
import { type Gpu, type Layer, spriteCommand } from "../gpu.js";
import frag from "../shaders/building.frag?raw";
import vert from "../shaders/building.vert?raw";

const FLAG = buildingKinds.length;

/** Buildings, their ruins, and the teams' flags. */
export function buildingLayer(gpu: Gpu, scene: Scene): Layer {
  const sites = [
    ...scene.buildings.map(({ at, kind, team }) => [...at, buildingKinds.indexOf(kind), team]),
    ...scene.teams.flatMap(({ flag }, team) => (flag ? [[...flag, FLAG, team]] : [])),
  ];
  if (sites.length === 0) return { draw() {}, destroy() {} };

  const fullHealth = Float32Array.from(sites, (_, index) => scene.buildings[index]?.health || 1);
  const buffers = {
    site: gpu.regl.buffer(new Float32Array(sites.flat())),
    fullHealth: gpu.regl.buffer(fullHealth),
    health: gpu.regl.buffer({ usage: "dynamic", data: fullHealth }),
  };
  const attributes = Object.fromEntries(Object.entries(buffers).map(([name, buffer]) => [name, { buffer }]));
  const drawSites = spriteCommand(gpu, { shape: "quads", vert, frag, attributes });
  let uploaded: Frame | null = null;

  return {
    draw({ frame }) {
      if (frame !== uploaded && frame.buildingHealth.length > 0) {
        buffers.health.subdata(frame.buildingHealth);
        gpu.stats.uploadedBytes += frame.buildingHealth.byteLength;
      }
      uploaded = frame;
      drawSites(sites.length);
    },
    destroy() {
      for (const buffer of Object.values(buffers)) buffer.destroy();
    },
  };
}
