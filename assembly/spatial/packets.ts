// The nearest few friends, enemies or missiles of a packet: four tanks that stand close together, one in each lane. They
// share one list of candidates, and each round then gives every lane its next nearest, with no branch to guess wrong.
// What is compared is a key: a squared distance whose last bits have given way to the place in that list. Where keys are
// too close to tell, or the list proves too short or too long, k-nearest.ts decides. With that alone,
// `trained-army` takes 11% longer.

import { listValues, packLanes, sizeOfLanes } from "../core/lists";
import { Column } from "../core/table";
import { Battle, Grid, MOST_TEAMS, Neighbours, Packet, ThreadScratch, WeaponTraits } from "../generated/layout";
import {
  and,
  andNot,
  any,
  atMost,
  below,
  bitsOf,
  choose,
  clamp,
  counting,
  dot,
  equalInts,
  firstLanes,
  lane0,
  min,
  or,
  reduceMax,
  reduceMin,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { inCone } from "./cone";
import { binsOfSides, MARGIN, onTeam, slotOf, slotsOf } from "./grid";
import { cullClearRays, isBlocked } from "./ray-batch";
import { enemyRun, lastRowOfTile, NO_ENEMY, teamsIn } from "./tiles";
import { loadViews } from "./view";

/** A key's last bits tell this many places apart. */
const PLACES = 128;
const MOST_CANDIDATES = 96;

/** The key of nobody, which is beyond any other. */
const NOBODY = -1;

/** Tanks that are farther apart than this, in bins across and down, share too few candidates. */
const MOST_SPREAD: f32 = 40;

export namespace Sought {
  export const friends: u8 = 0;
  export const enemies: u8 = 1;
  /** The enemies' missiles that are coming closer, from a grid of missiles. */
  export const missiles: u8 = 2;
}

/**
 * Writes the slots found to each tank's row of the list, which must be all -1. Unless sight is full, enemies must be in view,
 * and walls hide them and the missiles that fly low; hulls hide nobody. `ring` is a guess at how far to look, and `range` the
 * limit, both squared. It gives the squared distance that each took, or -1 where it is not sure of the answer.
 */
export function searchPacket(
  battle: Battle,
  grid: Grid,
  slots: v128,
  sought: u8,
  ring: v128,
  range: v128,
  list: Neighbours,
  rows: v128,
  scratch: ThreadScratch,
): v128 {
  const tanks = battle.tanks;
  const packet = scratch.packet;
  const wanted = list.size;
  const x = tanks.x.gather(slots);
  const y = tanks.y.gather(slots);
  const teams = tanks.team.gather(slots);
  const widest = reduceMax(ring);
  const count = inline.always(listCandidates(grid, x, y, teams, sought === Sought.friends, widest, packet));
  if (count > MOST_CANDIDATES) return splat(-1);

  const bound = min(splat(widest), range);
  if (count === 0) return choose(atMost(range, bound), range, splat(-1));
  let next = inline.always(makeKeys(battle, slots, x, y, teams, sought, bound, count, scratch));
  let found = splatInts(0);
  let isClose = splatInts(0);
  const mayHide = sought !== Sought.friends && !battle.policies.fullSight && !tanks.areInTheOpen;
  for (;;) {
    const missing = andNot(i32x4.sub(splatInts(wanted), found), equalInts(next, NOBODY));
    if (!any(missing)) break;
    let picked = 0;
    let isAsked = i32x4.gt_s(missing, splatInts(0));
    do {
      const after = inline.always(keysAfter(packet, count, next));
      packet.picked.setLanes(4 * picked++, or(next, v128.not(isAsked)));
      isClose = or(isClose, and(isAsked, areClose(next, after)));
      next = choose(isAsked, after, next);
      isAsked = andNot(i32x4.gt_s(missing, splatInts(picked)), equalInts(next, NOBODY));
    } while (any(isAsked));
    if (mayHide) dropHidden(battle, x, y, sought, picked, scratch);
    for (let round = 0; round < picked; round++) {
      const keys = packet.picked.lanes(4 * round);
      packet.kept.scatter(i32x4.add(i32x4.shl(found, 2), counting(0)), keys);
      found = i32x4.sub(found, i32x4.ne(keys, splatInts(NOBODY)));
    }
  }
  inline.always(putSlots(packet, found, wanted, list.slot, rows));
  const isFull = equalInts(found, wanted);
  const needed = choose(isFull, packet.kept.lanes(4 * (wanted - 1)), range);
  return choose(andNot(or(isFull, atMost(range, bound)), isClose), needed, splat(-1));
}

/** Lists those that may be within a squared distance of one of the four, and gives their number; or more than may be. */
function listCandidates(grid: Grid, x: v128, y: v128, teams: v128, ofFriends: bool, ring: f32, packet: Packet): i32 {
  const left = reduceMin(x);
  const right = reduceMax(x);
  const top = reduceMin(y);
  const bottom = reduceMax(y);
  if ((right - left) * grid.perWidth + 4 * (bottom - top) * grid.perHeight > MOST_SPREAD) return MOST_CANDIDATES + 1;
  const reach = sqrt<f32>(ring) + MARGIN;
  const bins = inline.always(binsOfSides(grid, f32x4(left - reach, right + reach, top - reach, bottom + reach)));
  const firstColumn = i32x4.extract_lane(bins, 0);
  const lastColumn = i32x4.extract_lane(bins, 1);
  const lastRow = i32x4.extract_lane(bins, 3);
  let row = i32x4.extract_lane(bins, 2);
  // No tank is of this team, so a mixed packet passes over nobody.
  const team = i32x4.all_true(i32x4.eq(teams, lane0(teams))) ? i32x4.extract_lane(teams, 0) : MOST_TEAMS;
  if (!ofFriends && (inline.always(teamsIn(grid, firstColumn, lastColumn, row, lastRow)) & ~(1 << team)) === 0)
    return 0;

  const unwanted = splatInts(-(<i32>(!ofFriends || team === MOST_TEAMS)));
  const starts = grid.starts.at;
  const columns = grid.columns;
  const entryX = grid.x;
  const entryY = grid.y;
  const entryTags = grid.tag;
  let count = 0;
  for (; row <= lastRow; row++) {
    let entry = starts[row * columns + firstColumn];
    let end = starts[row * columns + lastColumn + 1];
    if (!ofFriends) {
      const run = inline.always(enemyRun(grid, starts, columns, row, firstColumn, lastColumn, team));
      if (run === NO_ENEMY) {
        row = lastRowOfTile(row);
        continue;
      }
      entry = <i32>run;
      end = <i32>(run >> 32);
    }
    do {
      const otherX = entryX.lanes(entry);
      const otherY = entryY.lanes(entry);
      const tags = entryTags.lanes(entry);
      const dx = sub(otherX, clamp(otherX, splat(left), splat(right)));
      const dy = sub(otherY, clamp(otherY, splat(top), splat(bottom)));
      const isNear = and(atMost(squared(dx, dy), splat(ring)), firstLanes(end - entry));
      const bits = bitsOf(and(isNear, v128.xor(onTeam(tags, splatInts(team)), unwanted)));
      packet.x.setLanes(count, packLanes(otherX, bits));
      packet.y.setLanes(count, packLanes(otherY, bits));
      packet.tag.setLanes(count, packLanes(tags, bits));
      count += sizeOfLanes(bits);
      if (count > MOST_CANDIDATES) return count;
      entry += 4;
    } while (entry < end);
  }
  return count;
}

/** A vector for each candidate, and then nobody's up to a multiple of four. It gives each lane's least. */
function makeKeys(
  battle: Battle,
  slots: v128,
  x: v128,
  y: v128,
  teams: v128,
  sought: u8,
  bound: v128,
  count: i32,
  scratch: ThreadScratch,
): v128 {
  const mustSee = sought === Sought.enemies && !battle.policies.fullSight;
  if (mustSee) inline.always(loadViews(battle, slots, false, scratch.views, 0));
  const packet = scratch.packet;
  const keys = packet.keys;
  const lookX = scratch.views.lookX.lanes(0);
  const lookY = scratch.views.lookY.lanes(0);
  const coneCos = scratch.views.coneCos.lanes(0);
  const coneSin = scratch.views.coneSin.lanes(0);
  let least = splatInts(NOBODY);
  let places = splatInts(0);
  for (let place = 0; place < count; place++) {
    const dx = sub(packet.x.splat(place), x);
    const dy = sub(packet.y.splat(place), y);
    const tag = packet.tag.splat(place);
    const gaps = squared(dx, dy);
    let isWanted =
      sought === Sought.friends
        ? andNot(and(atMost(gaps, bound), onTeam(tag, teams)), i32x4.eq(slotsOf(tag), slots))
        : andNot(atMost(gaps, bound), onTeam(tag, teams));
    if (mustSee) isWanted = and(isWanted, inline.always(inCone(dx, dy, lookX, lookY, coneCos, coneSin)));
    if (sought === Sought.missiles)
      isWanted = and(isWanted, inline.always(comesCloser(battle, slotOf(packet.tag[place]), dx, dy)));
    const key = or(or(and(gaps, splatInts(-PLACES)), places), v128.not(isWanted));
    keys.setLanes(4 * place, key);
    least = i32x4.min_u(least, key);
    places = i32x4.add(places, splatInts(1));
  }
  keys.setLanes(4 * count, splatInts(NOBODY));
  keys.setLanes(4 * count + 4, splatInts(NOBODY));
  keys.setLanes(4 * count + 8, splatInts(NOBODY));
  return least;
}

/** Whether a missile flies toward those from whom it is at these offsets. */
export function comesCloser(battle: Battle, row: i32, dx: v128, dy: v128): v128 {
  return below(dot(dx, dy, battle.missiles.vx.splat(row), battle.missiles.vy.splat(row)), splat(0));
}

/** Each lane's least key above `last`, unless that is nobody's. Less the floor, those below it wrap round to beyond nobody's. */
function keysAfter(packet: Packet, count: i32, last: v128): v128 {
  const keys = packet.keys;
  const floor = i32x4.add(last, splatInts(1));
  let least = i32x4.sub(splatInts(NOBODY), floor);
  let row = 0;
  do {
    const low = i32x4.min_u(i32x4.sub(keys.lanes(row), floor), i32x4.sub(keys.lanes(row + 4), floor));
    const high = i32x4.min_u(i32x4.sub(keys.lanes(row + 8), floor), i32x4.sub(keys.lanes(row + 12), floor));
    least = i32x4.min_u(least, i32x4.min_u(low, high));
    row += 16;
  } while (row < 4 * count);
  return i32x4.add(least, floor);
}

function areClose(keys: v128, others: v128): v128 {
  return i32x4.lt_u(v128.xor(keys, others), splatInts(PLACES));
}

function placesOf(keys: v128): v128 {
  return and(keys, splatInts(PLACES - 1));
}

/** Of the keys that so many rounds have picked, it gives nobody's to those that a wall hides. */
function dropHidden(battle: Battle, x: v128, y: v128, sought: u8, rounds: i32, scratch: ThreadScratch): void {
  const packet = scratch.packet;
  const rays = scratch.rays;
  let cast = 0;
  for (let ray = 0; ray < 4 * rounds; ray += 4) {
    const keys = packet.picked.lanes(ray);
    packet.fromX.setLanes(ray, x);
    packet.fromY.setLanes(ray, y);
    rays.toX.setLanes(ray, packet.x.gather(placesOf(keys)));
    rays.toY.setLanes(ray, packet.y.gather(placesOf(keys)));
    cast = inline.always(listValues(rays.queue, cast, counting(ray), i32x4.ne(keys, splatInts(NOBODY))));
  }
  const kept = cullClearRays(battle.ground, packet.fromX, packet.fromY, 0, cast, rays);
  for (let index = 0; index < kept; index++) {
    const ray = rays.queue[index];
    if (!inline.always(isBlocked(battle.ground, index, packet.fromX[ray], packet.fromY[ray], rays))) continue;
    const slot = slotOf(packet.tag[packet.picked[ray] % PLACES]);
    if (sought !== Sought.missiles || WeaponTraits.fliesLow(battle.missiles.kind[slot])) packet.picked[ray] = NOBODY;
  }
}

function putSlots(packet: Packet, found: v128, wanted: i32, out: Column<i32>, rows: v128): void {
  const starts = i32x4.mul(rows, splatInts(wanted));
  let place = 0;
  for (let isFound = i32x4.gt_s(found, splatInts(0)); any(isFound); isFound = i32x4.gt_s(found, splatInts(++place))) {
    const slots = slotsOf(packet.tag.gather(placesOf(packet.kept.lanes(4 * place))));
    out.scatter(i32x4.add(starts, splatInts(place)), or(slots, v128.not(isFound)));
  }
}
