import type { MissileSprites } from "../../engine/frame-types.js";
import { weaponTraits } from "../../scenario/weapon-traits.js";
import { fitsPoint, type Gpu, type Layer, type Shot, spriteCommand } from "../gpu.js";
import frag from "../shaders/missile.frag?raw";
import vert from "../shaders/missile.vert?raw";
import { SpriteBuffers } from "../sprite-buffers.js";
import { missilesWithin, type Run } from "../tiles.js";
import { greatestLift } from "../units.js";

/** Up to this many missiles keep their trails even from afar. */
const FEW = 1200;
/** A trail can reach into the view from this far outside it. */
const TRAIL_MARGIN = 16;
/** Below this zoom a shadow is too small to see. */
const SHADOW_ZOOM = 1;
/** That of the widest missile's point. */
const POINT_RADIUS = 0.9;

const isOfBuilding = Object.values(weaponTraits).map(({ carrier }) => carrier !== "tank");
const knownRuns = new WeakMap<MissileSprites, Run[]>();

function firedByBuildings(missiles: MissileSprites): Run[] {
  const known = knownRuns.get(missiles);
  if (known) return known;
  const runs: [number, number][] = [];
  for (let index = 0; index < missiles.count; index++) {
    if (!isOfBuilding[missiles.look[4 * index + 1] ?? 0]) continue;
    const last = runs.at(-1);
    if (last?.[1] === index) last[1]++;
    else runs.push([index, index + 1]);
  }
  knownRuns.set(missiles, runs);
  return runs;
}

/** Draws some of a frame's missiles, with trails unless they are many. */
function missilePainter(gpu: Gpu) {
  const buffers = new SpriteBuffers(gpu, {
    position: { type: "float", size: 2 },
    motion: { type: "int16", size: 2 },
    height: { type: "float", size: 1 },
    look: { type: "uint8", size: 4 },
  });
  const climbs = new SpriteBuffers(gpu, { climb: { type: "float", size: 1 } });
  const points = { vert, frag, attributes: buffers.attributes };
  const quads = { ...points, attributes: { ...buffers.attributes, ...climbs.attributes } };
  const drawShadows = spriteCommand(gpu, { ...quads, shape: "quads", variant: ["shadows"] });
  const drawTrails = spriteCommand(gpu, { ...quads, shape: "quads" });
  const drawPoints = spriteCommand(gpu, { ...points, shape: "points" });

  return {
    /** Says whether they got their trails. */
    draw(shot: Shot, runs: Run[]): boolean {
      const { frame, camera, close } = shot;
      buffers.hold(frame.missiles, runs);
      gpu.stats.units += buffers.count;
      if (!close && buffers.count > FEW && fitsPoint(gpu, camera, POINT_RADIUS)) {
        drawPoints(buffers.count);
        return false;
      }
      climbs.hold(frame.missiles, runs);
      if (greatestLift(shot) > 0 && camera.zoom >= SHADOW_ZOOM) drawShadows(buffers.count);
      drawTrails(buffers.count);
      return true;
    },
    destroy(): void {
      buffers.destroy();
      climbs.destroy();
    },
  };
}

export function missileLayer(gpu: Gpu): Layer {
  const [inView, ofBuildings] = [missilePainter(gpu), missilePainter(gpu)];
  return {
    draw(shot) {
      const bounds = shot.camera.bounds(TRAIL_MARGIN);
      bounds.bottom += greatestLift(shot);
      // Where tanks are not drawn singly, neither is their fire. What buildings fire keeps its trails from any distance.
      const haveTrails = shot.dots > 0 && inView.draw(shot, missilesWithin(shot, bounds));
      if (!haveTrails && shot.scene.buildings.length > 0) ofBuildings.draw(shot, firedByBuildings(shot.frame.missiles));
    },
    destroy() {
      inView.destroy();
      ofBuildings.destroy();
    },
  };
}
