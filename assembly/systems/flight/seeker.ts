// A seeker's lock and its three laws of guidance. Each adds at most `steer` to the velocity, and keeps the speed.
import { SELF_STEERED } from "../../core/arms";
import { Battle, Desk, Guidance, TankState, WeaponKind } from "../../generated/layout";
import { clamp, leadTime, lengthOf, lengthSquared } from "../../math/geometry";
import {
  add,
  all,
  allInts,
  any,
  below,
  bitsOf,
  both,
  choose,
  cross,
  div,
  dot,
  either,
  equalInts,
  firstLanes,
  magnitude,
  mul,
  negate,
  root,
  signOf,
  squared,
  sub,
  unless,
} from "../../math/lanes";
import { nearestEnemy } from "../../spatial/nearest";

/** A target is dead astern when the sine of its angle off the tail is below this. */
const ASTERN: f32 = 1e-4;

export function guideSeekers(battle: Battle, first: i32, end: i32, desk: Desk): void {
  const missiles = battle.missiles;
  const tanks = battle.tanks;
  const weapons = battle.weapons;
  for (let row = first; row < end; row += 4) {
    const isSeeker = both(equalInts(missiles.kind.lanes(row), WeaponKind.seeker), firstLanes(end - row));
    if (!any(isSeeker)) continue;
    let isLocked = inline.always(keepLocks(battle, row, isSeeker));
    if (weapons.anyPolicy) isLocked = unless(isLocked, followOrders(battle, row, isSeeker));
    const target = both(missiles.target.lanes(row), isLocked);
    const weapon = both(missiles.weapon.lanes(row), isLocked);
    desk.wantX.setLanes(0, sub(tanks.x.gather(target), missiles.x.lanes(row)));
    desk.wantY.setLanes(0, sub(tanks.y.gather(target), missiles.y.lanes(row)));
    desk.bound.setLanes(0, weapons.steer.gather(weapon));
    const isClever = unless(isLocked, equalInts(weapons.guidance.lookUp(weapon), Guidance.pursuit));
    for (let lanes = bitsOf(isClever); lanes !== 0; lanes &= lanes - 1)
      anticipate(battle, row + ctz(lanes), ctz(lanes), desk);
    inline.always(steer(battle, row, isLocked, weapons.speed.gather(weapon), desk));
  }
}

/** Steers the seekers that hold an acceleration from their policy, and gives their lanes. */
function followOrders(battle: Battle, first: i32, isSeeker: v128): v128 {
  const missiles = battle.missiles;
  const isOrdered = both(equalInts(missiles.quarry.lanes(first), SELF_STEERED), isSeeker);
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
  const state = battle.tanks.state.gather(both(i32x4.max_s(held, allInts(0)), isSeeker));
  const isLost = both(either(equalInts(held, -1), equalInts(state, TankState.dead)), isSeeker);
  if (!any(isLost)) return isSeeker;
  for (let lanes = bitsOf(isLost); lanes !== 0; lanes &= lanes - 1) {
    const lost = row + ctz(lanes);
    const range = battle.weapons.lockRange[missiles.weapon[lost]];
    missiles.target[lost] = nearestEnemy(
      battle.tankGrid,
      missiles.x[lost],
      missiles.y[lost],
      missiles.team[lost],
      range,
    );
  }
  return unless(isSeeker, equalInts(missiles.target.lanes(row), -1));
}

/** On the desk are the direction to steer in and how hard, as pursuit has them. The other two laws change those. */
function anticipate(battle: Battle, row: i32, lane: i32, desk: Desk): void {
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
  let dx = desk.wantX[lane] - targetVx * battle.tickLength;
  let dy = desk.wantY[lane] - targetVy * battle.tickLength;
  if (weapons.guidance[weapon] === Guidance.lead) {
    const away = dx * targetVx + dy * targetVy;
    const ahead = leadTime(lengthSquared(dx, dy), away, lengthSquared(targetVx, targetVy), speed);
    dx += targetVx * ahead;
    dy += targetVy * ahead;
  } else if (dx * vx + dy * vy > 0) {
    // It turns `gain` times as fast as the line of sight does. That law cannot turn round, so pursuit does.
    const sightTurn = (dx * (targetVy - vy) - dy * (targetVx - vx)) / (lengthSquared(dx, dy) + <f32>1e-12);
    const limit = desk.bound[lane];
    desk.bound[lane] = clamp<f32>(weapons.gain[weapon] * sightTurn * speed * battle.tickLength, -limit, limit);
    dx = -vy;
    dy = vx;
  }
  desk.wantX[lane] = dx;
  desk.wantY[lane] = dy;
}

function steer(battle: Battle, row: i32, isLocked: v128, speed: v128, desk: Desk): void {
  const missiles = battle.missiles;
  const vx = missiles.vx.lanes(row);
  const vy = missiles.vy.lanes(row);
  let dx = desk.wantX.lanes(0);
  let dy = desk.wantY.lanes(0);
  const isAstern = below(magnitude(cross(dx, dy, vx, vy)), mul(negate(dot(dx, dy, vx, vy)), all(ASTERN)));
  if (any(both(isAstern, isLocked))) {
    const onLeft = signOf(i32x4.shl(missiles.rail.lanes(row), 24));
    dx = choose(isAstern, v128.xor(negate(vy), onLeft), dx);
    dy = choose(isAstern, v128.xor(vx, onLeft), dy);
  }
  const pull = div(desk.bound.lanes(0), add(root(squared(dx, dy)), all(1e-12)));
  const steeredX = add(vx, mul(dx, pull));
  const steeredY = add(vy, mul(dy, pull));
  const length = root(squared(steeredX, steeredY));
  const scale = div(speed, length);
  const turns = unless(isLocked, below(length, all(1e-12)));
  missiles.vx.setLanes(row, choose(turns, mul(steeredX, scale), vx));
  missiles.vy.setLanes(row, choose(turns, mul(steeredY, scale), vy));
}
