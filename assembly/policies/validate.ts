// See core/validation.ts.

import { Column } from "../core/table";
import { Battle, Neighbours, ObservationBatch } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { unitsOf } from "../spatial/grid";
import { gridOf, insertAt } from "../spatial/query";
import { validateNearest } from "../spatial/validate-searches";
import { queryOf } from "./queries";

/** The lists of that many observers, which packets have mostly filled. */
export function validateLists(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  slots: Column<i32>,
  count: i32,
): void {
  for (let index = 0; index < count; index++) {
    const query = queryOf(battle, batch, list, slots[index]);
    const units = unitsOf(gridOf(query));
    const bound = query.bound;
    query.wanted = list.size;
    for (let place = 0; place < list.size; place++) {
      const other = list.slot[battle.tanks.batchRow[slots[index]] * list.size + place];
      if (other >= 0) insertAt(query, place, other, lengthSquared(units.x[other] - query.x, units.y[other] - query.y));
    }
    validateNearest(battle, query, bound);
  }
}
