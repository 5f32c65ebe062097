// The whole of a battle without fog, for a central critic. The numbers' names are in src/learning/environment/state.ts.
import { Battle, Environment, TankState, WeaponTraits } from "../generated/layout";
import { HALF_TURN, sines } from "../math/angles";
import { clamp } from "../math/lanes";

const TANK = 12;
const BUILDING = 4;
const MISSILE = 5;

/** From -1 to 1 across the map. A missile may swing out past its edge. */
function across(coordinate: f32, cells: i32, battle: Battle): f32 {
  return clamp<f32>((2 * coordinate) / <f32>(cells * battle.ground.cellSize) - 1, -1, 1);
}

/** As a share of the mover's own speed, of which a push may make it more. */
function paceOf(velocity: f32, speed: f32): f32 {
  return speed > 0 ? clamp<f32>(velocity / speed, -2, 2) : 0;
}

export function writeState(environment: Environment, episode: i32, battle: Battle): void {
  const first = episode * environment.stateSize;
  const states = environment.states.at;
  states.fillBytes(0, first, first + environment.stateSize);
  states[first] = <f32>battle.tick / <f32>battle.lastTick;
  const buildings = first + 1 + TANK * battle.tanks.count;
  for (let id = 0; id < battle.tanks.count; id++)
    writeTank(environment, first + 1 + TANK * id, battle, battle.roster.slot[id]);
  for (let id = 0; id < battle.buildings.count; id++) writeBuilding(environment, buildings + BUILDING * id, battle, id);
  const missiles = buildings + BUILDING * battle.buildings.count;
  for (let row = 0; row < battle.missiles.count; row++) writeMissile(environment, missiles, battle, row);
}

function writeTank(environment: Environment, at: i32, battle: Battle, slot: i32): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const states = environment.states.at;
  if (tanks.state[slot] === TankState.dead) return;
  const type = tanks.type[slot];
  const speed = types.step[type] * battle.tickRate;
  const heading = tanks.heading[slot];
  const barrel = tanks.barrel[slot];
  states[at] = 1;
  states[at + 1] = across(tanks.x[slot], battle.ground.columns, battle);
  states[at + 2] = across(tanks.y[slot], battle.ground.rows, battle);
  states[at + 3] = paceOf(tanks.vx[slot], speed);
  states[at + 4] = paceOf(tanks.vy[slot], speed);
  states.setLanes(at + 5, sines(f32x4(heading + HALF_TURN / 2, heading, barrel + HALF_TURN / 2, barrel)));
  states[at + 9] = <f32>(tanks.health[slot] / types.health[type]);
  states[at + 10] = types.weapon0[type] < 0 ? 0 : waitOf(battle, tanks.readyAt0[slot], types.weapon0[type]);
  states[at + 11] = <f32>(tanks.target[slot] >= 0);
}

/** The share of a reload that is left. */
function waitOf(battle: Battle, readyAt: i32, weapon: i32): f32 {
  return clamp<f32>(<f32>(readyAt - battle.tick) / max<f32>(<f32>battle.weapons.reload[weapon], 1), 0, 1);
}

function writeBuilding(environment: Environment, at: i32, battle: Battle, id: i32): void {
  const buildings = battle.buildings;
  const states = environment.states.at;
  if (!buildings.state[id]) return;
  states[at] = across(buildings.x[id], battle.ground.columns, battle);
  states[at + 1] = across(buildings.y[id], battle.ground.rows, battle);
  states[at + 2] = <f32>(buildings.health[id] / environment.fullHealth.at[id]);
  states[at + 3] = buildings.weapon[id] < 0 ? 0 : waitOf(battle, buildings.readyAt[id], buildings.weapon[id]);
}

/** Into the first free place of those that its tank or building has. */
function writeMissile(environment: Environment, first: i32, battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const states = environment.states.at;
  const owner = missiles.owner[row] + (WeaponTraits.isCarriedByTanks(missiles.kind[row]) ? 0 : battle.tanks.count);
  let at = first + owner * environment.statePlaces * MISSILE;
  const end = at + environment.statePlaces * MISSILE;
  while (at < end && states[at] !== 0) at += MISSILE;
  if (at === end) return;
  const speed = battle.weapons.speed[missiles.weapon[row]];
  states[at] = 1;
  states[at + 1] = across(missiles.x[row], battle.ground.columns, battle);
  states[at + 2] = across(missiles.y[row], battle.ground.rows, battle);
  states[at + 3] = paceOf(missiles.vx[row], speed);
  states[at + 4] = paceOf(missiles.vy[row], speed);
}
