// See core/validation.ts.
import { Aim, Battle } from "../../generated/layout";
import { lengthOf } from "../../math/geometry";
import { canHurtFromHere, isHarmless } from "../../rules/effect";

/** A target within a tank's `sureRange` needs no review. */
export function validateSureRanges(battle: Battle, first: i32, end: i32): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot++) {
    const target = tanks.target[slot];
    if (tanks.aim[slot] !== Aim.tank || target < 0) continue;
    const gap = lengthOf(tanks.x[target] - tanks.x[slot], tanks.y[target] - tanks.y[slot]);
    if (gap < battle.types.sureRange[tanks.type[slot]])
      assert(canHurtFromHere(battle, slot, target) || isHarmless(battle, slot));
  }
}
