// Keeps NaN and huge numbers out of the battle's state.
import { Column } from "../core/table";
import { ObservationBatch } from "../generated/layout";
import { andNot, any, atMost, bitsOf, firstLanes, magnitude, splat } from "../math/lanes";

/** Squares of numbers up to this are finite in 32 bits, and a snapshot may hold no larger. */
const LARGEST: f32 = 1e17;

function unsoundIn(values: Column<f32>, count: i32): usize {
  for (let row = 0; row < count; row += 4) {
    const isUnsound = andNot(firstLanes(count - row), atMost(magnitude(values.lanes(row)), splat(LARGEST)));
    if (any(isUnsound)) return values.address(row + ctz(bitsOf(isUnsound)));
  }
  return 0;
}

/** The address of the first number in the orders or the memory that is NaN, infinite or too large; or 0. */
export function findUnsound(batch: ObservationBatch): usize {
  const orders = batch.orders;
  return (
    unsoundIn(orders.throttle, batch.count) ||
    unsoundIn(orders.turn, batch.count) ||
    unsoundIn(orders.aim, batch.count) ||
    unsoundIn(orders.ax, batch.count) ||
    unsoundIn(orders.ay, batch.count) ||
    unsoundIn(orders.goalX, batch.count) ||
    unsoundIn(orders.goalY, batch.count) ||
    unsoundIn(batch.messages.at, batch.messages.count) ||
    unsoundIn(batch.memory.at, batch.memory.count)
  );
}
