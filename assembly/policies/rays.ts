// How far it is from a tank to what stops it, along rays spread evenly from its heading on.

import { Battle, ObservationBatch } from "../generated/layout";
import { cosines, sines, TURN, wrap } from "../math/angles";
import { add, and, counting, div, firstLanes, mul, splat } from "../math/lanes";
import { freeRuns } from "../spatial/free-run";

/** Agents and networks are told of nothing farther off. */
export const RAY_LENGTH: f32 = 20;

export function castRays(battle: Battle, batch: ObservationBatch, row: i32, slot: i32): void {
  const tanks = battle.tanks;
  const count = batch.rays.size;
  const isForAgents = batch.frames.size > 0 && batch.version > 0;
  const range = min<f32>(battle.types.sightRange[tanks.type[slot]], isForAgents ? RAY_LENGTH : Infinity);
  for (let ray = 0; ray < count; ray += 4) {
    const turns = div(mul(splat(TURN), f32x4.convert_i32x4_s(counting(ray))), splat(<f32>count));
    const angles = wrap(add(tanks.heading.splat(slot), and(turns, firstLanes(count - ray))));
    const runs = inline.always(
      freeRuns(battle.ground, tanks.x[slot], tanks.y[slot], cosines(angles), sines(angles), range),
    );
    // The next row may be another thread's.
    const kept = batch.rays.at.address(row * count + ray);
    if (count - ray >= 4) v128.store(kept, runs);
    else {
      v128.store32_lane(kept, runs, 0);
      if (count - ray > 1) v128.store32_lane(kept + 4, runs, 1);
      if (count - ray > 2) v128.store32_lane(kept + 8, runs, 2);
    }
  }
}
