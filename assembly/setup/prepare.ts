// Works out everything that follows from what the host has written.

import { enter } from "../core/enter";
import { Table } from "../core/table";
import { Battle, Cell, WEAPON_MOUNTS, WeaponTraits } from "../generated/layout";
import { cosine, HALF_TURN, sine } from "../math/angles";
import { landmarkCell } from "../routes/estimate";
import { LANDMARKS, landmarkRoute, openRoute } from "../routes/numbering";
import { PITCH } from "../routes/sectors";
import { leftOf } from "../rules/armor";
import { mounted } from "../rules/arms";
import { sureReach } from "../rules/effect";
import { buildGrid } from "../spatial/binning";
import { prepareGround } from "../spatial/ground";

/** A cone is this much wider than asked, in radians, so that an enemy exactly on its edge is seen. */
const CONE_EPSILON: f32 = 1e-6;

/** Once the rules, the map and the buildings are there, and before any tank is. */
export function prepare(battle: Battle): void {
  enter(battle);
  prepareTypes(battle);
  findSureRanges(battle);
  if (battle.policies.fullSight) expectSearch(battle, Infinity);
  noteUniformColumns(battle.types);
  noteUniformColumns(battle.weapons);
  raiseBuildings(battle);
  prepareGround(battle);
  prepareRoutes(battle);
}

function prepareRoutes(battle: Battle): void {
  for (let route = 0; route < landmarkRoute(battle, 0); route++) openRoute(battle, route, -1);
  for (let landmark = 0; landmark < LANDMARKS; landmark++) {
    openRoute(battle, landmarkRoute(battle, landmark), landmarkCell(battle, landmark));
  }
  battle.routes.graph.columns = (battle.ground.columns - 1) / PITCH + 1;
  battle.routes.graph.rows = (battle.ground.rows - 1) / PITCH + 1;
}

function prepareTypes(battle: Battle): void {
  const types = battle.types;
  for (let type = 0; type < types.count; type++) {
    const half = min<f32>(types.halfCone[type] + CONE_EPSILON, HALF_TURN);
    types.coneCos[type] = cosine(half);
    types.coneSin[type] = abs<f32>(sine(half));
    types.earshot[type] = max<f32>(types.sightRange[type], types.radioRange[type]);
    types.anyBlockedByTanks |= types.blockedByTanks[type];
    types.anyArmor |= <u8>(types.armorFront[type] + types.armorSide[type] + types.armorRear[type] > 0);
    expectSearch(battle, types.sightRange[type]);
    expectSearch(battle, max<f32>(types.chaseDistance[type], types.evadeDistance[type]));
    types.anySightNoise |= <u8>(types.sightNoise[type] > 0);
    types.anyImmobile |= <u8>(types.step[type] === 0);
    types.anyBarrelSight |= types.looksAlongBarrel[type];
    for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
      const weapon = mounted(types, mount)[type];
      if (weapon < 0) continue;
      types.anySalvo |= <u8>WeaponTraits.fansOut(battle.weapons.kind[weapon]);
      types.anyAmmo |= <u8>(battle.weapons.ammo[weapon] >= 0);
      if (WeaponTraits.homes(battle.weapons.kind[weapon])) expectSearch(battle, battle.weapons.lockRange[weapon]);
      prepareForBlasts(battle, weapon);
    }
  }
}

/** A weapon that never runs out vouches for its type. Otherwise any may be the last left, and the weakest decides. */
function findSureRanges(battle: Battle): void {
  const types = battle.types;
  const weapons = battle.weapons;
  let pace: f32 = 0;
  let thickest: f64 = 0;
  for (let type = 0; type < types.count; type++) {
    pace = max<f32>(pace, types.step[type] * battle.tickRate);
    thickest = max<f64>(
      thickest,
      max<f64>(types.armorFront[type], max<f64>(types.armorSide[type], types.armorRear[type])),
    );
  }
  types.anyFullArmor = <u8>(thickest === 1);
  for (let weapon = 0; weapon < weapons.count; weapon++) weapons.sureReach[weapon] = sureReach(battle, weapon, pace);
  for (let type = 0; type < types.count; type++) {
    let lasting: f32 = -1;
    let weakest: f32 = Infinity;
    for (let mount = 0; mount < WEAPON_MOUNTS; mount++) {
      const weapon = mounted(types, mount)[type];
      if (weapon < 0 || weapons.damage[weapon] === 0) continue;
      const mayBeAbsorbed =
        WeaponTraits.fliesLow(weapons.kind[weapon]) && leftOf(weapons.damage[weapon], thickest) === 0;
      const sure: f32 = mayBeAbsorbed ? -1 : weapons.sureReach[weapon];
      weakest = min<f32>(weakest, sure);
      if (weapons.ammo[weapon] < 0) lasting = max<f32>(lasting, sure);
    }
    types.sureRange[type] = max<f32>(lasting, weakest);
    types.anyUnsure |= <u8>(types.sureRange[type] < types.attackRange[type]);
  }
}

function expectSearch(battle: Battle, range: f32): void {
  battle.tankGrid.longestSearch = max<f32>(battle.tankGrid.longestSearch, range);
}

/** Only a battle in which some weapon blasts keeps the ground's layers. */
function prepareForBlasts(battle: Battle, weapon: i32): void {
  if (weapon < 0 || !WeaponTraits.blasts(battle.weapons.kind[weapon])) return;
  const ground = battle.ground;
  ground.layers.resize(ground.cells.count);
  if (battle.craters) ground.heights.resize(ground.cells.count);
}

function noteUniformColumns(rules: Table): void {
  for (let index = 0; index < rules.movedColumns; index++) rules.column(index).noteUniformity(rules.count);
}

function raiseBuildings(battle: Battle): void {
  const buildings = battle.buildings;
  const ground = battle.ground;
  for (let id = 0; id < buildings.count; id++) {
    battle.teams.buildings[buildings.team[id]] += 1;
    const weapon = buildings.weapon[id];
    if (weapon >= 0 && WeaponTraits.intercepts(battle.weapons.kind[weapon])) buildings.hasAirDefense = 1;
    prepareForBlasts(battle, weapon);
    for (let row = <i32>buildings.top[id]; row <= <i32>buildings.bottom[id]; row++) {
      const first = row * ground.columns;
      ground.cells.at.fillBytes(Cell.building, first + buildings.left[id], first + buildings.right[id] + 1);
    }
  }
  buildGrid(battle, battle.buildingGrid, buildings.base, buildings.count);
}
