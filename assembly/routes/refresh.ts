// Advance routes are double-buffered. On a large map, beacons come into force some ticks after they are dropped, and
// meanwhile each advance's next field is made a little at a time, so that no tick stands out. The delay is a rule, and
// follows from the map alone; how the work is shared out makes no difference to any result.
import { parallel } from "../core/parallel";
import { Battle, RouteSearch, ThreadScratch } from "../generated/layout";
import { dropBeacons } from "./beacons";
import { beginField, claimField, FLOOD_COST, makeRoomForFields, serveRoutes, workOnField } from "./distance-fields";
import { CUT_OFF } from "./ends";
import { isGraphCurrent } from "./graph";
import { UNREACHED } from "./levels";
import { advanceCount, forgetField, nextRouteOf, nextStamp } from "./numbering";
import { equipSearch } from "./search";
import { STRAIGHT, sectorCount } from "./sectors";

/** The delay is two ticks for each so many sectors, and at most half of the time between refreshes. */
const SECTORS_AT_ONCE = 256;

/** An advance whose field has been idle for longer gets none in advance. */
const IDLE_SECONDS: f32 = 2;

/** A search seldom comes to each sector more often than this. */
const VISITS = 5;

/** How far a field reaches beyond half as far again as was needed. */
const SPARE_CELLS: u32 = 60;

export function renewBeacons(battle: Battle): void {
  const routes = battle.routes;
  const delay = min(2 * (sectorCount(battle) / SECTORS_AT_ONCE), (routes.refreshAt - battle.tick) / 2);
  if (delay > 0 && !hasNewTeam(battle)) {
    dropBeacons(battle, routes.nextBeacons);
    routes.switchAt = battle.tick + delay;
    return;
  }
  dropBeacons(battle, routes.beacons);
  for (let advance = 0; advance < advanceCount(battle); advance++) forgetField(battle, advance);
}

/** When no tank advances. The next that does will not go by old news. */
export function clearBeacons(battle: Battle): void {
  battle.routes.beacons.count = 0;
  battle.routes.beacons.teams = 0;
}

function hasNewTeam(battle: Battle): bool {
  const teams = battle.teams;
  for (let team = 0; team < teams.count; team++) {
    if (teams.tanks[team] + teams.buildings[team] > 0 && !((battle.routes.beacons.teams >> team) & 1)) return true;
  }
  return false;
}

function searchOf(battle: Battle, advance: i32): RouteSearch {
  return changetype<RouteSearch>(<usize>battle.routes.searches.at[advance]);
}

function isUnderWay(battle: Battle, advance: i32): bool {
  return battle.routes.changesSeen[nextRouteOf(battle, advance)] >= 0;
}

/** Begins the next field of each advance that uses its present one. It gives the number of jobs for `workOnNextField`. */
export function beginNextFields(battle: Battle): i32 {
  const routes = battle.routes;
  if (routes.switchAt === 0) return 0;
  const idleSince = battle.tick - <i32>(IDLE_SECONDS * battle.tickRate) - 1;
  for (let advance = 0; advance < advanceCount(battle); advance++) {
    if (isUnderWay(battle, advance) || routes.field[advance] < 0 || routes.usedAt[advance] < idleSince) continue;
    const route = nextRouteOf(battle, advance);
    routes.usedAt[route] = i32.MAX_VALUE;
    if (routes.field[route] < 0) claimField(battle, route, 0);
    if (!isGraphCurrent(battle)) serveRoutes(battle);
    makeRoomForFields(battle);
    const search = searchOf(battle, advance);
    equipSearch(battle, search);
    beginField(battle, search, route, nextLimit(battle, advance));
    search.lastVisits = search.visits;
    search.visits = 0;
    search.begunAt = battle.tick;
  }
  return advanceCount(battle);
}

/** A field need reach only a little farther than the last was used, so that its cost follows the armies and not the map. */
function nextLimit(battle: Battle, advance: i32): u32 {
  const routes = battle.routes;
  const needed = routes.needed[advance];
  routes.needed[advance] = 0;
  const isKnown = needed > 0 && needed < CUT_OFF / 2 && battle.tick >= routes.wholeUntil[advance];
  return isKnown ? needed + needed / 2 + SPARE_CELLS * STRAIGHT : UNREACHED;
}

/** Spreads the work evenly over the ticks that are left, but for the first, which has had the beacons to drop. */
export function workOnNextField(battle: Battle, advance: i32, scratch: ThreadScratch): void {
  const search = searchOf(battle, advance);
  const ticksLeft = battle.routes.switchAt - battle.tick;
  if (!isUnderWay(battle, advance) || (battle.tick === search.begunAt && ticksLeft > 2)) return;
  const budget = max(expectedVisits(battle, search) - search.visits, 0) / ticksLeft + 1;
  search.visits += budget - workOnField(battle, search, budget, scratch);
}

/** With room to spare: by the last field, until this one has taken a quarter more, and then by the map. */
function expectedVisits(battle: Battle, search: RouteSearch): i32 {
  const most = (VISITS + FLOOD_COST) * sectorCount(battle);
  return search.visits < search.lastVisits + search.lastVisits / 4 ? min((5 * search.lastVisits) / 3, most) : most;
}

/** Brings the next beacons into force, with the fields that were made from them. */
export function switchBeacons(battle: Battle): void {
  const routes = battle.routes;
  parallel(battle, advanceCount(battle), (battle: Battle, advance: i32, scratch: ThreadScratch): void => {
    const search = searchOf(battle, advance);
    if (isUnderWay(battle, advance))
      search.visits += i32.MAX_VALUE - workOnField(battle, search, i32.MAX_VALUE, scratch);
  });
  const next = routes.nextBeacons;
  routes.beacons.copyFrom(next);
  routes.beacons.first.copyFrom(next.first);
  routes.beacons.present.copyFrom(next.present);
  routes.beacons.outlook.copyFrom(next.outlook);
  routes.beacons.teams = next.teams;
  next.count = 0;
  routes.switchAt = 0;
  for (let advance = 0; advance < advanceCount(battle); advance++) {
    forgetField(battle, advance);
    if (isUnderWay(battle, advance)) takeNextField(battle, advance);
  }
}

function takeNextField(battle: Battle, advance: i32): void {
  const routes = battle.routes;
  const next = nextRouteOf(battle, advance);
  const old = routes.field[advance];
  routes.field[advance] = routes.field[next];
  routes.holders.at[routes.field[advance]] = advance;
  routes.field[next] = old;
  if (old >= 0) routes.holders.at[old] = next;
  routes.limit[advance] = routes.limit[next];
  routes.changesSeen[advance] = routes.changesSeen[next];
  if (routes.changesSeen[advance] === routes.graph.changes.count) routes.stamp[advance] = nextStamp(battle);
  forgetField(battle, next);
}
