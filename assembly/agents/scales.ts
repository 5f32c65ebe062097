// The fixed scales of the features, by which a number means the same in every battle.
import { Battle } from "../generated/layout";
import { add, and, div, magnitude, max, splat, sub } from "../math/lanes";
import { damageLanes } from "../policies/neighbours";
import { transpose } from "./frames";

/** In world units, seconds and radians. Trained networks depend on them. */
export namespace Usual {
  export const distance: f32 = 30;
  export const health: f32 = 100;
  export const topSpeed: f32 = 6;
  export const turnRate: f32 = 2.0943951;
  /** A second, or a missile's. */
  export const damage: f32 = 10;
  export const velocity: f32 = 3;
  export const seconds: f32 = 1;
  /** By which a tank is within a reach, and by which a missile will miss. */
  export const margin: f32 = 5;
  export const miss: f32 = 1;
  export const flight: f32 = 0.3;
}

/** For a size: -1 at 0, 0 at the usual, and toward 1 beyond. A tenth more adds at most 0.05. */
export function relative(sizes: v128, usual: f32): v128 {
  return div(sub(sizes, splat(usual)), add(sizes, splat(usual)));
}

/** For what has a sign: 0 at 0, and ±½ at the usual. */
export function softened(values: v128, usual: f32): v128 {
  return div(values, add(magnitude(values), splat(usual)));
}

/** Four features at each of the four addresses in `to`. */
export function putFour(to: v128, a: v128, b: v128, c: v128, d: v128): void {
  const to0 = <usize>i32x4.extract_lane(to, 0);
  const to1 = <usize>i32x4.extract_lane(to, 1);
  const to2 = <usize>i32x4.extract_lane(to, 2);
  const to3 = <usize>i32x4.extract_lane(to, 3);
  inline.always(transpose(to0, to1, to2, to3, 4, a, b, c, d));
}

/** What units of four types are like: their top speed, reach, damage and armour. A missile's type is its weapon. */
export function putFigures(battle: Battle, to: v128, type: v128, ofMissiles: bool, isPresent: v128): void {
  const types = battle.types;
  const weapons = battle.weapons;
  const speed = ofMissiles
    ? relative(weapons.speed.lookUp(type), Usual.topSpeed)
    : relative(types.step.lookUp(type), Usual.topSpeed * battle.tickLength);
  const range = ofMissiles ? weapons.lockRange.lookUp(type) : max(types.attackRange.lookUp(type), splat(0));
  const reach = relative(range, Usual.distance);
  const damage = relative(ofMissiles ? damageLanes(battle, type) : types.firepower.lookUp(type), Usual.damage);
  const armor = ofMissiles ? splat(0) : types.meanArmor.lookUp(type);
  inline.always(
    putFour(to, and(speed, isPresent), and(reach, isPresent), and(damage, isPresent), and(armor, isPresent)),
  );
}
