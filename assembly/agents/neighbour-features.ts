// The features of a unit's neighbours, four places at a time. Each place has one unbroken run of them, which a set
// layer reads. Motion is along and across the line of sight. An empty place is all 0.
import { Battle, Neighbours, ObservationBatch } from "../generated/layout";
import { cosines, sines } from "../math/angles";
import {
  and,
  any,
  below,
  counting,
  cross,
  div,
  dot,
  firstLanes,
  highPairs,
  lowPairs,
  max,
  min,
  mul,
  negate,
  reduceAddInts,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { observersOf, ofObservers, reciprocalOf } from "../policies/neighbours";
import { FLOAT, featuresOf, putColumns, VECTOR } from "./frames";
import { putFigures, putFour, relative, softened, Usual } from "./scales";

function onward(addresses: v128, bytes: usize): v128 {
  return i32x4.add(addresses, splatInts(<i32>bytes));
}

/** Two features at each of the four addresses in `to`. */
function putTwo(to: v128, a: v128, b: v128): void {
  const low = lowPairs(a, b);
  const high = highPairs(a, b);
  v128.store64_lane(<usize>i32x4.extract_lane(to, 0), low, 0);
  v128.store64_lane(<usize>i32x4.extract_lane(to, 1), low, 1);
  v128.store64_lane(<usize>i32x4.extract_lane(to, 2), high, 0);
  v128.store64_lane(<usize>i32x4.extract_lane(to, 3), high, 1);
}

/** A friend's words are about its own frame, so they come with its heading. */
function hasHeadings(batch: ObservationBatch, list: Neighbours): bool {
  return batch.declared.headings !== 0 || (list === batch.friends && batch.declared.radio > 0);
}

/** The bytes of a place that `putPlaces` writes. */
function commonBytes(batch: ObservationBatch, list: Neighbours): usize {
  return 3 * VECTOR + (list === batch.friends ? 0 : 2 * FLOAT) + (hasHeadings(batch, list) ? 2 * FLOAT : 0);
}

/** The bytes that follow those. */
function furtherBytes(batch: ObservationBatch, list: Neighbours): usize {
  if (list === batch.enemies) return FLOAT * <usize>(2 * batch.declared.claims + batch.declared.armor);
  return list === batch.friends && batch.declared.radio > 0 ? FLOAT * <usize>(1 + batch.declared.radio) : 0;
}

export function putNeighbours(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  first: i32,
  end: i32,
  at: usize,
): usize {
  const size = list.size;
  if (size === 0) return at;
  const common = commonBytes(batch, list);
  const bytes = common + furtherBytes(batch, list);
  const perSize = reciprocalOf(size);
  for (let done = 0, places = (end - first) * size; done < places; done += 4) {
    const place = first * size + done;
    const rows = observersOf(perSize, first, done);
    const indices = i32x4.sub(counting(place), i32x4.mul(rows, splatInts(size)));
    const starts = onward(inline.always(ofObservers(batch.frames.address, rows, list)), at);
    const to = i32x4.add(starts, i32x4.mul(indices, splatInts(<i32>bytes)));
    const isPresent = and(i32x4.gt_s(list.present.lanes(place), splatInts(0)), firstLanes(places - done));
    if (any(isPresent)) inline.always(putPlaces(battle, batch, list, place, rows, isPresent, to));
    else inline.always(putNobody(to, common));
  }
  for (let row = first; bytes > common && row < end; row++) {
    for (let index = 0; index < size; index++) {
      const to = featuresOf(batch.frames, row) + at + <usize>index * bytes + common;
      if (list === batch.friends) putMessage(batch, row * size + index, to);
      else putClaimsAndArmor(batch, row, row * size + index, to);
    }
  }
  return at + <usize>size * bytes;
}

function putNobody(to: v128, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += VECTOR)
    inline.always(putFour(onward(to, min(at, bytes - VECTOR)), splat(0), splat(0), splat(0), splat(0)));
}

function putPlaces(
  battle: Battle,
  batch: ObservationBatch,
  list: Neighbours,
  place: i32,
  rows: v128,
  isPresent: v128,
  to: v128,
): void {
  const frames = batch.frames;
  const areFriends = list === batch.friends;
  const ofMissiles = areFriends && batch.ofMissiles !== 0;
  const present = and(splat(1), isPresent);
  const distance = list.distance.lanes(place);
  const perDistance = div(present, max(distance, splat(1e-6)));
  const x = mul(list.dx.lanes(place), perDistance);
  const y = mul(list.dy.lanes(place), perDistance);
  const cos = inline.always(ofObservers(frames.cos, rows, list));
  const sin = inline.always(ofObservers(frames.sin, rows, list));
  const far = and(relative(distance, Usual.distance), isPresent);
  inline.always(putFour(to, present, dot(cos, sin, x, y), cross(cos, sin, x, y), far));

  const away = softened(dot(x, y, list.vx.lanes(place), list.vy.lanes(place)), Usual.velocity);
  const across = softened(cross(x, y, list.vx.lanes(place), list.vy.lanes(place)), Usual.velocity);
  const health = and(relative(list.health.lanes(place), Usual.health), isPresent);
  const slots = and(list.slot.lanes(place), isPresent);
  const isEngaged = areFriends
    ? i32x4.ge_s((ofMissiles ? battle.missiles.target : battle.tanks.target).gather(slots), splatInts(0))
    : i32x4.eq(slots, inline.always(ofObservers(frames.target, rows, list)));
  inline.always(putFour(onward(to, VECTOR), away, across, health, and(present, isEngaged)));

  const type = and(list.type.lanes(place), isPresent);
  inline.always(putFigures(battle, onward(to, 2 * VECTOR), type, ofMissiles, isPresent));
  to = onward(to, 3 * VECTOR);
  if (!areFriends) {
    const own = sub(inline.always(ofObservers(frames.reach, rows, list)), distance);
    const theirs = sub(max(battle.types.attackRange.lookUp(type), splat(0)), distance);
    inline.always(
      putTwo(to, and(softened(own, Usual.margin), isPresent), and(softened(theirs, Usual.margin), isPresent)),
    );
    to = onward(to, 2 * FLOAT);
  }
  if (!hasHeadings(batch, list)) return;
  const headX = cosines(list.heading.lanes(place));
  const headY = sines(list.heading.lanes(place));
  putTwo(to, dot(x, y, headX, headY), cross(x, y, headX, headY));
}

/** How many of a row's friends are after the enemy at a place, and nearer to it than the row's unit is. */
export function nearerClaims(batch: ObservationBatch, row: i32, place: i32): i32 {
  if (batch.claims.at[place] === 0) return 0;
  const enemies = batch.enemies;
  const friends = batch.friends;
  const own = squared(enemies.dx.splat(place), enemies.dy.splat(place));
  let claims = splatInts(0);
  for (let friend = row * friends.size, end = friend + friends.size; friend < end; friend += 4) {
    const dx = sub(friends.dx.lanes(friend), enemies.dx.splat(place));
    const dy = sub(friends.dy.lanes(friend), enemies.dy.splat(place));
    const isAfter = and(i32x4.eq(friends.target.lanes(friend), enemies.id.splat(place)), firstLanes(end - friend));
    claims = i32x4.sub(claims, and(isAfter, below(squared(dx, dy), own)));
  }
  return reduceAddInts(claims);
}

function putClaimsAndArmor(batch: ObservationBatch, row: i32, place: i32, to: usize): void {
  if (batch.declared.claims) {
    const counts = f32x4(<f32>batch.claims.at[place], <f32>nearerClaims(batch, row, place), 0, 0);
    v128.store64_lane(to, softened(counts, 1), 0);
    to += 2 * FLOAT;
  }
  if (batch.declared.armor) store<f32>(to, batch.armor.at[place]);
}

function putMessage(batch: ObservationBatch, place: i32, to: usize): void {
  const words = batch.declared.radio;
  store<f32>(to, <f32>batch.heard.at[place]);
  for (let word = 0; word < words; word++)
    store<f32>(to + <usize>word * FLOAT, batch.radio.at[place * words + word], FLOAT);
}

/** A missile's path is given by where it will pass the place where the observer is now, and how soon. */
export function putMissiles(batch: ObservationBatch, first: i32, end: i32, at: usize): usize {
  const frames = batch.frames;
  const list = batch.missile;
  for (let row = first; row < end; row += 4) {
    const isPresent = i32x4.gt_s(list.present.lanes(row), splatInts(0));
    const present = and(splat(1), isPresent);
    const cos = frames.cos.lanes(row);
    const sin = frames.sin.lanes(row);
    const ahead = dot(cos, sin, list.dx.lanes(row), list.dy.lanes(row));
    const right = cross(cos, sin, list.dx.lanes(row), list.dy.lanes(row));
    const perDistance = div(present, max(list.distance.lanes(row), splat(1e-6)));
    const far = and(relative(list.distance.lanes(row), Usual.distance), isPresent);
    putColumns(frames, row, at, present, mul(ahead, perDistance), mul(right, perDistance), far);

    const vx = dot(cos, sin, list.vx.lanes(row), list.vy.lanes(row));
    const vy = cross(cos, sin, list.vx.lanes(row), list.vy.lanes(row));
    const past = div(dot(ahead, right, vx, vy), max(squared(vx, vy), splat(1e-6)));
    const passAhead = softened(sub(ahead, mul(vx, past)), Usual.miss);
    const passRight = softened(sub(right, mul(vy, past)), Usual.miss);
    const damage = and(relative(list.health.lanes(row), Usual.damage), isPresent);
    putColumns(frames, row, at + VECTOR, passAhead, passRight, softened(negate(past), Usual.flight), damage);
  }
  return at + 2 * VECTOR;
}
