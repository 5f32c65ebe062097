// Adds tanks, and gives them work.

import { enter } from "../core/enter";
import { Aim, Battle, Behavior, BehaviorTraits, Plan, TankState, WEAPON_MOUNTS } from "../generated/layout";
import { cosine, HALF_TURN, sine } from "../math/angles";
import { lengthSquared } from "../math/geometry";
import { Purpose, randomSigned, stream } from "../math/random";
import { mounted, NEVER_LOADED, readyAt } from "../rules/arms";
import { noteHalting } from "../rules/halting";
import { aroundAt, columnAt, middleOf, rowAt } from "../spatial/cells";
import { noteTanksPlaced } from "../spatial/invalidation";
import { noteReinforcements } from "../systems/outcome";
import { activateNewTanks, indexTanks } from "../systems/storage";
import { addToOrder, builtInDriver } from "./orders";

/** Adds a tank on each of `count` points of the input. A NaN heading faces every way. */
export function enlist(battle: Battle, group: i32, count: i32, team: u8, type: i32, order: i32, heading: f32): void {
  enter(battle);
  const tanks = battle.tanks;
  const types = battle.types;
  const start = tanks.count;
  tanks.extendTo(start + count);
  battle.roster.resize(start + count);

  const headings = stream(battle.seed, Purpose.heading, 0);
  for (let id = start; id < start + count; id++) {
    battle.roster.slot[id] = id;
    battle.roster.group[id] = group;
    tanks.id[id] = id;
    tanks.team[id] = team;
    tanks.type[id] = <u16>type;
    tanks.health[id] = types.health[type];

    tanks.heading[id] = isNaN<f32>(heading) ? HALF_TURN * randomSigned(headings, id) : heading;
    tanks.barrel[id] = tanks.heading[id];
    for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
      const weapon = mounted(types, mount)[type];
      readyAt(tanks, mount)[id] = weapon < 0 || battle.weapons.ammo[weapon] === 0 ? NEVER_LOADED : 0;
    }
    putOn(battle, id, battle.input.at[2 * (id - start)], battle.input.at[2 * (id - start) + 1]);
    assign(battle, id, order);
    fillCaches(battle, id);
  }
  addToOrder(battle, order, count);
  // Advancing tanks learn at once of a team that had left the field.
  if (count > 0 && battle.teams.tanks[team] + battle.teams.buildings[team] === 0) battle.routes.refreshAt = battle.tick;
  battle.teams.tanks[team] += count;
  battle.teams.shotProof[team] += count * types.isShotProof[type];
  tanks.living += count;
  if (count > 0) noteReinforcements(battle, team);
}

/** A point a hair inside its cell may round into the next, which could be a wall. */
function putOn(battle: Battle, slot: i32, x: f64, y: f64): void {
  const NUDGE: f32 = 1.0 / 256;
  const ground = battle.ground;
  const column = min(<i32>(x / ground.cellSize), ground.columns - 1);
  const row = min(<i32>(y / ground.cellSize), ground.rows - 1);
  battle.tanks.x[slot] =
    <f32>x + (columnAt(ground, <f32>x) === column ? 0 : NUDGE * (middleOf(ground, column) - <f32>x));
  battle.tanks.y[slot] = <f32>y + (rowAt(ground, <f32>y) === row ? 0 : NUDGE * (middleOf(ground, row) - <f32>y));
}

/** Works out a tank's cached columns from its state. */
export function fillCaches(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const radius = types.radius[tanks.type[slot]];
  tanks.headX[slot] = cosine(tanks.heading[slot]);
  tanks.headY[slot] = sine(tanks.heading[slot]);
  tanks.radius[slot] = radius;
  tanks.around[slot] = aroundAt(battle.ground, tanks.x[slot], tanks.y[slot]);
  const behavior = battle.orders.behavior[tanks.order[slot]];
  const hasHandedBack = behavior === Behavior.policy && tanks.state[slot] !== TankState.policy;
  tanks.behavior[slot] = hasHandedBack ? builtInDriver(battle, tanks.order[slot]) : behavior;
  noteOrder(battle, slot);
  if (types.anyAmmo) battle.magazines.extendTo(tanks.count);
  if (tanks.maxRadius > 0 && radius !== tanks.maxRadius) tanks.mixedRadii = 1;
  tanks.maxRadius = max<f32>(tanks.maxRadius, radius);
  types.maxSightRange = max<f32>(types.maxSightRange, types.sightRange[tanks.type[slot]]);
  types.maxAttackRange = max<f32>(types.maxAttackRange, types.attackRange[tanks.type[slot]]);
}

/** After tanks have been added: they join the tick and the grid. */
export function muster(battle: Battle): void {
  enter(battle);
  activateNewTanks(battle);
  if (battle.routes.corridors.count > 0) battle.routes.corridors.ofTank.resize(battle.tanks.count);
  indexTanks(battle);
  noteTanksPlaced(battle);
}

export function reassign(battle: Battle, slot: i32, order: i32): void {
  addToOrder(battle, battle.tanks.order[slot], -1);
  addToOrder(battle, order, 1);
  assign(battle, slot, order);
}

function assign(battle: Battle, slot: i32, order: i32): void {
  const tanks = battle.tanks;
  const behavior = battle.orders.behavior[order];
  tanks.order[slot] = order;
  tanks.behavior[slot] = behavior;
  tanks.state[slot] = BehaviorTraits.firstState(behavior);
  tanks.leg[slot] = BehaviorTraits.takesNearestStop(behavior) ? nearestStop(battle, slot, order) : 0;
  tanks.fruitless[slot] = 0;
  noteOrder(battle, slot);
  tanks.plan[slot] = Plan.none;
  tanks.turn[slot] = 0;
  tanks.drive[slot] = 0;
  if (tanks.aim[slot] === Aim.point && behavior !== Behavior.manual) tanks.aim[slot] = Aim.hull;
  const pilots = battle.policies.pilots;
  if (behavior === Behavior.policy) pilots.resize(tanks.count);
  if (tanks.id[slot] < pilots.count) pilots.clearRows(tanks.id[slot], tanks.id[slot] + 1);
}

/** What follows from a tank's order, whether it has just been given or restored. */
function noteOrder(battle: Battle, slot: i32): void {
  const tanks = battle.tanks;

  if (tanks.behavior[slot] === Behavior.tactical) battle.tracks.extendTo(tanks.id[slot] + 1);
  noteHalting(battle, slot);
}

function nearestStop(battle: Battle, slot: i32, order: i32): i32 {
  let best = 0;
  let bound: f32 = Infinity;
  for (let leg = 0; leg < battle.orders.stops[order]; leg++) {
    const stop = battle.orders.firstStop[order] + leg;
    const distance = lengthSquared(
      battle.stops.x[stop] - battle.tanks.x[slot],
      battle.stops.y[stop] - battle.tanks.y[slot],
    );
    if (distance >= bound) continue;
    best = leg;
    bound = distance;
  }
  return best;
}
