import { fitsPoint, type Gpu, type Layer, spriteCommand } from "../gpu.js";
import frag from "../shaders/missile.frag?raw";
import vert from "../shaders/missile.vert?raw";
import { SpriteBuffers } from "../sprite-buffers.js";
import { runsWithin } from "../tiles.js";
import { greatestLift } from "../units.js";

/** Up to this many missiles keep their trails even from afar. */
const FEW = 1200;
/** A trail can reach into the view from this far outside it. */
const TRAIL_MARGIN = 16;
/** Below this zoom a shadow is too small to see. */
const SHADOW_ZOOM = 1;
/** That of the widest missile's point. */
const POINT_RADIUS = 0.9;

export function missileLayer(gpu: Gpu): Layer {
  const buffers = new SpriteBuffers(gpu, {
    position: { type: "float", size: 2 },
    motion: { type: "int16", size: 2 },
    height: { type: "float", size: 1 },
    look: { type: "uint8", size: 4 },
  });
  const shared = { vert, frag, attributes: buffers.attributes };
  const drawShadows = spriteCommand(gpu, { ...shared, shape: "quads", variant: ["shadows"] });
  const drawTrails = spriteCommand(gpu, { ...shared, shape: "quads" });
  const drawPoints = spriteCommand(gpu, { ...shared, shape: "points" });

  return {
    draw(shot) {
      const { frame, camera, close } = shot;
      const lift = greatestLift(shot);
      const bounds = camera.bounds(TRAIL_MARGIN);
      bounds.bottom += lift;
      buffers.hold(frame.missiles, runsWithin(bounds, frame.tiles, frame.missiles));
      gpu.stats.units += buffers.count;
      if (!close && buffers.count > FEW && fitsPoint(gpu, camera, POINT_RADIUS)) return drawPoints(buffers.count);
      if (lift > 0 && camera.zoom >= SHADOW_ZOOM) drawShadows(buffers.count);
      drawTrails(buffers.count);
    },
    destroy: () => buffers.destroy(),
  };
}
