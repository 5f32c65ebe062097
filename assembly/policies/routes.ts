// Tells each tank where its route leads.
import { blockEnd, blocksOf, parallelWith } from "../core/parallel";
import { Battle, BehaviorTraits, BLOCK, ObservationBatch, ThreadScratch } from "../generated/layout";
import { lengthOf } from "../math/geometry";
import { serveRoutes } from "../routes/distance-fields";
import { refreshWhenDue } from "../routes/planning";
import { planAside } from "../routes/steering";

/** A tank this near to the end of its route has no direction to go in. */
const ARRIVED: f32 = 0.1;

/** As in a tick: routes that lack their field ask for it, and are planned again once it is there. */
export function findRoutes(battle: Battle, batch: ObservationBatch): void {
  // Looking must not change the battle, so it goes by the last refresh, unless there has been none.
  if (battle.routes.beacons.count === 0 && battle.orders.behaviors & BehaviorTraits.seeksEnemyBits)
    refreshWhenDue(battle);
  planAll(battle, batch);
  while (battle.routes.anyWanted) {
    serveRoutes(battle);
    planAll(battle, batch);
  }
}

function planAll(battle: Battle, batch: ObservationBatch): void {
  parallelWith<ObservationBatch>(battle, blocksOf(batch.count), batch, planBlock);
}

function planBlock(battle: Battle, block: i32, scratch: ThreadScratch, batch: ObservationBatch): void {
  for (let row = block * BLOCK, end = blockEnd(block, batch.count); row < end; row++) {
    const slot = batch.slot[row];
    const point = planAside(battle, slot, scratch);
    const dx = f32x4.extract_lane(point, 0) - battle.tanks.x[slot];
    const dy = f32x4.extract_lane(point, 1) - battle.tanks.y[slot];
    const distance = lengthOf(dx, dy);
    batch.route.at[2 * row] = distance > ARRIVED ? dx / distance : 0;
    batch.route.at[2 * row + 1] = distance > ARRIVED ? dy / distance : 0;
  }
}
