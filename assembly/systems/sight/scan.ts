import { Battle, Desk, TankState } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { all, any, atMost, bitsOf, both, either, squared, sub, unless } from "../../math/lanes";
import { inCone } from "../../spatial/cone";
import { enemyColumns, lastRowOfTile, onTeam, slotOf, slotsOf } from "../../spatial/grid";
import { inShade, shadeBox } from "../../spatial/shade";
import { isVisible } from "../../spatial/visibility";

/** Adds to the desk's list, of that length, the lanes whose searches may find something new; gives the new length. */
export function sift(battle: Battle, first: i32, from: i32, to: i32, length: i32, desk: Desk): i32 {
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  for (let lane = from; lane < to; lane++) {
    const slot = first + lane;
    desk.list[length] = lane;
    if (desk.best[lane] < 0) {
      length += <i32>(battle.tanks.state[slot] !== TankState.dead);
      continue;
    }
    const width = desk.right[lane] - desk.left[lane] + 1;
    const lastBin = desk.bottom[lane] * columns + desk.left[lane];
    const x = battle.tanks.x.splat(slot);
    const y = battle.tanks.y.splat(slot);
    const team = battle.tanks.team.splat(slot);
    const lookX = desk.lookX.splat(lane);
    const lookY = desk.lookY.splat(lane);
    const coneCos = desk.coneCos.splat(lane);
    const coneSin = desk.coneSin.splat(lane);
    const best = desk.best.splat(lane);
    const bound = desk.bound.splat(lane);
    let rivals = all(0);
    let bin = desk.top[lane] * columns + desk.left[lane];
    // Most rows hold one to four units, so taking at least four entries keeps these loops predictable.
    do {
      let entry = starts[bin];
      const end = starts[bin + width];
      do {
        const dx = sub(entryX.lanes(entry), x);
        const dy = sub(entryY.lanes(entry), y);
        const isInView = both(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
        rivals = either(rivals, unless(isInView, isKnown(tags.lanes(entry), team, best)));
        entry += 4;
      } while (entry < end);
      bin += columns;
    } while (bin <= lastBin);
    length += <i32>any(rivals);
  }
  return length;
}

/** Friends, and the best so far. */
function isKnown(tags: v128, team: v128, best: v128): v128 {
  return either(onTeam(tags, team), i32x4.eq(slotsOf(tags), best));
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
      const isInView = both(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
      let rivals = unless(isInView, isKnown(tags.lanes(entry), team, best));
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
