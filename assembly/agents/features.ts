// Flattens what a unit observes into numbers from -1 to 1, in its own frame. The learning environment and networks both
// read these, so a network meets the very bits that it was trained on. Their names are in layout/features.ts.
import { Aim, Battle, Neighbours, ObservationBatch, WEAPON_MOUNTS } from "../generated/layout";
import { sines } from "../math/angles";
import { lengthOf } from "../math/geometry";
import { and, div, dot, equalInts, first, max, min, splat, splatInts, sub } from "../math/lanes";
import { healthIn } from "../policies/neighbours";
import { RAY_LENGTH } from "../policies/rays";
import { nearestEnemyFlag } from "../policies/routes";
import { encodeVersion0 } from "./features-v0";
import { across, FLOAT, featuresOf, findHeadings, putColumns, putDirections, quarterOn, VECTOR } from "./frames";
import { putMissiles, putNeighbours } from "./neighbour-features";
import { putFigures, relative, softened, Usual } from "./scales";

/**
 * Writes the features of some rows of a batch that has been observed, each from its `frames.address` on. Rows go four at
 * a time, so up to three after the last need an address too. Each part takes the bytes into a row at which it starts,
 * and gives where the next does.
 */
export function encode(battle: Battle, batch: ObservationBatch, first: i32, end: i32): void {
  if (batch.version === 0) {
    encodeVersion0(battle, batch, first, end);
    return;
  }
  for (let row = first; row < end; row += 4) inline.always(putSelves(battle, batch, row));
  let at: usize = 3 * VECTOR;
  if (batch.declared.place) at = putPlaces(battle, batch, first, end, at);
  if (batch.declared.counts) at = putCounts(batch, first, end, at);
  if (batch.route.size > 0) at = putDirections(batch.frames, first, end, at, batch.route.at);
  if (batch.rays.size > 0) at = putRays(battle, batch, first, end, at);
  if (batch.ammo.size > 0) at = putAmmo(batch, first, end, at);
  if (batch.declared.flags) at = putFlags(battle, batch, first, end, at);
  if (batch.missile.size > 0) at = putMissiles(batch, first, end, at);
  at = putNeighbours(battle, batch, batch.target, first, end, at);
  at = putNeighbours(battle, batch, batch.enemies, first, end, at);
  putNeighbours(battle, batch, batch.friends, first, end, at);
}

function putSelves(battle: Battle, batch: ObservationBatch, row: i32): void {
  const self = batch.self;
  const frames = batch.frames;
  const types = battle.types;
  const slots = batch.slot.lanes(row);
  const type = self.type.lanes(row);
  const health = self.health.lanes(row);
  inline.always(findHeadings(batch, row));
  let share = splat(1);
  let turnRate = splat(0);
  let besieges = splat(0);
  if (batch.ofMissiles) {
    frames.reach.setLanes(row, battle.weapons.lockRange.lookUp(type));
    frames.target.setLanes(row, battle.missiles.target.gather(slots));
  } else {
    frames.reach.setLanes(row, max(types.attackRange.lookUp(type), splat(0)));
    frames.target.setLanes(row, battle.tanks.target.gather(slots));
    share = min(div(health, inline.always(healthIn(types.health, type))), share);
    turnRate = relative(types.turnStep.lookUp(type), Usual.turnRate * battle.tickLength);
    besieges = and(equalInts(battle.tanks.aim.gather(slots), Aim.building), splat(1));
  }
  const forward = dot(self.vx.lanes(row), self.vy.lanes(row), frames.cos.lanes(row), frames.sin.lanes(row));
  const speed = softened(forward, Usual.velocity);
  const reload = softened(self.timer.lanes(row), Usual.seconds);
  inline.always(putColumns(frames, row, 0, relative(health, Usual.health), share, speed, reload));
  const barrel = sub(self.barrel.lanes(row), self.heading.lanes(row));
  const barrelAhead = inline.always(sines(quarterOn(barrel)));
  inline.always(putColumns(frames, row, VECTOR, barrelAhead, inline.always(sines(barrel)), besieges, turnRate));
  const to = i32x4.add(frames.address.lanes(row), splatInts(2 * <i32>VECTOR));
  inline.always(putFigures(battle, to, type, batch.ofMissiles !== 0, splatInts(-1)));
}

function putPlaces(battle: Battle, batch: ObservationBatch, first: i32, end: i32, at: usize): usize {
  const frames = batch.frames;
  for (let row = first; row < end; row += 4) {
    const x = across(battle, batch.self.x.lanes(row), battle.ground.columns);
    const y = across(battle, batch.self.y.lanes(row), battle.ground.rows);
    putColumns(frames, row, at, x, y, frames.cos.lanes(row), frames.sin.lanes(row));
  }
  return at + VECTOR;
}

/** The share of a row's places in a list that are taken. */
export function fullnessOf(list: Neighbours, row: i32): f32 {
  let taken = 0;
  for (let index = 0; index < list.size; index++) taken += <i32>list.present[row * list.size + index];
  return <f32>taken / <f32>max(list.size, 1);
}

function putCounts(batch: ObservationBatch, first: i32, end: i32, at: usize): usize {
  for (let row = first; row < end; row++) {
    store<f32>(featuresOf(batch.frames, row) + at, fullnessOf(batch.enemies, row));
    store<f32>(featuresOf(batch.frames, row) + at, fullnessOf(batch.friends, row), FLOAT);
  }
  return at + 2 * FLOAT;
}

/** A ray is 1 at a wall, and 0 at its end. */
function putRays(battle: Battle, batch: ObservationBatch, first: i32, end: i32, at: usize): usize {
  const size = batch.rays.size;
  for (let row = first; row < end; row++) {
    const to = featuresOf(batch.frames, row) + at;
    const seen: f32 = batch.ofMissiles ? 0 : min<f32>(battle.types.sightRange[batch.self.type[row]], RAY_LENGTH);
    for (let ray = 0; ray < size; ray++) {
      const run = batch.rays.at[row * size + ray];
      store<f32>(to + <usize>ray * FLOAT, select<f32>(1 - run * (1 / RAY_LENGTH), 0, run < seen));
    }
  }
  return at + <usize>size * FLOAT;
}

function putAmmo(batch: ObservationBatch, first: i32, end: i32, at: usize): usize {
  for (let row = first; row < end; row++) {
    for (let mount = 0; mount < WEAPON_MOUNTS; mount++)
      store<f32>(featuresOf(batch.frames, row) + at + <usize>mount * FLOAT, batch.ammo.at[row * WEAPON_MOUNTS + mount]);
  }
  return at + <usize>WEAPON_MOUNTS * FLOAT;
}

function flagFeatures(battle: Battle, batch: ObservationBatch, row: i32, team: i32): v128 {
  if (team < 0 || !battle.teams.hasFlag[team]) return splat(0);
  const dx = battle.teams.flagX[team] - batch.self.x[row];
  const dy = battle.teams.flagY[team] - batch.self.y[row];
  const distance = lengthOf(dx, dy);
  const cos = batch.frames.cos[row] / max<f32>(distance, 1e-6);
  const sin = batch.frames.sin[row] / max<f32>(distance, 1e-6);
  return f32x4(1, dx * cos + dy * sin, dy * cos - dx * sin, first(relative(splat(distance), Usual.distance)));
}

function putFlags(battle: Battle, batch: ObservationBatch, first: i32, end: i32, at: usize): usize {
  for (let row = first; row < end; row++) {
    const to = featuresOf(batch.frames, row) + at;
    v128.store(
      to,
      flagFeatures(
        battle,
        batch,
        row,
        nearestEnemyFlag(battle, batch.self.team[row], batch.self.x[row], batch.self.y[row]),
      ),
    );
    v128.store(to, flagFeatures(battle, batch, row, batch.self.team[row]), VECTOR);
  }
  return putDirections(batch.frames, first, end, at + 2 * VECTOR, batch.flagRoute.at);
}
