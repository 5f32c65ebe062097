// Finds the pairs of hulls that may touch. A tank with room round it looks again only when that slack is spent; see
// spatial/skin.ts.

import { listLanes, listValues } from "../../core/lists";
import { VALIDATES } from "../../core/validation";
import { Battle, BLOCK, Contacts, TankState } from "../../generated/layout";
import {
  add,
  and,
  andNot,
  below,
  counting,
  equalInts,
  firstLanes,
  max,
  min,
  mul,
  or,
  reduceMin,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { findBoxes, MARGIN, tagOf } from "../../spatial/grid";
import { skinOf, spendSlacks, toSlack } from "../../spatial/skin";
import { pairOf, weighPairs } from "./narrow-phase";
import { validatePairs } from "./validate";

const MOST_PAIRS = 4 * BLOCK - 4;

/** Has each pair weighed, for the block's own tank in it. It lists those tanks in `touching`, and gives their number. */
export function findPairs(battle: Battle, first: i32, end: i32, contacts: Contacts): i32 {
  spendSlacks(battle, battle.tanks.hullSlack, first, end);
  const due = listDue(battle, first, end, contacts);
  boundHulls(battle, due, contacts);
  contacts.pairs.nextRow = contacts.pairs.nextEntry = 0;
  while (contacts.pairs.nextRow < due) weighPairs(battle, listPairs(battle, due, contacts), due, contacts);
  const touching = keepSlacks(battle, due, contacts);
  if (VALIDATES) validatePairs(battle, first, end, due, contacts);
  return touching;
}

function listDue(battle: Battle, first: i32, end: i32, contacts: Contacts): i32 {
  const tanks = battle.tanks;
  let due = 0;
  for (let slot = first; slot < end; slot += 4) {
    let isFixed = equalInts(tanks.state.lanes(slot), TankState.dead);
    if (battle.types.anyImmobile) isFixed = or(isFixed, equalInts(battle.types.step.gather(tanks.type.lanes(slot)), 0));
    const isSpent = and(equalInts(tanks.hullSlack.lanes(slot), 0), firstLanes(end - slot));
    due = inline.always(listLanes(contacts.due, due, slot, andNot(isSpent, isFixed)));
  }
  return due;
}

/**
 * Finds the bins within each listed tank's reach and its skin. One that was pushed in the last tick would hardly get any
 * slack, and has no skin, which takes 3% off `siege`.
 */
function boundHulls(battle: Battle, due: i32, contacts: Contacts): void {
  const tanks = battle.tanks;
  const skin = splat(skinOf(battle));
  const maxRadius = splat(tanks.maxRadius);
  contacts.due.setLanes(due, contacts.due.splat(0));
  for (let index = 0; index < due; index += 4) {
    const slots = contacts.due.lanes(index);
    const x = tanks.x.gather(slots);
    const y = tanks.y.gather(slots);
    const reach = add(tanks.mixedRadii ? tanks.radius.gather(slots) : maxRadius, maxRadius);
    contacts.reach.setLanes(index, reach);
    const ownSkin = and(skin, equalInts(tanks.pushX.gather(slots), 0));
    contacts.skin.setLanes(index, ownSkin);
    inline.always(findBoxes(battle.tankGrid, x, y, add(add(reach, ownSkin), splat(MARGIN)), contacts.boxes, index));
    contacts.nearestSquared.setLanes(index, splat(Infinity));
    for (let row = 0; row < 4; row++) contacts.totals.at.setLanes(4 * (index + row), splatInts(0));
    contacts.kinds.setLanes(index, splatInts(0));
    if (VALIDATES) contacts.pairCount.setLanes(index, splatInts(0));
  }
}

/** Lists pairs until there is no more room. It calls nothing, so all that it needs stays in registers: 2% of `war`. */
function listPairs(battle: Battle, due: i32, contacts: Contacts): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const pairs = contacts.pairs;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  let listed = 0;
  for (let index = pairs.nextRow, from = pairs.nextEntry; index < due; index++, from = 0) {
    const slot = contacts.due[index];
    const x = tanks.x.splat(slot);
    const y = tanks.y.splat(slot);
    const ownTag = splatInts(tagOf(slot, tanks.team[slot]));
    const bound = mul(contacts.reach.splat(index), contacts.reach.splat(index));
    const lastBin = contacts.boxes.lastBin[index];
    const width = contacts.boxes.width[index];
    const owner = splatInts(pairOf(index, 0));
    let least = contacts.nearestSquared.splat(index);
    let bin = contacts.boxes.firstBin[index];
    do {
      let entry = max(starts[bin], from);
      const end = starts[bin + width];
      const ends = or(owner, splatInts(end));
      let candidates = or(owner, counting(entry));
      do {
        // No comparison holds for the NaN that a true mask is.
        const isSelf = i32x4.eq(tags.lanes(entry), ownTag);
        const gapSquared = or(squared(sub(entryX.lanes(entry), x), sub(entryY.lanes(entry), y)), isSelf);
        least = min(least, gapSquared);
        const mayTouch = and(below(gapSquared, bound), i32x4.lt_s(candidates, ends));
        listed = inline.always(listValues(pairs.at, listed, candidates, mayTouch));
        candidates = i32x4.add(candidates, splatInts(4));
        entry += 4;
        if (listed < MOST_PAIRS) continue;
        contacts.nearestSquared[index] = reduceMin(least);
        pairs.nextRow = index;
        pairs.nextEntry = min(entry, end);
        return listed;
      } while (entry < end);
      bin += columns;
    } while (bin <= lastBin);
    contacts.nearestSquared[index] = reduceMin(least);
  }
  pairs.nextRow = due;
  return listed;
}

function keepSlacks(battle: Battle, due: i32, contacts: Contacts): i32 {
  const slacks = battle.tanks.hullSlack;
  let touching = 0;
  for (let index = 0; index < due; index += 4) {
    const nearest = contacts.nearestSquared.lanes(index);
    const reach = contacts.reach.lanes(index);
    const isTouching = and(below(nearest, mul(reach, reach)), firstLanes(due - index));
    touching = inline.always(listLanes(contacts.touching, touching, index, isTouching));
    contacts.slack.setLanes(index, toSlack(min(sub(root(nearest), reach), contacts.skin.lanes(index))));
  }
  for (let index = 0; index < due; index++) slacks[contacts.due[index]] = <u8>contacts.slack[index];
  return touching;
}
