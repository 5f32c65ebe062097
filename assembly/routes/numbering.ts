// The rows of the table of routes. First come the advances, then the same from the next beacons, then the landmarks
// (estimate.ts), and last one for each cell that is a goal or waypoint.
//
// An advance is a team's route toward its enemies. Where some tanks cannot hurt all of those, a team has one for each
// `Immunity`, which leaves out the enemies that have it.
import { enter } from "../core/enter";
import { Battle, Beacons } from "../generated/layout";

export const LANDMARKS = 16;

export function advanceCount(battle: Battle): i32 {
  return battle.teams.count * battle.routes.immunities;
}

export function advanceOf(battle: Battle, team: i32, immunity: i32): i32 {
  return immunity * battle.teams.count + team;
}

export function nextRouteOf(battle: Battle, advance: i32): i32 {
  return advanceCount(battle) + advance;
}

export function landmarkRoute(battle: Battle, landmark: i32): i32 {
  return 2 * advanceCount(battle) + landmark;
}

/** These are for a route toward the enemy, present or next. */
export function advanceOfRoute(battle: Battle, route: i32): i32 {
  return route < advanceCount(battle) ? route : route - advanceCount(battle);
}

export function teamOfRoute(battle: Battle, route: i32): i32 {
  return route % battle.teams.count;
}

export function immunityOfRoute(battle: Battle, route: i32): i32 {
  return advanceOfRoute(battle, route) / battle.teams.count;
}

export function beaconsOf(battle: Battle, route: i32): Beacons {
  return route < advanceCount(battle) ? battle.routes.beacons : battle.routes.nextBeacons;
}

/** Makes a row, new or no longer used, the route to a cell; or with -1, to the enemy. */
export function openRoute(battle: Battle, route: i32, goal: i32): void {
  enter(battle);
  const routes = battle.routes;
  if (route === routes.count) {
    routes.append();
    routes.field[route] = -1;
  }
  routes.goal[route] = goal;
  forgetField(battle, route);
}

export function forgetField(battle: Battle, route: i32): void {
  battle.routes.stamp[route] = 0;
  battle.routes.changesSeen[route] = -1;
}

/** A new name for a field or a corridor, from any thread. */
export function nextStamp(battle: Battle): i32 {
  return atomic.add<i32>(battle.routes.lastStampAddress, 2) | 1;
}
