import type { Scene } from "../../engine/frame-types.js";
import { type Gpu, type Layer, spriteCommand } from "../gpu.js";
import tankFrag from "../shaders/tank.frag?raw";
import vert from "../shaders/tank.vert?raw";
import farFrag from "../shaders/tank-far.frag?raw";
import { SpriteBuffers } from "../sprite-buffers.js";
import { runsWithin } from "../tiles.js";
import { highlights } from "./highlights.js";

export function tankLayer(gpu: Gpu, scene: Scene): Layer {
  const buffers = new SpriteBuffers(gpu, {
    position: { type: "float", size: 2 },
    motion: { type: "int16", size: 2 },
    pose: { type: "uint16", size: 2 },
    look: { type: "uint8", size: 4 },
  });
  const shared = { vert, attributes: buffers.attributes };
  const drawWrecks = spriteCommand(gpu, { ...shared, shape: "quads", frag: tankFrag, variant: ["wrecks"] });
  const drawLiving = spriteCommand(gpu, { ...shared, shape: "quads", frag: tankFrag, variant: ["living"] });
  // From afar one pass is enough: depth keeps the living above the wrecks.
  const drawFar = spriteCommand(gpu, { ...shared, shape: "points", frag: farFrag, depth: true });
  const rings = highlights(gpu, buffers.attributes);

  return {
    draw(shot) {
      const { frame, camera, close } = shot;
      const runs = runsWithin(camera.bounds(2 * scene.ground.cellSize), frame.tiles, frame.tanks);
      buffers.hold(frame.tanks, runs);
      gpu.stats.units += buffers.count;
      for (const draw of close ? [drawWrecks, drawLiving] : [drawFar]) draw(buffers.count);
      rings.draw(shot, runs);
    },
    destroy() {
      buffers.destroy();
      rings.destroy();
    },
  };
}
