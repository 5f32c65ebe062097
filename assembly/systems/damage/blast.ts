// A blast reaches every tank, building and cell whose centre is within its radius on the ground.
import { Battle, Fate, Grid, WeaponTraits } from "../../generated/layout";
import { lengthSquared } from "../../math/geometry";
import { columnAt, middleOf, rowAt } from "../../spatial/cells";
import { noteChange } from "../../spatial/ground";
import { Among, beginQuery } from "../../spatial/query";
import { firstUnit, nextUnit } from "../../spatial/within";
import { hurtBuilding, hurtTank } from "./hits";

/** Under grass and soil is rock. */
const LAYERS: u8 = 2;

/** A crater's depth at its middle, as a share of its radius. */
const CRATER_DEPTH: f32 = 0.2;

/** Heights are whole 256ths of a unit above this floor, so that craters add up exactly, in any order. */
const HEIGHT_STEPS: f32 = 256;
const LOWEST_GROUND: f32 = -16384;

export function explodes(battle: Battle, missile: i32): bool {
  const fate = battle.missiles.fate[missile];
  const hasHit = fate === Fate.hitTank || fate === Fate.hitBuilding;
  return fate === Fate.exploded || (hasHit && WeaponTraits.blasts(battle.missiles.kind[missile]));
}

export function explode(battle: Battle, missile: i32): void {
  const radius = battle.weapons.blast[battle.missiles.weapon[missile]];
  hurtWithin(battle, battle.tankGrid, missile, radius);
  hurtWithin(battle, battle.buildingGrid, missile, radius);
  scrape(battle, battle.missiles.x[missile], battle.missiles.y[missile], radius);
}

function hurtWithin(battle: Battle, grid: Grid, missile: i32, radius: f32): void {
  const missiles = battle.missiles;
  const among = battle.friendlyFire ? Among.all : Among.enemies;
  const query = beginQuery(
    grid,
    missiles.x[missile],
    missiles.y[missile],
    missiles.team[missile],
    among,
    radius * radius,
  );
  for (let unit = firstUnit(query); unit >= 0; unit = nextUnit(query, unit)) {
    if (grid === battle.buildingGrid) hurtBuilding(battle, missile, unit, Infinity);
    else hurtTank(battle, missile, unit, battle.weapons.damage[missiles.weapon[missile]]);
  }
}

function scrape(battle: Battle, x: f32, y: f32, radius: f32): void {
  const ground = battle.ground;
  for (let row = rowAt(ground, y - radius), last = rowAt(ground, y + radius); row <= last; row++) {
    for (let column = columnAt(ground, x - radius), end = columnAt(ground, x + radius); column <= end; column++) {
      const inside = radius * radius - lengthSquared(middleOf(ground, column) - x, middleOf(ground, row) - y);
      if (inside < 0) continue;
      const cell = row * ground.columns + column;
      ground.layers.at[cell] = min<u8>(ground.layers.at[cell] + 1, LAYERS);
      noteChange(battle, column, row);
      if (!battle.craters || inside === 0) continue;
      const depth = nearest<f32>((HEIGHT_STEPS * CRATER_DEPTH * inside) / radius) / HEIGHT_STEPS;
      ground.heights.at[cell] = max<f32>(ground.heights.at[cell] - depth, LOWEST_GROUND);
    }
  }
}
