// Packs units for drawing, in tile order; src/engine/frame-types.ts describes the result.

import { enter } from "../core/enter";
import { Battle, MOTION_STEPS, Sprites, Units, WEAPON_MOUNTS } from "../generated/layout";
import { TURN } from "../math/angles";
import { clamp } from "../math/lanes";
import { attackRangeOf, mounted, NEVER_LOADED, readyAt } from "../rules/arms";
import { heightAt } from "../spatial/cells";

export function packTanks(battle: Battle): void {
  enter(battle);
  const tanks = battle.tanks;
  const sprites = battle.sprites;
  const perHalfCell: f32 = 2 * battle.ground.perCell;
  const hasKit = battle.types.anyArmor || battle.types.anyAmmo;
  countByTile(sprites, tanks.base);
  for (let slot = 0; slot < tanks.count; slot++) {
    const sprite = place(battle, tanks.base, slot, tanks.vx[slot], tanks.vy[slot]);
    const health = <u32>ceil<f64>((255 * tanks.health[slot]) / battle.types.health[tanks.type[slot]]);
    const radius = <u32>ceil<f32>(255 * tanks.radius[slot] * perHalfCell);
    const angles = turnsOf(tanks.heading[slot]) | (turnsOf(tanks.barrel[slot]) << 16);
    sprites.pose[sprite] = angles | (hasKit ? kitOf(battle, slot) : 0);
    sprites.look[sprite] = bytes(tanks.team[slot], health, radius, ticksSinceShot(battle, slot));
  }
}

export function packMissiles(battle: Battle): void {
  enter(battle);
  const missiles = battle.missiles;
  const sprites = battle.sprites;
  countByTile(sprites, missiles.base);
  for (let row = 0; row < missiles.count; row++) {
    const sprite = place(battle, missiles.base, row, missiles.vx[row], missiles.vy[row]);
    const weapon = <i32>missiles.weapon[row];
    const height = max<f32>(missiles.z[row] - heightAt(battle.ground, missiles.x[row], missiles.y[row]), 0);
    sprites.pose[sprite] = reinterpret<u32>(height);
    sprites.look[sprite] = bytes(
      missiles.team[row],
      battle.weapons.kind[weapon],
      battle.weapons.fuel[weapon] - missiles.fuel[row],
      <u32>(missiles.vz[row] < 0),
    );
  }
}

function tileOf(sprites: Sprites, units: Units, row: i32): i32 {
  const column = clamp<i32>(<i32>(units.x[row] / sprites.tileSize), 0, sprites.tileColumns - 1);
  return clamp<i32>(<i32>(units.y[row] / sprites.tileSize), 0, sprites.tileRows - 1) * sprites.tileColumns + column;
}

/** Leaves each tile's start one place on, where placing its units moves it to the next tile's start. */
function countByTile(sprites: Sprites, units: Units): void {
  const tiles = sprites.tileColumns * sprites.tileRows;
  sprites.resize(units.count);
  sprites.tileStart.resize(tiles + 1);
  const starts = sprites.tileStart.at;
  starts.fillBytes(0, 0, tiles + 2);
  for (let row = 0; row < units.count; row++) starts[tileOf(sprites, units, row) + 2] += 1;
  for (let tile = 2; tile <= tiles; tile++) starts[tile] += starts[tile - 1];
}

function place(battle: Battle, units: Units, row: i32, vx: f32, vy: f32): i32 {
  const sprites = battle.sprites;
  const next = tileOf(sprites, units, row) + 1;
  const sprite = sprites.tileStart.at[next];
  sprites.tileStart.at[next] = sprite + 1;
  sprites.id[sprite] = units.id[row];
  store<f32>(sprites.position.address(sprite), units.x[row]);
  store<f32>(sprites.position.address(sprite), units.y[row], 4);
  // A move too long to pack is shortened, not bent.
  const scale = min<f32>(battle.tickLength * <f32>MOTION_STEPS, 32767 / max<f32>(abs<f32>(vx), abs<f32>(vy)));
  sprites.motion[sprite] = (<i32>nearest<f32>(vx * scale) & 0xffff) | ((<i32>nearest<f32>(vy * scale)) << 16);
  return sprite;
}

/** The lowest four bits are left for the kit. */
function turnsOf(angle: f32): u32 {
  return (<i32>nearest<f32>(angle * (4096 / TURN)) & 0xfff) << 4;
}

function thirdsOf(armor: f64): u32 {
  return <u32>ceil<f64>(3 * armor - 0.001);
}

/** Its armour, and whether it has used up its shots, in the bits that the two angles leave. */
function kitOf(battle: Battle, slot: i32): u32 {
  const types = battle.types;
  const type = battle.tanks.type[slot];
  const isSpent = types.weapon0[type] >= 0 && attackRangeOf(battle, slot) < 0;
  const ofHeading = thirdsOf(types.armorFront[type]) | (thirdsOf(types.armorSide[type]) << 2);
  return ofHeading | (thirdsOf(types.armorRear[type]) << 16) | ((<u32>isSpent) << 18);
}

function bytes(a: u32, b: u32, c: u32, d: u32): u32 {
  return a | (min<u32>(b, 255) << 8) | (min<u32>(c, 255) << 16) | (min<u32>(d, 255) << 24);
}

function ticksSinceShot(battle: Battle, slot: i32): u32 {
  let ticks = 255;
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const weapon = mounted(battle.types, mount)[battle.tanks.type[slot]];
    if (weapon < 0) break;
    const ready = readyAt(battle.tanks, mount)[slot];
    if (ready === 0 || ready === NEVER_LOADED) continue;
    ticks = min(ticks, max(battle.tick - 1 - ready + <i32>battle.weapons.reload[weapon], 0));
  }
  return ticks;
}
