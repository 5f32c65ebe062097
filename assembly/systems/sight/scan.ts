// Runs the searches that are set up on a desk. Most only confirm the best so far, so a quick pass with no calls and
// no choices first sifts out those that might not.
import { listLanes } from "../../core/lists";
import { Battle, Desk, Grid, TankState } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import {
  all,
  allInts,
  any,
  anyInEach,
  atMost,
  bitsOf,
  both,
  choose,
  either,
  equalInts,
  firstLanes,
  lane0,
  lane1,
  lane2,
  lane3,
  squared,
  sub,
  unless,
} from "../../math/lanes";
import { inCone } from "../../spatial/cone";
import { enemyColumns, lastRowOfTile, onTeam, slotOf, slotsOf } from "../../spatial/grid";
import { inShade, shadeBox } from "../../spatial/shade";
import { isVisible } from "../../spatial/visibility";

/** Adds to the desk's list, of that length, the lanes whose searches may find something new; gives the new length. */
export function sift(battle: Battle, first: i32, from: i32, to: i32, length: i32, desk: Desk): i32 {
  const grid = battle.tankGrid;
  const tanks = battle.tanks;
  const columns = allInts(grid.columns);
  for (let lane = from; lane < to; lane += 4) {
    const best = desk.best.lanes(lane);
    const isBlind = equalInts(best, -1);
    const isLooking = unless(firstLanes(to - lane), equalInts(tanks.state.lanes(first + lane), TankState.dead));
    let rivals = isBlind;
    if (!i32x4.all_true(isBlind)) {
      const left = desk.left.lanes(lane);
      const firstBin = i32x4.add(i32x4.mul(desk.top.lanes(lane), columns), left);
      // A search with no best is listed anyway, so here it has one row.
      const lastBin = choose(isBlind, firstBin, i32x4.add(i32x4.mul(desk.bottom.lanes(lane), columns), left));
      const width = unless(i32x4.add(i32x4.sub(desk.right.lanes(lane), left), allInts(1)), isBlind);
      const x = tanks.x.lanes(first + lane);
      const y = tanks.y.lanes(first + lane);
      const team = tanks.team.lanes(first + lane);
      const lookX = desk.lookX.lanes(lane);
      const lookY = desk.lookY.lanes(lane);
      const coneCos = desk.coneCos.lanes(lane);
      const coneSin = desk.coneSin.lanes(lane);
      const bound = desk.bound.lanes(lane);
      const in0 = inline.always(
        rivalsIn(
          grid,
          i32x4.extract_lane(firstBin, 0),
          i32x4.extract_lane(lastBin, 0),
          i32x4.extract_lane(width, 0),
          lane0(x),
          lane0(y),
          lane0(team),
          lane0(lookX),
          lane0(lookY),
          lane0(coneCos),
          lane0(coneSin),
          lane0(best),
          lane0(bound),
        ),
      );
      const in1 = inline.always(
        rivalsIn(
          grid,
          i32x4.extract_lane(firstBin, 1),
          i32x4.extract_lane(lastBin, 1),
          i32x4.extract_lane(width, 1),
          lane1(x),
          lane1(y),
          lane1(team),
          lane1(lookX),
          lane1(lookY),
          lane1(coneCos),
          lane1(coneSin),
          lane1(best),
          lane1(bound),
        ),
      );
      const in2 = inline.always(
        rivalsIn(
          grid,
          i32x4.extract_lane(firstBin, 2),
          i32x4.extract_lane(lastBin, 2),
          i32x4.extract_lane(width, 2),
          lane2(x),
          lane2(y),
          lane2(team),
          lane2(lookX),
          lane2(lookY),
          lane2(coneCos),
          lane2(coneSin),
          lane2(best),
          lane2(bound),
        ),
      );
      const in3 = inline.always(
        rivalsIn(
          grid,
          i32x4.extract_lane(firstBin, 3),
          i32x4.extract_lane(lastBin, 3),
          i32x4.extract_lane(width, 3),
          lane3(x),
          lane3(y),
          lane3(team),
          lane3(lookX),
          lane3(lookY),
          lane3(coneCos),
          lane3(coneSin),
          lane3(best),
          lane3(bound),
        ),
      );
      rivals = either(rivals, inline.always(anyInEach(in0, in1, in2, in3)));
    }
    length = inline.always(listLanes(desk.list, length, lane, both(rivals, isLooking)));
  }
  return length;
}

function rivalsIn(
  grid: Grid,
  bin: i32,
  lastBin: i32,
  width: i32,
  x: v128,
  y: v128,
  team: v128,
  lookX: v128,
  lookY: v128,
  coneCos: v128,
  coneSin: v128,
  best: v128,
  bound: v128,
): v128 {
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  let rivals = all(0);
  do {
    let entry = starts[bin];
    const end = starts[bin + width];
    do {
      const dx = sub(entryX.lanes(entry), x);
      const dy = sub(entryY.lanes(entry), y);
      const tag = tags.lanes(entry);
      const isInView = both(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
      rivals = either(rivals, unless(isInView, either(onTeam(tag, team), i32x4.eq(slotsOf(tag), best))));
      entry += 4;
    } while (entry < end);
    bin += columns;
  } while (bin <= lastBin);
  return rivals;
}

/** Improves one search's `best` to the nearest enemy that is seen in its box. */
export function search(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  // Each look stops at the first run of four with a rival, since weighing that may narrow the bound or cast a shade.
  let entry = nextRivals(battle, slot, lane, 0, desk);
  for (; entry >= 0; entry = nextRivals(battle, slot, lane, (entry >> 4) + 4, desk)) {
    for (let lanes = entry & 15; lanes !== 0; lanes &= lanes - 1)
      weigh(battle, slot, lane, (entry >> 4) + ctz(lanes), desk);
  }
}

/**
 * The first run of four entries, from `from` on, with an unshaded enemy that would beat the best so far: its start,
 * shifted up, with a bit for each such enemy. Or -1. The row to go on from is kept in the desk's `top`.
 */
function nextRivals(battle: Battle, slot: i32, lane: i32, from: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  const x = tanks.x[slot];
  const y = tanks.y[slot];
  const team = tanks.team.splat(slot);
  const lookX = desk.lookX.splat(lane);
  const lookY = desk.lookY.splat(lane);
  const coneCos = desk.coneCos.splat(lane);
  const coneSin = desk.coneSin.splat(lane);
  const best = desk.best.splat(lane);
  const bound = desk.bound.splat(lane);
  const shade = inline.always(shadeBox(battle.ground, tanks.shade[slot], x, y));
  const olderShade = inline.always(shadeBox(battle.ground, tanks.olderShade[slot], x, y));
  const left = desk.left[lane];
  const right = desk.right[lane];
  const isBlind = desk.best[lane] < 0;
  for (let row = desk.top[lane], bottom = desk.bottom[lane]; row <= bottom; row++) {
    // A search with no best covers the whole cone, which in a crowd is mostly friends.
    const span = isBlind
      ? inline.always(enemyColumns(grid, row, left, right, tanks.team[slot]))
      : left | ((right + 1) << 16);
    if (span === 0) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = starts[row * columns + (span >> 16)];
    for (let entry = max(starts[row * columns + (span & 0xffff)], from); entry < end; entry += 4) {
      const dx = sub(entryX.lanes(entry), all(x));
      const dy = sub(entryY.lanes(entry), all(y));
      const tag = tags.lanes(entry);
      const isInView = both(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
      let rivals = unless(isInView, either(onTeam(tag, team), i32x4.eq(slotsOf(tag), best)));
      if (!any(rivals)) continue;
      rivals = unless(
        rivals,
        either(inline.always(inShade(shade, dx, dy)), inline.always(inShade(olderShade, dx, dy))),
      );
      if (!any(rivals)) continue;
      desk.top[lane] = row;
      return (entry << 4) | bitsOf(rivals);
    }
  }
  return -1;
}

function weigh(battle: Battle, slot: i32, lane: i32, entry: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const other = slotOf(grid.tag[entry]);
  const distance = lengthSquared(grid.x[entry] - tanks.x[slot], grid.y[entry] - tanks.y[slot]);
  const best = desk.best[lane];
  desk.candidates++;
  if (distance > desk.bound[lane]) return;
  if (distance === desk.bound[lane] && best >= 0 && tanks.id[other] >= tanks.id[best]) return;
  desk.rays++;
  if (!isVisible(battle, slot, other, desk)) return;
  desk.best[lane] = other;
  desk.bound[lane] = distance;
}
