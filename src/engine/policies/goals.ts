/** The host's side of assembly/policies/goals.ts. */
import type { Point } from "../../scenario/setup.js";
import type { OrderBook } from "../orders.js";
import type { World } from "../world.js";
import type { Batch } from "./batch.js";

/** Puts each tank whose goal the batch has changed under an order with that goal. */
export function changeGoals({ kernel, state }: World, book: OrderBook, batch: Batch, policy: string): void {
  if (kernel.listNewGoals(state.address, batch.address) === 0) return;
  const { hasGoal, goalX, goalY } = batch.orders;
  // A tank that is sent somewhere goes there, and does not stop to fight on the way.
  const numbers = Array.from(batch.newGoals.at, (row) => {
    const goal: Point = [goalX[row] as number, goalY[row] as number];
    return book.numberOf({
      behavior: "policy",
      policy,
      ...(hasGoal[row] ? { stops: [goal], fireOnTheMove: true } : { stops: [] }),
    });
  });
  state.input.resize(numbers.length);
  state.input.at.set(numbers);
  kernel.giveGoals(state.address, batch.address);
  book.settle();
}
