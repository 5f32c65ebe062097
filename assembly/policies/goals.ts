// A policy can give each of its tanks a goal, which its built-in driver and its `route` then follow. A goal belongs to
// an order, and the host numbers those, so the kernel lists the tanks whose goal has changed and the host gives them one.
import { enter } from "../core/enter";
import { Battle, ObservationBatch } from "../generated/layout";
import { clamp } from "../math/lanes";
import { stopOf } from "../routes/travellers";
import { reassign } from "../setup/enlist";

/** Starts the orders' goals as they are now. */
export function showGoals(battle: Battle, batch: ObservationBatch): void {
  const orders = batch.orders;
  if (batch.ofMissiles || battle.stops.count === 0) {
    orders.hasGoal.fillBytes(0, 0, batch.count);
    orders.goalX.fillBytes(0, 0, batch.count);
    orders.goalY.fillBytes(0, 0, batch.count);
    return;
  }
  for (let row = 0; row < batch.count; row++) {
    const stop = stopOf(battle, batch.slot[row]);
    orders.hasGoal[row] = <u8>(stop >= 0);
    orders.goalX[row] = stop >= 0 ? battle.stops.x[stop] : 0;
    orders.goalY[row] = stop >= 0 ? battle.stops.y[stop] : 0;
  }
}

/** Brings the goals onto the map, and lists in `newGoals` the rows whose goal has changed. Gives their number. */
export function listNewGoals(battle: Battle, batch: ObservationBatch): i32 {
  enter(battle);
  const orders = batch.orders;
  const width = <f32>(battle.ground.columns * battle.ground.cellSize);
  const height = <f32>(battle.ground.rows * battle.ground.cellSize);
  const anyStops = battle.stops.count > 0;
  batch.newGoals.count = 0;
  for (let row = 0; row < batch.count && !batch.ofMissiles; row++) {
    const stop = anyStops ? stopOf(battle, batch.slot[row]) : -1;
    if (orders.hasGoal[row]) {
      // Adding 0 turns -0 into 0.
      orders.goalX[row] = clamp<f32>(orders.goalX[row], 0, width) + 0;
      orders.goalY[row] = clamp<f32>(orders.goalY[row], 0, height) + 0;
      if (stop >= 0 && orders.goalX[row] === battle.stops.x[stop] && orders.goalY[row] === battle.stops.y[stop])
        continue;
    } else if (stop < 0) continue;
    const place = batch.newGoals.append();
    batch.newGoals.at[place] = row;
  }
  return batch.newGoals.count;
}

/** Gives each listed row the order whose number is at the same place in the input. */
export function giveGoals(battle: Battle, batch: ObservationBatch): void {
  enter(battle);
  for (let place = 0; place < batch.newGoals.count; place++) {
    reassign(battle, batch.slot[batch.newGoals.at[place]], <i32>battle.input.at[place]);
  }
}
