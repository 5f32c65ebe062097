// See core/validation.ts.
import { Column } from "../core/table";
import { Battle, Neighbours } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { Among, insertAt, queryRound, queryView } from "../spatial/query";
import { validateNearest } from "../spatial/validate-searches";

/** The lists of a small battle's observers, which the search of all pairs has mostly filled. */
export function validateLists(battle: Battle, list: Neighbours, ofFriends: bool, slots: Column<i32>, count: i32): void {
  const tanks = battle.tanks;
  for (let index = 0; index < count; index++) {
    const slot = slots[index];
    const range = (ofFriends ? battle.types.earshot : battle.types.sightRange)[tanks.type[slot]];
    const query = ofFriends ? queryRound(battle, slot, Among.friends, range * range) : queryView(battle, slot, range);
    query.heedsWalls &= battle.ground.hasObstacles;
    query.wanted = list.size;
    for (let place = 0; place < list.size; place++) {
      const other = list.slot[tanks.batchRow[slot] * list.size + place];
      if (other >= 0) insertAt(query, place, other, lengthSquared(tanks.x[other] - query.x, tanks.y[other] - query.y));
    }
    validateNearest(battle, query, range * range);
  }
}
