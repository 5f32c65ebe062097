// Where tanks look: along the hull or along the barrel, within a cone (cone.ts) and a range.
import { Column } from "../core/table";
import { Battle, Views } from "../generated/layout";
import { cosine, cosines, sine, sines } from "../math/angles";
import { choose, equalInts } from "../math/lanes";
import { inCone } from "./cone";

export function coneOf(battle: Battle, slot: i32): v128 {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = <i32>tanks.type[slot];
  const lookX = types.looksAlongBarrel[type] ? cosine(tanks.barrel[slot]) : tanks.headX[slot];
  const lookY = types.looksAlongBarrel[type] ? sine(tanks.barrel[slot]) : tanks.headY[slot];
  return f32x4(lookX, lookY, types.coneCos[type], types.coneSin[type]);
}

/** The same for four tanks, and the angles that they look at, written from that row on. With `isRun` they are the four from the first of `slots` on. */
export function loadViews(battle: Battle, slots: v128, isRun: bool, views: Views, row: i32): void {
  const tanks = battle.tanks;
  const types = battle.types;
  const type = inline.always(lanesOf(tanks.type, slots, isRun));
  let angle = inline.always(lanesOf(tanks.heading, slots, isRun));
  let lookX = inline.always(lanesOf(tanks.headX, slots, isRun));
  let lookY = inline.always(lanesOf(tanks.headY, slots, isRun));
  if (types.anyBarrelSight) {
    const alongHull = equalInts(types.looksAlongBarrel.gather(type), 0);
    angle = choose(alongHull, angle, inline.always(lanesOf(tanks.barrel, slots, isRun)));
    lookX = choose(alongHull, lookX, inline.always(cosines(angle)));
    lookY = choose(alongHull, lookY, inline.always(sines(angle)));
  }
  views.angle.setLanes(row, angle);
  views.lookX.setLanes(row, lookX);
  views.lookY.setLanes(row, lookY);
  views.coneCos.setLanes(row, types.coneCos.lookUp(type));
  views.coneSin.setLanes(row, types.coneSin.lookUp(type));
}

function lanesOf<T>(column: Column<T>, slots: v128, isRun: bool): v128 {
  return isRun ? column.lanes(i32x4.extract_lane(slots, 0)) : column.gather(slots);
}

export function coneAt(views: Views, row: i32): v128 {
  return f32x4(views.lookX[row], views.lookY[row], views.coneCos[row], views.coneSin[row]);
}

/** Of four points at these offsets from the tanks of four rows, those that are in their cones. */
export function inViews(views: Views, row: i32, dx: v128, dy: v128): v128 {
  return inCone(
    dx,
    dy,
    views.lookX.lanes(row),
    views.lookY.lanes(row),
    views.coneCos.lanes(row),
    views.coneSin.lanes(row),
  );
}
