import { Grid } from "../generated/layout";
import { unitsOf } from "./grid";
import { Among, beginQuery } from "./query";
import { firstUnit, nextUnit } from "./within";

/** Of the teams whose bits are set in `wanted`, those that have a unit within `radius` of the point. */
export function teamsWithin(grid: Grid, x: f32, y: f32, radius: f32, wanted: u32): u32 {
  const query = beginQuery(grid, x, y, 0, Among.all, radius * radius);
  let teams: u32 = 0;
  for (let unit = firstUnit(query); unit >= 0 && teams !== wanted; unit = nextUnit(query, unit)) {
    teams |= wanted & (1 << (<i32>unitsOf(grid).team[unit]));
  }
  return teams;
}
