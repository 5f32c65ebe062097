// Whom a tank is told of: friends all round within earshot, the enemies that it sees, and the missiles that are coming.

import { Battle, Neighbours, ObservationBatch, Query, WeaponTraits } from "../generated/layout";
import { any, mul, splat } from "../math/lanes";
import { comesCloser } from "../spatial/packets";
import { Among, beginQuery, queryRound, querySeen } from "../spatial/query";
import { CLEAR, findBlocker } from "../spatial/rays";
import { coneOf } from "../spatial/view";

/** Farther than across the largest map. */
const EVERYWHERE: f32 = 16384;

/** A range as a squared distance. */
export function boundOf(battle: Battle, range: f32): f32 {
  return battle.policies.fullSight ? EVERYWHERE * EVERYWHERE : range * range;
}

export function boundsOf(battle: Battle, ofFriends: bool, slots: v128): v128 {
  const ranges = (ofFriends ? battle.types.earshot : battle.types.sightRange).lookUp(battle.tanks.type.gather(slots));
  return battle.policies.fullSight ? splat(EVERYWHERE * EVERYWHERE) : mul(ranges, ranges);
}

/** The question that a tank's row of one of the batch's lists answers. */
export function queryOf(battle: Battle, batch: ObservationBatch, list: Neighbours, slot: i32): Query {
  const tanks = battle.tanks;
  const bound = boundOf(
    battle,
    (list === batch.friends ? battle.types.earshot : battle.types.sightRange)[tanks.type[slot]],
  );
  if (list === batch.friends) return inline.always(queryRound(battle, slot, Among.friends, bound));
  if (list === batch.missile) {
    const query = beginQuery(batch.flyerGrid, tanks.x[slot], tanks.y[slot], tanks.team[slot], Among.enemies, bound);
    query.filter = <u32>changetype<usize>(isIncoming);
    return query;
  }
  if (battle.policies.fullSight) return queryRound(battle, slot, Among.enemies, bound);
  const query = inline.always(querySeen(battle, slot, inline.always(coneOf(battle, slot)), bound));
  query.heedsWalls = <u8>!tanks.areInTheOpen;
  return query;
}

/** Walls hide only the missiles that they would stop. */
function isIncoming(battle: Battle, query: Query, row: i32): bool {
  const missiles = battle.missiles;
  if (!any(comesCloser(battle, row, splat(missiles.x[row] - query.x), splat(missiles.y[row] - query.y)))) return false;
  if (battle.policies.fullSight || !WeaponTraits.fliesLow(missiles.kind[row])) return true;
  return findBlocker(battle.ground, query.x, query.y, missiles.x[row], missiles.y[row], false) === CLEAR;
}
