// Finds the nearest enemy that each tank sees. The one seen in the last tick, if still in sight, bounds the search:
// only a nearer one could take its place, so most tanks cast a single ray and scan a small box.
import { blockEnd } from "../../core/parallel";
import { Battle, BLOCK, Desk, TankState, Touch } from "../../generated/layout";
import { cosines, sines } from "../../math/angles";
import { atMost, both, choose, equalInts, firstLanes, mul, squared, sub, unless } from "../../math/lanes";
import { inCone } from "../../spatial/cone";
import { teamsRound } from "../../spatial/tiles";
import { keepVisible, locateOthers } from "../../spatial/visibility";
import { search } from "./search";
import { sift } from "./sift";

/** Tanks that are asked together whether any enemy is near. */
const RUN = 16;

export function look(battle: Battle, block: i32, desk: Desk): void {
  const first = block * BLOCK;
  const end = blockEnd(block, battle.tanks.active);
  desk.best.fillBytes(0xff, 0, BLOCK);
  desk.touch.fillBytes(Touch.unknown, 0, BLOCK);
  let count = 0;
  for (let from = first; from < end; from += RUN) {
    let to = from;
    while (to < end && !isFarFromEnemies(battle, to, min(to + RUN, end))) to = min(to + RUN, end);
    if (to > from) count = prepareSearches(battle, first, from - first, to - first, count, desk);
    from = to;
  }
  for (let index = 0; index < count; index++) search(battle, first + desk.list[index], desk.list[index], desk);
  const sees = battle.tanks.sees;
  for (let slot = first; slot < end; slot += 4) {
    sees.setLanes(slot, choose(firstLanes(end - slot), desk.best.lanes(slot - first), sees.lanes(slot)));
  }
}

/** Whether these tanks saw nothing, and have no enemy anywhere in range now. */
function isFarFromEnemies(battle: Battle, from: i32, to: i32): bool {
  const tanks = battle.tanks;
  const team = <i32>tanks.team[from];
  for (let slot = from; slot < to; slot += 4) {
    const isQuiet = both(equalInts(tanks.sees.lanes(slot), -1), equalInts(tanks.team.lanes(slot), team));
    if (!i32x4.all_true(isQuiet)) return false;
  }
  return (teamsRound(battle.tankGrid, tanks.base, from, to, battle.types.maxSightRange) & ~(1 << team)) === 0;
}

/** Sets up the searches of some lanes of the desk, adds those that need more work to the list of that length, and gives the new length. */
function prepareSearches(battle: Battle, first: i32, from: i32, to: i32, count: i32, desk: Desk): i32 {
  locateOthers(battle, battle.tanks.sees, first, from, to, desk);
  keepInCone(battle, first, from, to, desk);
  keepVisible(battle, battle.tanks.sees, battle.tanks.seesMemo, first, from, to, desk);
  return sift(battle, first, from, to, count, desk);
}

function keepInCone(battle: Battle, first: i32, from: i32, to: i32, desk: Desk): void {
  const tanks = battle.tanks;
  const types = battle.types;
  for (let lane = from; lane < to; lane += 4) {
    const slot = first + lane;
    const type = tanks.type.lanes(slot);
    let lookX = tanks.headX.lanes(slot);
    let lookY = tanks.headY.lanes(slot);
    if (types.anyBarrelSight) {
      const alongHull = equalInts(types.looksAlongBarrel.gather(type), 0);
      lookX = choose(alongHull, lookX, inline.always(cosines(tanks.barrel.lanes(slot))));
      lookY = choose(alongHull, lookY, inline.always(sines(tanks.barrel.lanes(slot))));
    }
    const coneCos = types.coneCos.lookUp(type);
    const coneSin = types.coneSin.lookUp(type);
    const range = types.sightRange.lookUp(type);
    const dx = sub(desk.toX.lanes(lane), tanks.x.lanes(slot));
    const dy = sub(desk.toY.lanes(lane), tanks.y.lanes(slot));
    const isInView = both(atMost(squared(dx, dy), mul(range, range)), inCone(dx, dy, lookX, lookY, coneCos, coneSin));
    const isLooking = unless(firstLanes(to - lane), equalInts(tanks.state.lanes(slot), TankState.dead));
    desk.asked.setLanes(lane, both(desk.asked.lanes(lane), both(isInView, isLooking)));
    desk.lookX.setLanes(lane, lookX);
    desk.lookY.setLanes(lane, lookY);
    desk.coneCos.setLanes(lane, coneCos);
    desk.coneSin.setLanes(lane, coneSin);
  }
}
