import type { Events } from "../../engine/api.js";
import { EventKind } from "../../engine/layout/enums.js";
import { EffectQueue } from "../effect-queue.js";
import type { Gpu, Layer, Shot } from "../gpu.js";
import { LIFT } from "../picture.js";
import type { Terrain } from "../terrain.js";

/** Small effects this far outside the view are kept, so that a short pan finds them playing. */
const MARGIN = 20;
/** More events than this are gone through in steps of this prime. */
const [MANY, SCATTER] = [2048, 1021];

/** Turns events into smoke, sparks, fires and blasts. */
export function effectLayer(gpu: Gpu, terrain: Terrain): Layer {
  const puffs = new EffectQueue(gpu, { name: "puff", lifetime: 0.6, most: 1024, far: "points" });
  const sparks = new EffectQueue(gpu, { name: "spark", lifetime: 0.25, most: 2048, far: "points" });
  const fires = new EffectQueue(gpu, { name: "fire", lifetime: 1.5, most: 4096, far: "points" });
  const flashes = new EffectQueue(gpu, { name: "spark", lifetime: 0.3, most: 512, far: "points" });
  const blasts = new EffectQueue(gpu, { name: "blast", lifetime: 3.5, most: 512, far: "quads" });
  const queues = [puffs, sparks, flashes, fires, blasts];
  let shown: Events | undefined;

  function add(events: Events, { scene, camera, close, dots }: Shot): void {
    const { left, right, top, bottom } = camera.bounds(MARGIN);
    // Events come in map order, so a queue that fills up would show only the top of a huge battle.
    const stride = events.count > MANY && events.count % SCATTER !== 0 ? SCATTER : 1;
    for (let done = 0, index = 0; done < events.count; done++, index = (index + stride) % events.count) {
      const kind = events.kind[index];
      const isUnseen = kind === EventKind.hit ? dots === 0 : kind === EventKind.burst && !close;
      if (kind === EventKind.launch || isUnseen) continue;
      const x = events.x[index] ?? 0;
      let y = events.y[index] ?? 0;
      const z = events.z[index] ?? 0;
      if (z > 0) y -= Math.max(0, z - terrain.heightAt(x, y)) * LIFT;
      // A tick's events are drawn from its start, as the frame blends toward its end.
      const born = ((events.tick[index] ?? 0) - 1) / scene.tickRate;

      if (kind === EventKind.blast) blasts.add(x, y, born, scene.weapons[events.weapon[index] ?? 0]?.blast ?? 0);
      else if (x < left || x > right || y < top || y > bottom) continue;
      else if (kind === EventKind.hit) sparks.add(x, y, born, 1.1);
      else if (kind === EventKind.death) (dots > 0 ? fires : flashes).add(x, y, born, 3);
      else if (kind === EventKind.intercept) fires.add(x, y, born, 5);
      else if (kind === EventKind.ruin) fires.add(x, y, born, 8);
      else puffs.add(x, y, born, 0.8);
    }
  }

  return {
    draw(shot) {
      for (const queue of queues) queue.advanceTo(shot.time);
      if (shot.events && shot.events !== shown) add(shot.events, shot);
      shown = shot.events;
      for (const queue of queues) queue.draw(shot);
    },
    destroy() {
      for (const queue of queues) queue.destroy();
    },
  };
}
