// The features of version 0, in shares of the observer's own figures. Trained networks depend on them, so they never change.
import { Column } from "../core/table";
import { Battle, Frames, Neighbours, ObservationBatch } from "../generated/layout";
import { cosines, sines } from "../math/angles";
import { and, below, choose, cross, div, dot, min, mul, splat, splatInts, sub } from "../math/lanes";
import { healthIn, MOST_DAMAGE } from "../policies/neighbours";
import {
  across,
  FLOAT,
  featuresOf,
  findHeadings,
  putColumns,
  putDirections,
  quarterOn,
  transpose,
  VECTOR,
} from "./frames";

/** The features that a unit has of itself, and of each neighbour. */
const SELF: usize = 2 * VECTOR + FLOAT;
const NEIGHBOUR: usize = 2 * VECTOR;

/** As `encode` in features.ts. */
export function encodeVersion0(battle: Battle, batch: ObservationBatch, first: i32, end: i32): void {
  const frames = batch.frames;
  for (let row = first; row < end; row += 4) {
    inline.always(findFrames(battle, batch, row));
    inline.always(putSelves(battle, batch, row));
  }
  let at = putNeighbours(frames, first, end, SELF, batch.enemies);
  at = putNeighbours(frames, first, end, at, batch.friends);
  if (batch.missile.size > 0) at = putNeighbours(frames, first, end, at, batch.missile);
  if (batch.rays.size > 0) at = putValues<f32>(frames, first, end, at, batch.rays.at, batch.rays.size, true);
  if (batch.route.size > 0) at = putDirections(frames, first, end, at, batch.route.at);
  if (batch.heard.size > 0) at = putValues<u8>(frames, first, end, at, batch.heard.at, batch.heard.size);
  if (batch.radio.size > 0) at = putValues<f32>(frames, first, end, at, batch.radio.at, batch.radio.size);
  if (batch.declared.target) at = putNeighbours(frames, first, end, at, batch.target);
  if (batch.declared.headings) at = putHeadings(batch, first, end, at, batch.enemies);
  if (batch.declared.headings) at = putHeadings(batch, first, end, at, batch.friends);
  if (batch.claims.size > 0) at = putValues<u8>(frames, first, end, at, batch.claims.at, batch.claims.size);
  if (batch.ammo.size > 0) at = putValues<f32>(frames, first, end, at, batch.ammo.at, batch.ammo.size);
  if (batch.armor.size > 0) at = putValues<f32>(frames, first, end, at, batch.armor.at, batch.armor.size);
}

function oneOver(figures: v128): v128 {
  return div(splat(1), choose(below(splat(1e-6), figures), figures, splat(1)));
}

function findFrames(battle: Battle, batch: ObservationBatch, row: i32): void {
  const frames = batch.frames;
  const type = batch.self.type.lanes(row);
  inline.always(findHeadings(batch, row));
  if (batch.ofMissiles) {
    frames.perRange.setLanes(row, oneOver(battle.weapons.lockRange.lookUp(type)));
    frames.perSpeed.setLanes(row, oneOver(battle.weapons.speed.lookUp(type)));
    frames.perHealth.setLanes(row, oneOver(min(batch.self.health.lanes(row), splat(MOST_DAMAGE))));
  } else {
    frames.perRange.setLanes(row, oneOver(battle.types.sightRange.lookUp(type)));
    frames.perSpeed.setLanes(row, oneOver(mul(battle.types.step.lookUp(type), splat(battle.tickRate))));
    frames.perHealth.setLanes(row, oneOver(inline.always(healthIn(battle.types.health, type))));
  }
}

function putSelves(battle: Battle, batch: ObservationBatch, row: i32): void {
  const self = batch.self;
  const frames = batch.frames;
  const ground = battle.ground;
  const cos = frames.cos.lanes(row);
  const sin = frames.sin.lanes(row);
  const barrel = sub(self.barrel.lanes(row), self.heading.lanes(row));
  const health = min(mul(self.health.lanes(row), frames.perHealth.lanes(row)), splat(1));
  const speed = mul(dot(self.vx.lanes(row), self.vy.lanes(row), cos, sin), frames.perSpeed.lanes(row));
  const barrelAhead = inline.always(sines(quarterOn(barrel)));
  inline.always(putColumns(frames, row, 0, health, speed, self.timer.lanes(row), barrelAhead));
  const barrelRight = inline.always(sines(barrel));
  const x = across(battle, self.x.lanes(row), ground.columns);
  const y = across(battle, self.y.lanes(row), ground.rows);
  inline.always(putColumns(frames, row, VECTOR, barrelRight, x, y, cos));
  for (let lane = 0; lane < 4; lane++) store<f32>(featuresOf(frames, row + lane), frames.sin[row + lane], 2 * VECTOR);
}

/** This and those below write from `at` bytes into each row's features, and give where the next start. */
function putNeighbours(frames: Frames, first: i32, end: i32, at: usize, list: Neighbours): usize {
  const size = list.size;
  for (let done = 0; done < size; done += 4) {
    for (let row = first; row < end; row++) {
      const to = featuresOf(frames, row) + at + <usize>done * NEIGHBOUR;
      inline.always(putFourNeighbours(frames, row, to, list, row * size + done, size - done));
    }
  }
  return at + <usize>size * NEIGHBOUR;
}

/** Works out each feature for four neighbours at once, and turns those columns into at most `count` rows. */
function putFourNeighbours(frames: Frames, row: i32, to: usize, list: Neighbours, place: i32, count: i32): void {
  const cos = frames.cos.splat(row);
  const sin = frames.sin.splat(row);
  const perRange = frames.perRange.splat(row);
  const perSpeed = frames.perSpeed.splat(row);
  const present = f32x4.convert_i32x4_s(list.present.lanes(place));
  const dx = mul(list.dx.lanes(place), perRange);
  const dy = mul(list.dy.lanes(place), perRange);
  const distance = mul(list.distance.lanes(place), perRange);
  const vx = mul(list.vx.lanes(place), perSpeed);
  const vy = mul(list.vy.lanes(place), perSpeed);
  const health = mul(list.health.lanes(place), frames.perHealth.splat(row));
  const type = f32x4.convert_i32x4_s(list.type.lanes(place));
  inline.always(putHalves(to, count, present, dot(cos, sin, dx, dy), cross(cos, sin, dx, dy), distance));
  inline.always(putHalves(to + VECTOR, count, dot(cos, sin, vx, vy), cross(cos, sin, vx, vy), health, type));
}

function putHalves(to: usize, count: i32, a: v128, b: v128, c: v128, d: v128): void {
  inline.always(transpose(to, to + NEIGHBOUR, to + 2 * NEIGHBOUR, to + 3 * NEIGHBOUR, count, a, b, c, d));
}

function putValues<T>(
  frames: Frames,
  first: i32,
  end: i32,
  at: usize,
  values: Column<T>,
  size: i32,
  areDistances: bool = false,
): usize {
  for (let row = first; row < end; row++) {
    const to = featuresOf(frames, row) + at;
    const scale: f32 = areDistances ? frames.perRange[row] : 1;
    for (let index = 0; index < size; index++)
      store<f32>(to + <usize>index * FLOAT, <f32>values[row * size + index] * scale);
  }
  return at + <usize>size * FLOAT;
}

function putHeadings(batch: ObservationBatch, first: i32, end: i32, at: usize, list: Neighbours): usize {
  for (let row = first; row < end; row++) {
    for (let done = 0; done < list.size; done += 2) {
      const place = row * list.size + done;
      const to = featuresOf(batch.frames, row) + at + 2 * FLOAT * <usize>done;
      const angles = sub(list.heading.lanes(place), batch.self.heading.splat(row));
      const isPresent = i32x4.gt_s(list.present.lanes(place), splatInts(0));
      const pairs = v128.shuffle<i32>(and(cosines(angles), isPresent), and(sines(angles), isPresent), 0, 4, 1, 5);
      if (list.size - done > 1) v128.store(to, pairs);
      else v128.store64_lane(to, pairs, 0);
    }
  }
  return at + 2 * FLOAT * <usize>list.size;
}
