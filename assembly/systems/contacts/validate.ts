// Contacts by brute force; see core/validation.ts.
import { isSampled } from "../../core/validation";
import { Battle, Contacts, TankState } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { SLACK_PARTS } from "../../spatial/skin";

/** Once a block's pairs are weighed: each tank has had all of its own, and its slack is no more than the room round it. */
export function validatePairs(battle: Battle, first: i32, end: i32, due: i32, contacts: Contacts): void {
  const tanks = battle.tanks;
  for (let slot = first, index = 0; slot < end; slot++) {
    const listed = index < due && contacts.due[index] === slot ? contacts.pairCount[index++] : 0;
    const isFixed = tanks.state[slot] === TankState.dead || battle.types.step[tanks.type[slot]] === 0;
    if (isFixed || !isSampled(tanks.active, tanks.x[slot])) continue;
    const reach = tanks.radius[slot] + tanks.maxRadius;
    const slack = <f32>tanks.hullSlack[slot] / SLACK_PARTS;
    let count = 0;
    for (let other = 0; other < tanks.active; other++) {
      if (other === slot || tanks.state[other] === TankState.dead) continue;
      const gapSquared = lengthSquared(tanks.x[other] - tanks.x[slot], tanks.y[other] - tanks.y[slot]);
      count += <i32>(gapSquared < reach * reach);
      assert(slack === 0 || sqrt<f32>(gapSquared) - reach >= slack);
    }
    assert(listed === count);
  }
}
