// The full search for the nearest enemy that one tank sees.
import { Battle, ThreadScratch } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { add, and, andNot, any, atMost, bitsOf, mul, or, splat, squared, sub } from "../../math/lanes";
import { extent, inCone } from "../../spatial/cone";
import { beginGaze, lookFar, lookPastCover } from "../../spatial/gaze";
import { binsOfBox, MARGIN, onTeam, slotOf, slotsOf } from "../../spatial/grid";
import { castShadows, inShadows } from "../../spatial/occluders";
import { nearReach } from "../../spatial/quadtree";
import { enemyRun, hasEnemyInTile, lastRowOfTile, NO_ENEMY } from "../../spatial/tiles";
import { isVisible } from "../../spatial/visibility";

/** After this many hidden enemies, casting shadows costs less than casting more rays. */
const MOST_HIDDEN = 5;

/** Improves `nearest`, and its `nearestSquared`, to the nearest enemy that is seen. */
export function search(battle: Battle, slot: i32, lane: i32, scratch: ThreadScratch): void {
  const tanks = battle.tanks;
  const sight = scratch.sight;
  const grid = battle.tankGrid;
  const range = battle.types.sightRange[tanks.type[slot]];
  const near = nearReach(grid);
  const bound = sight.nearest[lane] >= 0 ? sight.nearestSquared[lane] : range * range;
  const isFar = bound > near * near;
  let isCovered = false;
  if (!isFar || (sight.nearest[lane] < 0 && hasEnemyInTile(grid, tanks.x[slot], tanks.y[slot], tanks.team[slot]))) {
    sight.nearestSquared[lane] = isFar ? (near * near) / 4 : bound;
    isCovered = !searchWithin(battle, slot, lane, sqrt<f32>(sight.nearestSquared[lane]), scratch);
    if (!isCovered && (!isFar || sight.nearest[lane] >= 0)) return;
  }

  const gaze = scratch.gaze;
  const cone = f32x4(sight.lookX[lane], sight.lookY[lane], sight.coneCos[lane], sight.coneSin[lane]);
  const amongHulls = battle.types.blockedByTanks[tanks.type[slot]] ? slot : -1;
  beginGaze(gaze, tanks.x[slot], tanks.y[slot], tanks.team[slot], cone, bound, amongHulls);
  gaze.nearest = sight.nearest[lane];
  if (gaze.nearest >= 0) gaze.bound = sight.nearestSquared[lane];
  if (isCovered) lookPastCover(battle, scratch);
  else lookFar(battle, scratch);
  sight.nearest[lane] = gaze.nearest;
}

/** Reads every bin that the cone meets. It gives up, with false, among many hidden enemies. */
function searchWithin(battle: Battle, slot: i32, lane: i32, reach: f32, scratch: ThreadScratch): bool {
  const x = battle.tanks.x[slot];
  const y = battle.tanks.y[slot];
  const lookX = scratch.sight.lookX[lane];
  const lookY = scratch.sight.lookY[lane];
  const along = f32x4(-lookX, lookX, -lookY, lookY);
  const extents = extent(
    along,
    f32x4(lookY, lookY, lookX, lookX),
    scratch.sight.coneCos.splat(lane),
    scratch.sight.coneSin.splat(lane),
  );
  scratch.search.box.setLanes(
    0,
    inline.always(binsOfBox(battle.tankGrid, x, y, add(mul(extents, splat(reach)), splat(MARGIN)))),
  );

  // Each look stops at the first run of four with a rival, since weighing that may narrow the bound or cast a shadow.
  let hidden = 0;
  scratch.search.anyShaded = 0;
  let found = nextRivals(battle, slot, lane, 0, scratch);
  for (; found >= 0; found = nextRivals(battle, slot, lane, (found >> 4) + 4, scratch)) {
    if (hidden >= MOST_HIDDEN) return false;
    for (let lanes = found & 15; lanes !== 0; lanes &= lanes - 1)
      hidden += <i32>weighRival(battle, slot, lane, (found >> 4) + ctz(lanes), scratch);
  }
  // Occluders that hide nobody are forgotten.
  const keeps = -(<i32>(hidden > 0) | <i32>scratch.search.anyShaded);
  battle.tanks.occluder[slot] &= keeps;
  battle.tanks.olderOccluder[slot] &= keeps;
  return true;
}

/** Friends, and the best so far. */
function isKnown(tags: v128, team: v128, best: v128): v128 {
  return or(onTeam(tags, team), i32x4.eq(slotsOf(tags), best));
}

/**
 * The first run of four entries, from `from` on, with an unshadowed enemy that would beat the best so far: its start,
 * shifted up, with a bit for each such enemy. Or -1. The `box` is cut to the rows that are left.
 */
function nextRivals(battle: Battle, slot: i32, lane: i32, from: i32, scratch: ThreadScratch): i32 {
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
  const lookX = scratch.sight.lookX.splat(lane);
  const lookY = scratch.sight.lookY.splat(lane);
  const coneCos = scratch.sight.coneCos.splat(lane);
  const coneSin = scratch.sight.coneSin.splat(lane);
  const best = scratch.sight.nearest.splat(lane);
  const bound = scratch.sight.nearestSquared.splat(lane);
  const hasOccluder = tanks.occluder[slot] !== 0;
  if (hasOccluder)
    inline.always(castShadows(battle.ground, tanks.occluder[slot], tanks.olderOccluder[slot], x, y, scratch.search));
  const edgesX = scratch.search.cornerX.lanes(0);
  const edgesY = scratch.search.cornerY.lanes(0);
  const areas = scratch.search.area.lanes(0);
  let shaded = splat(0);
  const left = scratch.search.box[0];
  const right = scratch.search.box[1];
  for (let row = scratch.search.box[2], bottom = scratch.search.box[3]; row <= bottom; row++) {
    const run = inline.always(enemyRun(grid, starts, columns, row, left, right, i32x4.extract_lane(team, 0)));
    if (run === NO_ENEMY) {
      row = lastRowOfTile(row);
      continue;
    }
    const end = <i32>(run >> 32);
    for (let entry = max(<i32>run, from); entry < end; entry += 4) {
      const dx = sub(entryX.lanes(entry), x);
      const dy = sub(entryY.lanes(entry), y);
      const isInView = and(atMost(squared(dx, dy), bound), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
      let rivals = andNot(isInView, isKnown(tags.lanes(entry), team, best));
      if (hasOccluder) {
        const isShaded = and(rivals, inline.always(inShadows(edgesX, edgesY, areas, dx, dy)));
        shaded = or(shaded, isShaded);
        rivals = andNot(rivals, isShaded);
      }
      if (!any(rivals)) continue;
      scratch.search.box[2] = row;
      scratch.search.anyShaded |= <u8>any(shaded);
      return (entry << 4) | bitsOf(rivals);
    }
  }
  scratch.search.anyShaded |= <u8>any(shaded);
  return -1;
}

/** Takes a rival for the best so far if it is nearer and seen. It tells whether a ray was cast in vain. */
function weighRival(battle: Battle, slot: i32, lane: i32, entry: i32, scratch: ThreadScratch): bool {
  const tanks = battle.tanks;
  const grid = battle.tankGrid;
  const other = slotOf(grid.tag[entry]);
  const distance = lengthSquared(grid.x[entry] - tanks.x[slot], grid.y[entry] - tanks.y[slot]);
  const best = scratch.sight.nearest[lane];
  scratch.counters.candidates++;
  if (distance > scratch.sight.nearestSquared[lane]) return false;
  if (distance === scratch.sight.nearestSquared[lane] && best >= 0 && tanks.id[other] >= tanks.id[best]) return false;
  scratch.counters.rays++;
  if (!isVisible(battle, slot, other, scratch)) return true;
  scratch.sight.nearest[lane] = other;
  scratch.sight.nearestSquared[lane] = distance;
  return false;
}
