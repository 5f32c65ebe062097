// Every enemy that is in a tank's view cone, for choices that go by more than distance.
import { Battle, ThreadScratch } from "../generated/layout";
import { cosine, sine } from "../math/angles";
import { and, andNot, atMost, bitsOf, firstLanes, splat, squared, sub } from "../math/lanes";
import { inCone } from "./cone";
import { binsOfBox, MARGIN, onTeam, runEnd, runStart, slotOf } from "./grid";

/** Passes `best` through `visit` for each, walls or not, within sight and `most`. They come in no fixed order. */
export function foldEnemiesInView(
  battle: Battle,
  slot: i32,
  most: f32,
  best: i32,
  scratch: ThreadScratch,
  visit: (battle: Battle, slot: i32, other: i32, best: i32, scratch: ThreadScratch) => i32,
): i32 {
  const tanks = battle.tanks;
  const types = battle.types;
  const grid = battle.tankGrid;
  const type = <i32>tanks.type[slot];
  const range = min<f32>(most, types.sightRange[type]);
  const look = types.looksAlongBarrel[type] ? tanks.barrel[slot] : tanks.heading[slot];
  const lookX = splat(cosine(look));
  const lookY = splat(sine(look));
  const box = binsOfBox(grid, tanks.x[slot], tanks.y[slot], splat(range + MARGIN));
  for (let row = i32x4.extract_lane(box, 2); row <= i32x4.extract_lane(box, 3); row++) {
    const end = runEnd(grid, row, i32x4.extract_lane(box, 1));
    for (let entry = runStart(grid, row, i32x4.extract_lane(box, 0)); entry < end; entry += 4) {
      const dx = sub(grid.x.lanes(entry), tanks.x.splat(slot));
      const dy = sub(grid.y.lanes(entry), tanks.y.splat(slot));
      const isInView = and(
        atMost(squared(dx, dy), splat(range * range)),
        inCone(dx, dy, lookX, lookY, types.coneCos.splat(type), types.coneSin.splat(type)),
      );
      const isEnemy = andNot(firstLanes(end - entry), onTeam(grid.tag.lanes(entry), tanks.team.splat(slot)));
      for (let lanes = bitsOf(and(isInView, isEnemy)); lanes !== 0; lanes &= lanes - 1) {
        best = visit(battle, slot, slotOf(grid.tag[entry + ctz(lanes)]), best, scratch);
      }
    }
  }
  return best;
}
