// Works out everything that follows from what the host has written.
import { deskOf, enter } from "../core/enter";
import { Table } from "../core/table";
import { Battle, BuildingKind, Cell } from "../generated/layout";
import { cosine, HALF_TURN, sine } from "../math/angles";
import { equipForFloods } from "../routes/levels";
import { PITCH } from "../routes/sectors";
import { buildGrid } from "../spatial/binning";
import { prepareGround } from "../spatial/ground";

/** A cone is this much wider than asked, in radians, so that an enemy exactly on its edge is seen. */
const CONE_SLACK: f32 = 1e-6;

/** Once the rules, the map and the buildings are there, and before any tank is. */
export function prepare(battle: Battle): void {
  enter(battle);
  prepareTypes(battle);
  noteUniformColumns(battle.types);
  noteUniformColumns(battle.weapons);
  raiseBuildings(battle);
  prepareGround(battle);
  battle.routes.graph.columns = (battle.ground.columns - 1) / PITCH + 1;
  battle.routes.graph.rows = (battle.ground.rows - 1) / PITCH + 1;
  for (let thread = 0; thread < battle.desks.count; thread++) equipForFloods(deskOf(battle, thread));
}

function prepareTypes(battle: Battle): void {
  const types = battle.types;
  for (let type = 0; type < types.count; type++) {
    const half = min<f32>(types.halfCone[type] + CONE_SLACK, HALF_TURN);
    types.coneCos[type] = cosine(half);
    types.coneSin[type] = abs<f32>(sine(half));
    types.anyBlockedByTanks |= types.blockedByTanks[type];
    types.anyBarrelSight |= types.looksAlongBarrel[type];
  }
}

function noteUniformColumns(rules: Table): void {
  for (let index = 0; index < rules.movedColumns; index++) rules.column(index).noteUniformity(rules.count);
}

function raiseBuildings(battle: Battle): void {
  const buildings = battle.buildings;
  const ground = battle.ground;
  for (let id = 0; id < buildings.count; id++) {
    battle.teams.buildings[buildings.team[id]] += 1;
    if (buildings.kind[id] === BuildingKind.airDefense) buildings.hasAirDefense = 1;
    else if (buildings.weapon[id] >= 0) {
      ground.layers.resize(ground.cells.count);
      if (battle.craters) ground.heights.resize(ground.cells.count);
    }
    for (let row = <i32>buildings.top[id]; row <= <i32>buildings.bottom[id]; row++) {
      const first = row * ground.columns;
      ground.cells.at.fillBytes(Cell.building, first + buildings.left[id], first + buildings.right[id] + 1);
    }
  }
  buildGrid(battle, battle.buildingGrid, buildings.base, buildings.count);
}
