// Packs units for drawing, four at a time; src/engine/frame-types.ts describes the result.

import { enter } from "../core/enter";
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, BLOCK, MOTION_STEPS, ThreadScratch, Units, WEAPON_MOUNTS } from "../generated/layout";
import { TURN } from "../math/angles";
import {
  and,
  below,
  choose,
  clamp,
  div,
  equalInts,
  fromDoubles,
  magnitude,
  max,
  min,
  mul,
  negate,
  or,
  splat,
  splatInts,
  sub,
  toInts,
} from "../math/lanes";
import { mounted, NEVER_LOADED, readyAt } from "../rules/arms";
import { heightAt } from "../spatial/cells";
import { listByTile } from "./tiling";

export function packTanks(battle: Battle): void {
  enter(battle);
  battle.pictures.sprites.areMissiles = 0;
  listByTile(battle);
  parallel(battle, blocksOf(battle.pictures.sprites.count), packTankBlock);
}

export function packMissiles(battle: Battle): void {
  enter(battle);
  battle.pictures.sprites.areMissiles = 1;
  listByTile(battle);
  parallel(battle, blocksOf(battle.pictures.sprites.count), packMissileBlock);
}

function packTankBlock(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const sprites = battle.pictures.sprites;
  const radiusSteps = splat(<f32>255 * 2 * battle.ground.perCell);
  for (let sprite = block * BLOCK, end = blockEnd(block, sprites.count); sprite < end; sprite += 4) {
    const slots = sprites.row.lanes(sprite);
    const type = tanks.type.gather(slots);
    packPlaces(battle, tanks.base, sprite, slots, tanks.vx.gather(slots), tanks.vy.gather(slots));

    const heading = angleSteps(tanks.heading.gather(slots), 4096);
    const barrel = angleSteps(tanks.barrel.gather(slots), 4096);
    // The lowest four bits of each are left for the kit.
    const angles = halves(i32x4.shl(heading, 4), i32x4.shl(barrel, 4));
    sprites.pose.setLanes(sprite, types.anyArmor || types.anyAmmo ? or(angles, kitOf(battle, slots, type)) : angles);

    const mostTurn = types.turnStep.lookUp(type);
    const turn = clamp(tanks.turn.gather(slots), negate(mostTurn), mostTurn);
    const spin = choose(equalInts(types.barrelStep.lookUp(type), 0), turn, tanks.spin.gather(slots));
    sprites.swing.setLanes(sprite, halves(angleSteps(turn, 65536), angleSteps(spin, 65536)));

    const share = div(narrowed(tanks.health, slots), narrowed(types.health, type));
    const health = toInts(f32x4.ceil(mul(share, splat(255))));
    const radius = toInts(f32x4.ceil(mul(tanks.radius.gather(slots), radiusSteps)));
    sprites.look.setLanes(sprite, bytes(tanks.team.gather(slots), health, radius, ticksSinceShot(battle, slots, type)));
  }
}

function packMissileBlock(battle: Battle, block: i32, _scratch: ThreadScratch): void {
  const missiles = battle.missiles;
  const weapons = battle.weapons;
  const sprites = battle.pictures.sprites;
  for (let sprite = block * BLOCK, end = blockEnd(block, sprites.count); sprite < end; sprite += 4) {
    const rows = sprites.row.lanes(sprite);
    packPlaces(battle, missiles.base, sprite, rows, missiles.vx.gather(rows), missiles.vy.gather(rows));
    const vz = missiles.vz.gather(rows);
    sprites.pose.setLanes(sprite, max(sub(missiles.z.gather(rows), groundUnder(battle, rows)), splat(0)));
    sprites.swing.setLanes(sprite, mul(vz, splat(battle.tickLength)));
    const flown = i32x4.sub(weapons.fuel.gather(missiles.weapon.gather(rows)), missiles.fuel.gather(rows));
    const isDiving = and(below(vz, splat(0)), splatInts(1));
    sprites.look.setLanes(sprite, bytes(missiles.team.gather(rows), missiles.kind.gather(rows), flown, isDiving));
  }
}

function packPlaces(battle: Battle, units: Units, sprite: i32, rows: v128, vx: v128, vy: v128): void {
  const sprites = battle.pictures.sprites;
  const x = units.x.gather(rows);
  const y = units.y.gather(rows);
  sprites.id.setLanes(sprite, units.id.gather(rows));
  sprites.position.setVector(sprite, v128.shuffle<f32>(x, y, 0, 4, 1, 5));
  sprites.position.setVector(sprite + 2, v128.shuffle<f32>(x, y, 2, 6, 3, 7));
  // A move too long to pack is shortened, not bent.
  const longest = div(splat(32767), max(magnitude(vx), magnitude(vy)));
  const scale = min(splat(battle.tickLength * <f32>MOTION_STEPS), longest);
  sprites.motion.setLanes(sprite, halves(toInts(mul(vx, scale)), toInts(mul(vy, scale))));
}

function groundUnder(battle: Battle, rows: v128): v128 {
  const ground = battle.ground;
  if (ground.heights.count === 0) return splat(0);
  const x = battle.missiles.x.gather(rows);
  const y = battle.missiles.y.gather(rows);
  return f32x4(
    heightAt(ground, f32x4.extract_lane(x, 0), f32x4.extract_lane(y, 0)),
    heightAt(ground, f32x4.extract_lane(x, 1), f32x4.extract_lane(y, 1)),
    heightAt(ground, f32x4.extract_lane(x, 2), f32x4.extract_lane(y, 2)),
    heightAt(ground, f32x4.extract_lane(x, 3), f32x4.extract_lane(y, 3)),
  );
}

/** The rows of an f64 column that the four lanes name, as f32. */
function narrowed(column: Column<f64>, rows: v128): v128 {
  return fromDoubles(column.gatherLow(rows), column.gatherHigh(rows));
}

function angleSteps(angle: v128, stepsATurn: f32): v128 {
  return toInts(mul(angle, splat(stepsATurn / TURN)));
}

function halves(low: v128, high: v128): v128 {
  return or(and(low, splatInts(0xffff)), i32x4.shl(high, 16));
}

function byteAt(value: v128, shift: i32): v128 {
  return i32x4.shl(i32x4.min_u(value, splatInts(255)), shift);
}

function bytes(a: v128, b: v128, c: v128, d: v128): v128 {
  return or(or(a, byteAt(b, 8)), or(byteAt(c, 16), byteAt(d, 24)));
}

function thirdsAt(armor: Column<f64>, type: v128, shift: i32): v128 {
  return i32x4.shl(toInts(f32x4.ceil(sub(mul(narrowed(armor, type), splat(3)), splat(0.001)))), shift);
}

/** Its armour, and whether it has used up its shots, in the bits that the two angles leave. */
function kitOf(battle: Battle, slots: v128, type: v128): v128 {
  const types = battle.types;
  let isSpent = and(i32x4.ge_s(types.weapon0.lookUp(type), splatInts(0)), splatInts(types.anyAmmo ? 1 << 18 : 0));
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    isSpent = and(isSpent, equalInts(readyAt(battle.tanks, mount).gather(slots), NEVER_LOADED));
  }
  const ofHeading = or(thirdsAt(types.armorFront, type, 0), thirdsAt(types.armorSide, type, 2));
  return or(ofHeading, or(thirdsAt(types.armorRear, type, 16), isSpent));
}

function ticksSinceShot(battle: Battle, slots: v128, type: v128): v128 {
  const none = splatInts(0);
  let ticks = splatInts(255);
  for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
    const weapon = mounted(battle.types, mount).lookUp(type);
    if (i32x4.all_true(i32x4.lt_s(weapon, none))) break;
    const ready = readyAt(battle.tanks, mount).gather(slots);
    const reload = i32x4.trunc_sat_f32x4_s(narrowed(battle.weapons.reload, i32x4.max_s(weapon, none)));
    const since = i32x4.max_s(i32x4.add(i32x4.sub(splatInts(battle.tick - 1), ready), reload), none);
    ticks = choose(or(equalInts(ready, 0), equalInts(ready, NEVER_LOADED)), ticks, i32x4.min_s(ticks, since));
  }
  return ticks;
}
