// Cruise missiles and nukes fly set paths to a point on the ground.
import { Battle, Fate, Flight } from "../../generated/layout";
import { lengthOf } from "../../math/geometry";
import { heightAt } from "../../spatial/cells";

/** The ground under a path is looked at this many times a cell. */
const LOOKS_PER_CELL: f32 = 4;

export function flyCruise(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const weapon = <i32>missiles.weapon[row];
  const speed = battle.weapons.speed[weapon];
  const step = speed * battle.tickLength;
  const dx = missiles.aimX[row] - missiles.x[row];
  const dy = missiles.aimY[row] - missiles.y[row];
  const distance = lengthOf(dx, dy);
  const aimZ = heightAt(battle.ground, missiles.aimX[row], missiles.aimY[row]);
  const perDistance: f32 = 1 / (distance + <f32>1e-12);

  // In short stages, so that a fast missile follows the same path as a slow one and misses no ridge.
  const path = min<f32>(step, distance);
  const stages = battle.ground.heights.count > 0 ? <i32>(path * battle.ground.perCell * LOOKS_PER_CELL) + 1 : 1;
  const startX = missiles.x[row];
  const startY = missiles.y[row];
  const startZ = missiles.z[row];
  const ceiling = max<f32>(battle.weapons.altitude[weapon], startZ);
  for (let stage = 1; stage <= stages && missiles.fate[row] === Fate.flying; stage++) {
    const flown = (path * <f32>stage) / <f32>stages;
    const cruising = min<f32>(startZ + flown, ceiling);
    const diving = aimZ + distance - flown;
    const x = startX + dx * perDistance * flown;
    const y = startY + dy * perDistance * flown;
    const z = max<f32>(min<f32>(cruising, diving), startZ - flown);
    missiles.state[row] = diving < cruising ? Flight.diving : cruising < ceiling ? Flight.climbing : Flight.crossing;
    moveTo(battle, row, x, y, z);
    if (z < heightAt(battle.ground, x, y)) missiles.fate[row] = Fate.exploded;
  }
  missiles.vx[row] = dx * perDistance * speed;
  missiles.vy[row] = dy * perDistance * speed;
  missiles.vz[row] = (missiles.z[row] - startZ) * battle.tickRate;
  if (distance <= step && missiles.fate[row] === Fate.flying) land(battle, row);
}

export function flyNuke(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const weapon = <i32>missiles.weapon[row];
  const startX = missiles.x[row];
  const startY = missiles.y[row];
  const startZ = missiles.z[row];

  // What is left of the tick's flight after one leg carries into the next.
  let left = battle.weapons.speed[weapon] * battle.tickLength;
  if (missiles.state[row] === Flight.climbing) {
    const rise = max<f32>(battle.weapons.altitude[weapon] - startZ, 0);
    missiles.z[row] += min<f32>(rise, left);
    if (rise <= left) missiles.state[row] = Flight.crossing;
    left -= min<f32>(rise, left);
  }
  if (missiles.state[row] === Flight.crossing) {
    const dx = missiles.aimX[row] - startX;
    const dy = missiles.aimY[row] - startY;
    const distance = lengthOf(dx, dy);
    if (distance <= left) {
      moveTo(battle, row, missiles.aimX[row], missiles.aimY[row], missiles.z[row]);
      missiles.state[row] = Flight.diving;
      left -= distance;
    } else {
      moveTo(battle, row, startX + (dx * left) / distance, startY + (dy * left) / distance, missiles.z[row]);
    }
  }
  if (missiles.state[row] === Flight.diving) missiles.z[row] -= left;

  missiles.vx[row] = (missiles.x[row] - startX) * battle.tickRate;
  missiles.vy[row] = (missiles.y[row] - startY) * battle.tickRate;
  missiles.vz[row] = (missiles.z[row] - startZ) * battle.tickRate;
  const groundZ = heightAt(battle.ground, missiles.x[row], missiles.y[row]);
  if (missiles.state[row] === Flight.diving && missiles.z[row] <= groundZ) land(battle, row);
  else if (missiles.z[row] < groundZ) missiles.fate[row] = Fate.exploded;
}

function moveTo(battle: Battle, row: i32, x: f32, y: f32, z: f32): void {
  battle.missiles.x[row] = x;
  battle.missiles.y[row] = y;
  battle.missiles.z[row] = z;
}

function land(battle: Battle, row: i32): void {
  const x = battle.missiles.aimX[row];
  const y = battle.missiles.aimY[row];
  moveTo(battle, row, x, y, heightAt(battle.ground, x, y));
  battle.missiles.fate[row] = Fate.exploded;
}
