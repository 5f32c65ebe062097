import { Grid } from "../generated/layout";
import { lengthSquared } from "../math/geometry";
import { binColumn, binRow, MARGIN, runEnd, runStart, teamOf } from "./grid";

/** Of the teams whose bits are set in `wanted`, those that have a unit within `radius` of the point. */
export function teamsWithin(grid: Grid, x: f32, y: f32, radius: f32, wanted: u32): u32 {
  const reach = radius + MARGIN;
  let teams: u32 = 0;
  for (let row = binRow(grid, y - reach), last = binRow(grid, y + reach); row <= last && teams !== wanted; row++) {
    const end = runEnd(grid, row, binColumn(grid, x + reach));
    for (let entry = runStart(grid, row, binColumn(grid, x - reach)); entry < end; entry++) {
      const distance = lengthSquared(grid.x[entry] - x, grid.y[entry] - y);
      if (distance <= radius * radius) teams |= wanted & (1 << teamOf(grid.tag[entry]));
    }
  }
  return teams;
}
