// Flattens what a unit observes into numbers of about -1 to 1, in its own frame. The learning environment and networks
// both read these, so a network meets the very bits that it was trained on. Their names are in layout/observations.ts.
import { Column } from "../core/table";
import { Battle, HEALTH_PARTS, Neighbours, ObservationBatch } from "../generated/layout";
import { cosines, HALF_TURN, sines } from "../math/angles";
import { and, clamp, cross, dot, first, lane0, lane1, lane2, mul, splat, splatInts, sub } from "../math/lanes";
import { MOST_DAMAGE } from "../policies/neighbours";

const FLOAT: usize = sizeof<f32>();

/** A neighbour has this many features: two vectors. */
const NEIGHBOUR: usize = 8 * FLOAT;

/** One over a unit's own range, speed and full health, by which all that it observes is scaled. */
function scalesOf(battle: Battle, batch: ObservationBatch, row: i32): v128 {
  const type = <i32>batch.self.type[row];
  const types = battle.types;
  const weapons = battle.weapons;
  const figures = batch.ofMissiles
    ? f32x4(weapons.lockRange[type], weapons.speed[type], min<f32>(batch.self.health[row], MOST_DAMAGE), 1)
    : f32x4(types.sightRange[type], types.step[type] * battle.tickRate, <f32>(types.health[type] / HEALTH_PARTS), 1);
  return f32x4.div(splat(1), v128.bitselect(figures, splat(1), f32x4.gt(figures, splat(1e-6))));
}

/** Writes the features of one row of a batch that has been observed, as floats from the address `to` on. */
export function encode(battle: Battle, batch: ObservationBatch, row: i32, to: usize): void {
  const self = batch.self;
  const scales = inline.always(scalesOf(battle, batch, row));
  const heading = self.heading[row];
  const barrel = self.barrel[row] - heading;
  const turns = sines(f32x4(heading + HALF_TURN / 2, heading, barrel + HALF_TURN / 2, barrel));
  const cos = f32x4.extract_lane(turns, 0);
  const sin = f32x4.extract_lane(turns, 1);
  const width = <f32>(battle.ground.columns * battle.ground.cellSize);
  const height = <f32>(battle.ground.rows * battle.ground.cellSize);

  let at = to;
  at = put(at, min<f32>(self.health[row] * f32x4.extract_lane(scales, 2), 1));
  at = put(at, (self.vx[row] * cos + self.vy[row] * sin) * f32x4.extract_lane(scales, 1));
  at = put(at, self.timer[row]);
  at = put(at, f32x4.extract_lane(turns, 2));
  at = put(at, f32x4.extract_lane(turns, 3));
  at = put(at, clamp<f32>((2 * self.x[row]) / width - 1, -1, 1));
  at = put(at, clamp<f32>((2 * self.y[row]) / height - 1, -1, 1));
  at = put(at, cos);
  at = put(at, sin);
  at = inline.always(putNeighbours(at, batch.enemies, row, turns, scales));
  at = inline.always(putNeighbours(at, batch.friends, row, turns, scales));
  if (batch.missile.size > 0) at = putNeighbours(at, batch.missile, row, turns, scales);
  if (batch.rays.size > 0) at = putValues<f32>(at, batch.rays.at, batch.rays.size, row, first(scales));
  if (batch.route.size > 0) at = putDirection(at, batch.route.at[2 * row], batch.route.at[2 * row + 1], cos, sin);
  if (batch.heard.size > 0) at = putValues<u8>(at, batch.heard.at, batch.heard.size, row, 1);
  if (batch.radio.size > 0) at = putValues<f32>(at, batch.radio.at, batch.radio.size, row, 1);
  if (batch.declared.target) at = putNeighbours(at, batch.target, row, turns, scales);
  if (batch.declared.headings)
    at = putHeadings(putHeadings(at, batch.enemies, row, heading), batch.friends, row, heading);
  if (batch.claims.size > 0) at = putValues<u8>(at, batch.claims.at, batch.claims.size, row, 1);
  if (batch.ammo.size > 0) at = putValues<f32>(at, batch.ammo.at, batch.ammo.size, row, 1);
  if (batch.armor.size > 0) at = putValues<f32>(at, batch.armor.at, batch.armor.size, row, 1);
}

/** Each of these gives the address after what it wrote. */
function put(at: usize, value: f32): usize {
  store<f32>(at, value);
  return at + FLOAT;
}

function putValues<T>(at: usize, values: Column<T>, size: i32, row: i32, scale: f32): usize {
  for (let place = row * size, end = place + size; place < end; place++) at = put(at, <f32>values[place] * scale);
  return at;
}

function putDirection(at: usize, x: f32, y: f32, cos: f32, sin: f32): usize {
  return put(put(at, x * cos + y * sin), y * cos - x * sin);
}

/** Works out each feature for four neighbours at once, and turns those columns into rows. */
function putNeighbours(at: usize, list: Neighbours, row: i32, turns: v128, scales: v128): usize {
  const cos = lane0(turns);
  const sin = lane1(turns);
  const size = list.size;
  for (let done = 0; done < size; done += 4) {
    const place = row * size + done;
    const dx = mul(list.dx.lanes(place), lane0(scales));
    const dy = mul(list.dy.lanes(place), lane0(scales));
    const vx = mul(list.vx.lanes(place), lane1(scales));
    const vy = mul(list.vy.lanes(place), lane1(scales));
    const present = f32x4.convert_i32x4_s(list.present.lanes(place));
    const distance = mul(list.distance.lanes(place), lane0(scales));
    const health = mul(list.health.lanes(place), lane2(scales));
    const type = f32x4.convert_i32x4_s(list.type.lanes(place));
    const to = at + <usize>done * NEIGHBOUR;
    inline.always(putRows(to, size - done, present, dot(cos, sin, dx, dy), cross(cos, sin, dx, dy), distance));
    inline.always(putRows(to + 4 * FLOAT, size - done, dot(cos, sin, vx, vy), cross(cos, sin, vx, vy), health, type));
  }
  return at + <usize>size * NEIGHBOUR;
}

/** Transposes four columns into at most `count` rows, a neighbour's length apart. */
function putRows(to: usize, count: i32, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
  const lowCD = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  const highAB = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
  const highCD = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<i64>(lowAB, lowCD, 0, 2));
  if (count > 1) v128.store(to + NEIGHBOUR, v128.shuffle<i64>(lowAB, lowCD, 1, 3));
  if (count > 2) v128.store(to + 2 * NEIGHBOUR, v128.shuffle<i64>(highAB, highCD, 0, 2));
  if (count > 3) v128.store(to + 3 * NEIGHBOUR, v128.shuffle<i64>(highAB, highCD, 1, 3));
}

function putHeadings(at: usize, list: Neighbours, row: i32, heading: f32): usize {
  for (let done = 0; done < list.size; done += 2) {
    const place = row * list.size + done;
    const angles = sub(list.heading.lanes(place), splat(heading));
    const isPresent = i32x4.gt_s(list.present.lanes(place), splatInts(0));
    const pairs = v128.shuffle<i32>(and(cosines(angles), isPresent), and(sines(angles), isPresent), 0, 4, 1, 5);
    if (list.size - done > 1) v128.store(at + 2 * FLOAT * <usize>done, pairs);
    else v128.store64_lane(at + 2 * FLOAT * <usize>done, pairs, 0);
  }
  return at + 2 * FLOAT * <usize>list.size;
}
