import type { Scene, TankSprites } from "../../engine/frame-types.js";
import { type Gpu, type Layer, type Shot, spriteCommand } from "../gpu.js";
import tankFrag from "../shaders/tank.frag?raw";
import vert from "../shaders/tank.vert?raw";
import farFrag from "../shaders/tank-far.frag?raw";
import { SpriteBuffers } from "../sprite-buffers.js";
import { type Run, tanksWithin } from "../tiles.js";
import { highlights } from "./highlights.js";

/** Draws the tanks of one frame. Those of an older one than the picture's stand still. */
function tankPainter(gpu: Gpu, isFresh: boolean) {
  const placing = new SpriteBuffers(gpu, {
    position: { type: "float", size: 2 },
    motion: { type: "int16", size: 2 },
    look: { type: "uint8", size: 4 },
  });
  const poses = new SpriteBuffers(gpu, { pose: { type: "uint16", size: 2 } });
  const swings = new SpriteBuffers(gpu, { swing: { type: "int16", size: 2 } });
  const uniforms = isFresh ? {} : { lag: 0 };
  const far = { vert, uniforms, attributes: { ...placing.attributes, ...poses.attributes } };
  const close = { ...far, attributes: { ...far.attributes, ...swings.attributes }, frag: tankFrag };
  const drawWrecks = spriteCommand(gpu, { ...close, shape: "quads", variant: ["wrecks"] });
  const drawLiving = spriteCommand(gpu, { ...close, shape: "quads", variant: ["living"] });
  // From afar one pass is enough: depth keeps the living above the wrecks.
  const drawFar = spriteCommand(gpu, { ...far, shape: "points", frag: farFrag, depth: true });
  const rings = highlights(gpu, placing.attributes, uniforms);

  return {
    draw(shot: Shot, tanks: TankSprites, runs: Run[]): void {
      if (runs.length === 0) return;
      placing.hold(tanks, runs);
      gpu.stats.units += placing.count;
      if (shot.dots > 0) {
        poses.hold(tanks, runs);
        if (shot.close) swings.hold(tanks, runs);
        for (const draw of shot.close ? [drawWrecks, drawLiving] : [drawFar]) draw(placing.count);
      }
      rings.draw(shot, tanks, runs);
    },
    destroy(): void {
      for (const resource of [placing, poses, swings, rings]) resource.destroy();
    },
  };
}

export function tankLayer(gpu: Gpu, scene: Scene): Layer {
  const fresh = tankPainter(gpu, true);
  const surveyed = tankPainter(gpu, false);
  return {
    draw(shot) {
      const { frame, survey, camera, dots, highlighted } = shot;
      if (dots === 0 && highlighted.length === 0) return;
      const [freshRuns, surveyedRuns] = tanksWithin(shot, camera.bounds(2 * scene.ground.cellSize));
      if (survey) surveyed.draw(shot, survey.tanks, surveyedRuns);
      fresh.draw(shot, frame.tanks, freshRuns);
    },
    destroy() {
      fresh.destroy();
      surveyed.destroy();
    },
  };
}
