// The map in sectors. A sector is 16 cells square and shares its edge cells with its neighbours.
import { Battle } from "../generated/layout";
import { packedColumn, packedRow } from "../spatial/cells";

/** From one sector's first column or row to the next one's. */
export const PITCH = 15;
export const SIDE = PITCH + 1;
export const CELLS = SIDE * SIDE;

/** The costs of a step: 41 / 29 is √2 to three parts in ten thousand. */
export const STRAIGHT: u32 = 29;
export const DIAGONAL: u32 = 41;

/** A cell's number within its sector. */
export function placeOf(across: i32, down: i32): i32 {
  return down * SIDE + across;
}

export function sectorCount(battle: Battle): i32 {
  return battle.routes.graph.columns * battle.routes.graph.rows;
}

export function firstColumnOf(battle: Battle, sector: i32): i32 {
  return (sector % battle.routes.graph.columns) * PITCH;
}

export function firstRowOf(battle: Battle, sector: i32): i32 {
  return (sector / battle.routes.graph.columns) * PITCH;
}

/** Of the sectors that share a cell, the one to its lower right. */
export function homeSector(battle: Battle, column: i32, row: i32): i32 {
  return (row / PITCH) * battle.routes.graph.columns + column / PITCH;
}

export function sectorOf(battle: Battle, packedCell: i32): i32 {
  return homeSector(battle, packedColumn(packedCell), packedRow(packedCell));
}

/** A cell's number within its home sector. */
export function homePlace(packedCell: i32): i32 {
  return placeOf(packedColumn(packedCell) % PITCH, packedRow(packedCell) % PITCH);
}
