// A seeker's lock and its three laws of guidance. Each adds at most `steer` to the velocity, and keeps the speed.

import { Battle, Guidance, Homing, TankState, WeaponTraits } from "../../generated/layout";
import { leadTime, lengthOf, lengthSquared } from "../../math/geometry";
import {
  add,
  and,
  andNot,
  any,
  below,
  bitsOf,
  choose,
  clamp,
  cross,
  div,
  dot,
  equalInts,
  firstLanes,
  magnitude,
  mul,
  negate,
  or,
  root,
  signOf,
  splat,
  splatInts,
  squared,
  sub,
} from "../../math/lanes";
import { SELF_STEERED, UNGUIDED } from "../../rules/arms";
import { nearestEnemyInSight } from "../../spatial/far";

/** A target is dead astern when the sine of its angle off the tail is below this. */
const ASTERN: f32 = 1e-4;

export function guideSeekers(battle: Battle, first: i32, end: i32, homing: Homing): void {
  const missiles = battle.missiles;
  const tanks = battle.tanks;
  const weapons = battle.weapons;
  for (let row = first; row < end; row += 4) {
    const isSeeker = and(WeaponTraits.homesLanes(missiles.kind.lanes(row)), firstLanes(end - row));
    const lane = row - first;
    homing.isLocked.setLanes(lane, isSeeker);
    if (!any(isSeeker)) continue;
    let isLocked = inline.always(keepLocks(battle, row, isSeeker));
    if (weapons.anyPolicy) isLocked = andNot(isLocked, followOrders(battle, row, isSeeker));
    const target = and(missiles.target.lanes(row), isLocked);
    homing.isLocked.setLanes(lane, isLocked);
    homing.wantX.setLanes(lane, sub(tanks.x.gather(target), missiles.x.lanes(row)));
    homing.wantY.setLanes(lane, sub(tanks.y.gather(target), missiles.y.lanes(row)));
  }
  // Apart from the arithmetic, the misses of the loop above overlap.
  for (let row = first; row < end; row += 4) {
    const lane = row - first;
    const isLocked = homing.isLocked.lanes(lane);
    if (!any(isLocked)) continue;
    const weapon = and(missiles.weapon.lanes(row), isLocked);
    homing.limit.setLanes(lane, weapons.steer.gather(weapon));
    const isClever = andNot(isLocked, equalInts(weapons.guidance.lookUp(weapon), Guidance.pursuit));
    for (let lanes = bitsOf(isClever); lanes !== 0; lanes &= lanes - 1)
      anticipate(battle, row + ctz(lanes), lane + ctz(lanes), homing);
    inline.always(steer(battle, row, lane, weapons.speed.gather(weapon), homing));
  }
}

/** Steers the seekers that hold an acceleration from their policy, and gives their lanes. */
function followOrders(battle: Battle, first: i32, isSeeker: v128): v128 {
  const missiles = battle.missiles;
  const isOrdered = and(equalInts(missiles.quarry.lanes(first), SELF_STEERED), isSeeker);
  for (let lanes = bitsOf(isOrdered); lanes !== 0; lanes &= lanes - 1) {
    const row = first + ctz(lanes);
    const weapon = <i32>missiles.weapon[row];
    const asked = lengthOf(missiles.aimX[row], missiles.aimY[row]);
    const share = min<f32>(battle.tickLength, battle.weapons.steer[weapon] / (asked + <f32>1e-12));
    const vx = missiles.vx[row] + missiles.aimX[row] * share;
    const vy = missiles.vy[row] + missiles.aimY[row] * share;
    const length = lengthOf(vx, vy);
    if (length < 1e-12) continue;
    missiles.vx[row] = vx * (battle.weapons.speed[weapon] / length);
    missiles.vy[row] = vy * (battle.weapons.speed[weapon] / length);
  }
  return isOrdered;
}

/** Locks again where a target is missing or dead, and gives the lanes that then have one. */
function keepLocks(battle: Battle, row: i32, isSeeker: v128): v128 {
  const missiles = battle.missiles;
  const held = missiles.target.lanes(row);
  const state = battle.tanks.state.gather(and(i32x4.max_s(held, splatInts(0)), isSeeker));
  const isLost = and(or(equalInts(held, -1), equalInts(state, TankState.dead)), isSeeker);
  if (!any(isLost)) return isSeeker;
  for (let lanes = bitsOf(isLost); lanes !== 0; lanes &= lanes - 1) {
    const lost = row + ctz(lanes);
    if (missiles.quarry[lost] === UNGUIDED) continue;
    const range = battle.weapons.lockRange[missiles.weapon[lost]];
    missiles.target[lost] = nearestEnemyInSight(battle, missiles.x[lost], missiles.y[lost], missiles.team[lost], range);
  }
  return andNot(isSeeker, equalInts(missiles.target.lanes(row), -1));
}

/** In `homing` are the direction to steer in and how hard, as pursuit has them. The other two laws change those. */
function anticipate(battle: Battle, row: i32, lane: i32, homing: Homing): void {
  const missiles = battle.missiles;
  const weapons = battle.weapons;
  const weapon = <i32>missiles.weapon[row];
  // A seeker that its policy does not steer pursues.
  if (weapons.guidance[weapon] === Guidance.policy) return;
  const speed = weapons.speed[weapon];
  const vx = missiles.vx[row];
  const vy = missiles.vy[row];

  // The tank has made this tick's move and the missile has not, so these laws take it back to the same moment.
  const targetVx = battle.tanks.vx[missiles.target[row]];
  const targetVy = battle.tanks.vy[missiles.target[row]];
  let dx = homing.wantX[lane] - targetVx * battle.tickLength;
  let dy = homing.wantY[lane] - targetVy * battle.tickLength;
  if (weapons.guidance[weapon] === Guidance.lead) {
    const away = dx * targetVx + dy * targetVy;
    const ahead = leadTime(lengthSquared(dx, dy), away, lengthSquared(targetVx, targetVy), speed);
    dx += targetVx * ahead;
    dy += targetVy * ahead;
  } else if (dx * vx + dy * vy > 0) {
    // It turns `gain` times as fast as the line of sight does. That law cannot turn round, so pursuit does.
    const sightTurn = (dx * (targetVy - vy) - dy * (targetVx - vx)) / (lengthSquared(dx, dy) + <f32>1e-12);
    const limit = homing.limit[lane];
    homing.limit[lane] = clamp<f32>(weapons.gain[weapon] * sightTurn * speed * battle.tickLength, -limit, limit);
    dx = -vy;
    dy = vx;
  }
  homing.wantX[lane] = dx;
  homing.wantY[lane] = dy;
}

function steer(battle: Battle, row: i32, lane: i32, speed: v128, homing: Homing): void {
  const missiles = battle.missiles;
  const isLocked = homing.isLocked.lanes(lane);
  const vx = missiles.vx.lanes(row);
  const vy = missiles.vy.lanes(row);
  let dx = homing.wantX.lanes(lane);
  let dy = homing.wantY.lanes(lane);
  const isAstern = below(magnitude(cross(dx, dy, vx, vy)), mul(negate(dot(dx, dy, vx, vy)), splat(ASTERN)));
  if (any(and(isAstern, isLocked))) {
    const onLeft = signOf(i32x4.shl(missiles.rail.lanes(row), 24));
    dx = choose(isAstern, v128.xor(negate(vy), onLeft), dx);
    dy = choose(isAstern, v128.xor(vx, onLeft), dy);
  }
  const pull = div(homing.limit.lanes(lane), add(root(squared(dx, dy)), splat(1e-12)));
  const steeredX = add(vx, mul(dx, pull));
  const steeredY = add(vy, mul(dy, pull));
  const length = root(squared(steeredX, steeredY));
  const scale = div(speed, length);
  const turns = andNot(isLocked, below(length, splat(1e-12)));
  missiles.vx.setLanes(row, choose(turns, mul(steeredX, scale), vx));
  missiles.vy.setLanes(row, choose(turns, mul(steeredY, scale), vy));
}
