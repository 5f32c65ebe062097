/** Refuses a state that no battle could reach. The kernel checks no index, so whatever it relies on is checked here. */

import { behaviorTraits } from "../../scenario/behavior-traits.js";
import { fillCells } from "../../scenario/maps/grid.js";
import { type Behavior, behaviors, Cell } from "../../scenario/names.js";
import type { TankType, Weapon } from "../../scenario/setup.js";
import { weaponTraits } from "../../scenario/weapon-traits.js";
import { constants, enums, TankState } from "../layout/enums.js";
import type { Range } from "../layout/record.js";
import { MOST_I32 } from "../layout/state.js";
import { refuse } from "./container.js";
import { battleTables, type Column, type Image, rowsOf } from "./image.js";
import { checkRanges, extentOf, refuseValue } from "./ranges.js";

const NEVER_LOADED = MOST_I32;
/** Missile ids wrap round, so only those just ahead of the next one are known not to have been given out. */
const IDS_AHEAD = 2 ** 24;

const at = (column: Column, row: number) => column[row] as number;
const isWithin = (value: number, range: Range) => value >= range[0] && value <= range[1];

function isHealthSound(parts: number, isAlive: boolean, full: number): boolean {
  if (!isAlive) return parts === 0;
  return Number.isInteger(parts) && parts > 0 && parts <= Math.round(full * constants.HEALTH_PARTS);
}

/** All but the tables of policies, which it does not read. */
export function checkBattle(image: Image): void {
  checkGroups(image);
  checkRanges(image, battleTables);
  checkOrders(image);
  checkBuildings(image);
  checkTanks(image);
  checkHulls(image);
  checkMissiles(image);
  checkBeacons(image, "routes.beacons");
  checkBeacons(image, "routes.nextBeacons");
}

function checkGroups({ setup, groups, tables: { tanks, roster } }: Image): void {
  let id = 0;
  for (const [group, { team, type, count }] of groups.entries()) {
    if (!setup.teams[team] || !setup.types[type]) refuse(`the snapshot's group ${group} has an unknown team or type`);
    for (const end = id + count; id < end; id++) {
      if (roster.group[id] !== group) refuseValue("roster", id, "group", `this tank is of group ${group}`);
      if (tanks.team[id] !== team) refuseValue("tanks", id, "team", `its group is of team ${team}`);
      if (tanks.type[id] !== type) refuseValue("tanks", id, "type", `its group is of type ${type}`);
    }
  }
}

function checkOrders({ tables: { orders, stops } }: Image): void {
  let next = 0;
  for (let order = 0; order < rowsOf(orders); order++) {
    const behavior = behaviors[at(orders.behavior, order)] as Behavior;
    const takes = behaviorTraits[behavior].stops;
    if (orders.firstStop[order] !== next) refuseValue("orders", order, "firstStop", `expected ${next}`);
    next += at(orders.stops, order);
    if (next > rowsOf(stops)) refuseValue("orders", order, "stops", "they run past the last stop");
    if (orders.stops[order] === 0 && (takes === "goal" || takes === "waypoints")) {
      refuseValue("orders", order, "stops", `the behavior "${behavior}" needs at least one`);
    }
  }
}

function checkBuildings({ setup, tables }: Image): void {
  const { buildings } = tables;
  const cells = setup.ground.cells.slice();
  for (const [id, { at: point, team, health, footprint }] of setup.buildings.entries()) {
    const stands = buildings.state[id] === 1;
    for (const [name, value] of Object.entries({ id, team, x: Math.fround(point[0]), y: Math.fround(point[1]) })) {
      if (buildings[name as "id"][id] !== value) refuseValue("buildings", id, name, `the scenario says ${value}`);
    }
    if (!isHealthSound(at(buildings.health, id), stands, health)) {
      refuseValue("buildings", id, "health", `a ${stands ? "standing" : "fallen"} building cannot have this health`);
    }
    if (stands && buildings.cleared[id]) refuseValue("buildings", id, "cleared", "the building still stands");
    fillCells(setup.ground, cells, footprint, buildings.cleared[id] ? Cell.ruin : Cell.building);
  }
  const saved = tables["ground.cells"].at;
  for (let cell = 0; cell < cells.length; cell++) {
    if (saved[cell] !== cells[cell]) refuseValue("ground.cells", cell, "at", "it does not agree with the buildings");
  }
}

function checkTanks({ setup, tables: { tanks, orders } }: Image): void {
  const mounts = [tanks.readyAt0, tanks.readyAt1, tanks.readyAt2];
  for (let id = 0; id < tanks.id.length; id++) {
    const type = setup.types[at(tanks.type, id)] as TankType;
    const isAlive = tanks.state[id] !== TankState.dead;
    const stops = at(orders.stops, at(tanks.order, id));
    if (!isHealthSound(at(tanks.health, id), isAlive, type.health)) {
      refuseValue("tanks", id, "health", `a ${isAlive ? "living" : "dead"} tank of its type cannot have this health`);
    }
    if (!isAlive && (tanks.carryX[id] !== 0 || tanks.carryY[id] !== 0)) {
      refuseValue("tanks", id, "carryX", "a dead tank does not move");
    }
    if (at(tanks.leg, id) >= Math.max(stops, 1)) refuseValue("tanks", id, "leg", `its order has ${stops} stops`);
    if (tanks.state[id] === TankState.arrived && stops === 0) {
      refuseValue("tanks", id, "state", "it has arrived, but its order leads nowhere");
    }
    if (tanks.aim[id] === enums.Aim.tank && at(tanks.target, id) < 0) {
      refuseValue("tanks", id, "target", "it aims at a tank, but has no target");
    }
    for (let mount = type.weapons.length; mount < mounts.length; mount++) {
      if (mounts[mount]?.[id] !== NEVER_LOADED) refuseValue("tanks", id, `readyAt${mount}`, "an empty mount is loaded");
    }
  }
}

/** A fallen building is open to hulls before its cells turn to ruin. */
function checkHulls({ setup, tables: { tanks, buildings } }: Image): void {
  const { columns, rows, cellSize } = setup.ground;
  const cells = setup.ground.cells.slice();
  for (const [id, { footprint }] of setup.buildings.entries()) {
    if (buildings.state[id]) fillCells(setup.ground, cells, footprint, Cell.building);
  }
  // Rounded as columnAt in assembly/spatial/cells.ts.
  const perCell = Math.fround(1 / cellSize);
  const indexOf = (coordinate: number, count: number) =>
    Math.min(Math.trunc(Math.fround(coordinate * perCell)), count - 1);
  for (let id = 0; id < tanks.id.length; id++) {
    const cell = indexOf(at(tanks.y, id), rows) * columns + indexOf(at(tanks.x, id), columns);
    if (cells[cell] !== Cell.ground) refuseValue("tanks", id, "x", "the tank is in a wall, a building or water");
  }
}

function checkMissiles({ setup, tables: { missiles, tanks, battle } }: Image): void {
  const extent = extentOf(setup.ground);
  const isOnMap = (x: number, y: number) => isWithin(x, extent.x) && isWithin(y, extent.y);
  for (let row = 0; row < missiles.id.length; row++) {
    const weapon = at(missiles.weapon, row);
    const { kind, fuelTicks } = setup.weapons[weapon] as Weapon;
    const owner = at(missiles.owner, row);
    const { carrier, bombs: isBomber, fansOut, intercepts } = weaponTraits[kind];
    const isOwned =
      carrier !== "tank"
        ? setup.buildings[owner]?.weapon === weapon
        : setup.types[tanks.type[owner] ?? -1]?.weapons.includes(weapon);
    if (row > 0 && at(missiles.id, row) <= at(missiles.id, row - 1)) {
      refuseValue("missiles", row, "id", "missiles must be in the order of their ids, with no two the same");
    }
    if (((at(missiles.id, row) - at(battle.nextMissile, 0)) & 0x7fffffff) < IDS_AHEAD) {
      refuseValue("missiles", row, "id", "no missile has been given this id yet");
    }
    if (!isOwned) refuseValue("missiles", row, "owner", "there is no such owner with this weapon");
    if (at(missiles.fuel, row) < 1 || at(missiles.fuel, row) > fuelTicks) {
      refuseValue("missiles", row, "fuel", `expected from 1 to ${fuelTicks} ticks`);
    }
    if (isBomber === (missiles.state[row] === enums.Flight.low)) {
      refuseValue("missiles", row, "state", `a ${kind} does not fly that way`);
    }
    if (fansOut && at(missiles.target, row) < 0) {
      refuseValue("missiles", row, "target", `a ${kind} missile needs a target`);
    }
    // Only those two can swing out past the map's edge.
    if (!fansOut && !intercepts && !isOnMap(at(missiles.x, row), at(missiles.y, row))) {
      refuseValue("missiles", row, "x", "the missile is outside the map");
    }
    if (isBomber && !isOnMap(at(missiles.aimX, row), at(missiles.aimY, row))) {
      refuseValue("missiles", row, "aimX", "the aim point is outside the map");
    }
  }
}

function checkBeacons({ setup: { ground }, tables }: Image, table: "routes.beacons" | "routes.nextBeacons"): void {
  const { cell } = tables[table];
  for (let beacon = 0; beacon < cell.length; beacon++) {
    // Packed as packCell in assembly/spatial/cells.ts.
    const column = at(cell, beacon) & 0xffff;
    const row = at(cell, beacon) >> 16;
    if (column < 1 || column > ground.columns || row < 1 || row > ground.rows) {
      refuseValue(table, beacon, "cell", "it is outside the map");
    }
  }
}
