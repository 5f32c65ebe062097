// See core/validation.ts.

import { Battle, BehaviorTraits, Steering, TankState } from "../../generated/layout";
import { everyWay } from "../../spatial/cone";
import { validateNearestEnemy } from "../../spatial/validate-searches";
import { rangeLanes } from "./quarry";

/** A quarry that is within its tank's range is the nearest enemy, and otherwise none is within it. */
export function validateQuarries(battle: Battle, first: i32, end: i32, steering: Steering): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot++) {
    if (tanks.state[slot] === TankState.dead || !BehaviorTraits.hasQuarry(tanks.behavior[slot])) continue;
    const range = f32x4.extract_lane(rangeLanes(battle, slot), 0);
    const quarry = steering.gapSquared[slot - first] <= range * range ? battle.quarries.slot[slot] : -1;
    validateNearestEnemy(
      battle.tankGrid,
      tanks.x[slot],
      tanks.y[slot],
      tanks.team[slot],
      everyWay(),
      range * range,
      quarry,
    );
  }
}
