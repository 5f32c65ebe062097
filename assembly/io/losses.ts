// The wrecks as texels. Their sums have one more row and column on each side, for what spills over.
import { enter } from "../core/enter";
import { parallel } from "../core/parallel";
import { Column } from "../core/table";
import { Battle, Raster, TankState, ThreadScratch } from "../generated/layout";
import { add, and, any, mul, splat, sub } from "../math/lanes";
import { BAND_ROWS, bandsOf, colorOf, inTexels, isBetween, paintTexels } from "./rasters";

/** Numbers from one row of sums to the next. */
function strideOf(losses: Raster): i32 {
  return 4 * (losses.columns + 2);
}

/** Starts `losses` afresh, in the shape that the host has given it. */
export function clearLosses(battle: Battle): void {
  enter(battle);
  const pictures = battle.pictures;
  const losses = pictures.losses;
  losses.resize(losses.columns * losses.rows);
  losses.color.fillBytes(0, 0, losses.count);
  losses.sums.resize((losses.rows + 2) * strideOf(losses));
  losses.sums.at.fillBytes(0, 0, losses.sums.count);
  pictures.isLost.at.fillBytes(0, 0, pictures.isLost.count);
  pictures.counted = 0;
}

/** Wrecks never move, so only the new ones are added. */
export function addLosses(battle: Battle): void {
  enter(battle);
  const pictures = battle.pictures;
  const tanks = battle.tanks;
  const losses = pictures.losses;
  pictures.isLost.resize(tanks.count);
  // New tanks change places with the dead.
  const end = pictures.counted === tanks.count ? pictures.settled : tanks.count;
  let hasNew = false;
  for (let first = 0; first < end; first += 16) {
    let bits = i8x16.bitmask(i8x16.eq(tanks.state.vector(first), i8x16.splat(TankState.dead)));
    for (bits &= (1 << min(end - first, 16)) - 1; bits !== 0; bits &= bits - 1) {
      const slot = first + ctz(bits);
      if (pictures.isLost.at[tanks.id[slot]]) continue;
      pictures.isLost.at[tanks.id[slot]] = 1;
      hasNew = true;
      addWreck(losses, tanks.x.splat(slot), tanks.y.splat(slot), colorOf(losses, tanks.team[slot]));
    }
  }
  pictures.settled = tanks.active;
  pictures.counted = tanks.count;
  if (hasNew) parallel(battle, bandsOf(losses), paintLosses);
}

function addWreck(losses: Raster, x: v128, y: v128, color: v128): void {
  // From the middle of the sums' first texel.
  const across = add(inTexels(losses, x, losses.left), splat(0.5));
  const down = add(inTexels(losses, y, losses.top), splat(0.5));
  if (!any(and(isBetween(across, 0, losses.columns + 1), isBetween(down, 0, losses.rows + 1)))) return;
  const at = <i32>f32x4.extract_lane(down, 0) * strideOf(losses) + 4 * <i32>f32x4.extract_lane(across, 0);
  const right = sub(across, f32x4.floor(across));
  const under = mul(color, sub(down, f32x4.floor(down)));
  shareInRow(losses.sums.at, at, sub(color, under), right);
  shareInRow(losses.sums.at, at + strideOf(losses), under, right);
}

function shareInRow(sums: Column<f32>, at: i32, color: v128, right: v128): void {
  const next = mul(color, right);
  sums.setLanes(at, add(sums.lanes(at), sub(color, next)));
  sums.setLanes(at + 4, add(sums.lanes(at + 4), next));
}

function paintLosses(battle: Battle, band: i32, _scratch: ThreadScratch): void {
  const losses = battle.pictures.losses;
  const sums = losses.sums.at;
  const perFull = splat(1 / losses.full);
  for (let row = band * BAND_ROWS; row < min<i32>((band + 1) * BAND_ROWS, losses.rows); row++) {
    let at = (row + 1) * strideOf(losses) + 4;
    for (let texel = row * losses.columns, end = texel + losses.columns; texel < end; texel += 4, at += 16) {
      const colors = inline.always(
        paintTexels(sums.lanes(at), sums.lanes(at + 4), sums.lanes(at + 8), sums.lanes(at + 12), perFull),
      );
      losses.color.setVector(texel, colors);
    }
  }
}
