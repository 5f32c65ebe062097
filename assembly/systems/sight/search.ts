// The full search for the nearest enemy that one tank sees.
import { Battle, Desk } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { add, all, any, atMost, bitsOf, both, either, mul, squared, sub, unless } from "../../math/lanes";
import { extent, inCone } from "../../spatial/cone";
import { binsOfBox, MARGIN, onTeam, slotOf, slotsOf } from "../../spatial/grid";
import { castShades, inShades } from "../../spatial/shade";
import { enemyRun, lastRowOfTile, mayHaveEnemy, NO_ENEMY } from "../../spatial/tiles";
import { isVisible } from "../../spatial/visibility";

/** With nothing to bound it, a search starts at this reach and doubles. */
const FIRST_REACH: f32 = 32;

/** Improves the desk's `best`, whose squared distance is its `bound`, to the nearest enemy that is seen. */
export function search(battle: Battle, slot: i32, lane: i32, desk: Desk): void {
  const tanks = battle.tanks;
  if (desk.best[lane] >= 0) {
    searchWithin(battle, slot, lane, sqrt<f32>(desk.bound[lane]), desk);
    return;
  }
  const range = battle.types.sightRange[tanks.type[slot]];
  let reach = min<f32>(range, FIRST_REACH);
  while (true) {
    desk.bound[lane] = reach * reach;
    searchWithin(battle, slot, lane, reach, desk);
    if (desk.best[lane] >= 0 || reach >= range) return;
    if (!mayHaveEnemy(battle.tankGrid, tanks.x[slot], tanks.y[slot], range, tanks.team[slot])) return;
    reach = min<f32>(2 * reach, range);
  }
}

function searchWithin(battle: Battle, slot: i32, lane: i32, reach: f32, desk: Desk): void {
  const x = battle.tanks.x[slot];
  const y = battle.tanks.y[slot];
  const lookX = desk.lookX[lane];
  const lookY = desk.lookY[lane];
  const along = f32x4(-lookX, lookX, -lookY, lookY);
  const extents = extent(along, f32x4(lookY, lookY, lookX, lookX), desk.coneCos.splat(lane), desk.coneSin.splat(lane));
  desk.search.box.setLanes(
    0,
    inline.always(binsOfBox(battle.tankGrid, x, y, add(mul(extents, all(reach)), all(MARGIN)))),
  );

  // Each look stops at the first run of four with a rival, since weighing that may narrow the bound or cast a shade.
  let found = nextRivals(battle, slot, lane, 0, desk);
  for (; found >= 0; found = nextRivals(battle, slot, lane, (found >> 4) + 4, desk)) {
    for (let lanes = found & 15; lanes !== 0; lanes &= lanes - 1)
      weigh(battle, slot, lane, (found >> 4) + ctz(lanes), desk);
  }
}

/** Friends, and the best so far. */
function isKnown(tags: v128, team: v128, best: v128): v128 {
  return either(onTeam(tags, team), i32x4.eq(slotsOf(tags), best));
}

/**
 * The first run of four entries, from `from` on, with an unshaded enemy that would beat the best so far: its start,
 * shifted up, with a bit for each such enemy. Or -1. The desk's `box` is cut to the rows that are left.
 */
function nextRivals(battle: Battle, slot: i32, lane: i32, from: i32, desk: Desk): i32 {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const starts = grid.starts.at;
  const entryX = grid.x;
  const entryY = grid.y;
  const tags = grid.tag;
  const columns = grid.columns;
  const x = tanks.x.splat(slot);
  const y = tanks.y.splat(slot);
  const team = tanks.team.splat(slot);
  const lookX = desk.lookX.splat(lane);
  const lookY = desk.lookY.splat(lane);
  const coneCos = desk.coneCos.splat(lane);
  const coneSin = desk.coneSin.splat(lane);
  const best = desk.best.splat(lane);
  const bound = desk.bound.splat(lane);
  const hasShade = tanks.shade[slot] !== 0;
  if (hasShade) inline.always(castShades(battle.ground, tanks.shade[slot], tanks.olderShade[slot], x, y, desk));
  const edgesX = desk.search.shadeX.lanes(0);
  const edgesY = desk.search.shadeY.lanes(0);
  const areas = desk.search.shadeArea.lanes(0);
  const left = desk.search.box[0];
  const right = desk.search.box[1];
  for (let row = desk.search.box[2], bottom = desk.search.box[3]; row <= bottom; row++) {
    const run = inline.always(enemyRun(grid, starts, columns, row, left, right, i32x4.extract_lane(team, 0)));
    if (run === NO_ENEMY) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = <i32>(run >> 32);
    for (let entry = max(<i32>run, from); entry < end; entry += 4) {
      const dx = sub(entryX.lanes(entry), x);
      const dy = sub(entryY.lanes(entry), y);
      const isInView = both(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
      let rivals = unless(isInView, isKnown(tags.lanes(entry), team, best));
      if (hasShade) rivals = unless(rivals, inline.always(inShades(edgesX, edgesY, areas, dx, dy)));
      if (!any(rivals)) continue;
      desk.search.box[2] = row;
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
