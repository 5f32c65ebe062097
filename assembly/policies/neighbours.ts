// Writes what an observer at (x, y) is told of another unit.
import { Battle, HEALTH_PARTS, Neighbours, TankState } from "../generated/layout";
import { lengthOf } from "../math/geometry";

/** Stands for "lethal", which is infinite in the kernel. */
const MOST_DAMAGE: f64 = 1e9;

export function healthOf(battle: Battle, slot: i32): f32 {
  return <f32>(battle.tanks.health[slot] / <f64>HEALTH_PARTS);
}

export function damageOf(battle: Battle, row: i32): f32 {
  return <f32>min<f64>(battle.weapons.damage[battle.missiles.weapon[row]] / <f64>HEALTH_PARTS, MOST_DAMAGE);
}

export function isLiving(battle: Battle, slot: i32): bool {
  return slot >= 0 && battle.tanks.state[slot] !== TankState.dead;
}

function livingId(battle: Battle, slot: i32): i32 {
  return isLiving(battle, slot) ? battle.tanks.id[slot] : -1;
}

function notePlace(list: Neighbours, place: i32, id: i32, dx: f32, dy: f32): void {
  list.present[place] = <u8>(id >= 0);
  list.id[place] = id;
  list.dx[place] = dx;
  list.dy[place] = dy;
  list.distance[place] = lengthOf(dx, dy);
}

export function noteTank(
  battle: Battle,
  list: Neighbours,
  place: i32,
  slot: i32,
  x: f32,
  y: f32,
  isFriend: bool,
): void {
  const tanks = battle.tanks;
  inline.always(notePlace(list, place, tanks.id[slot], tanks.x[slot] - x, tanks.y[slot] - y));
  list.type[place] = tanks.type[slot];
  list.vx[place] = tanks.vx[slot];
  list.vy[place] = tanks.vy[slot];
  list.health[place] = healthOf(battle, slot);
  list.target[place] = isFriend ? livingId(battle, tanks.target[slot]) : -1;
}

export function noteMissile(battle: Battle, list: Neighbours, place: i32, row: i32, x: f32, y: f32): void {
  const missiles = battle.missiles;
  notePlace(list, place, missiles.id[row], missiles.x[row] - x, missiles.y[row] - y);
  list.type[place] = missiles.weapon[row];
  list.vx[place] = missiles.vx[row];
  list.vy[place] = missiles.vy[row];
  list.health[place] = damageOf(battle, row);
  list.target[place] = livingId(battle, missiles.target[row]);
}

/** Empties an observer's places from the `found`th on. */
export function noteNobody(list: Neighbours, row: i32, found: i32): void {
  for (let place = row * list.size + found, end = (row + 1) * list.size; place < end; place++) {
    inline.always(notePlace(list, place, -1, 0, 0));
    list.type[place] = 0;
    list.vx[place] = 0;
    list.vy[place] = 0;
    list.health[place] = 0;
    list.target[place] = -1;
  }
}
