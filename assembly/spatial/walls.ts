// Keeps hulls out of blocked cells, four at a time. A hull is no wider than a cell, so only the eight cells round its
// centre matter.
import { Ground, Slide } from "../generated/layout";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  clamp,
  div,
  equalInts,
  magnitude,
  mul,
  negate,
  root,
  splat,
  splatInts,
  squared,
  sub,
} from "../math/lanes";
import { aroundsOf, columnsAt, rowsAt, Side } from "./cells";

function lacks(around: v128, sides: v128): v128 {
  return equalInts(and(around, sides), 0);
}

/** Along one axis, within the cell at `index`, where its neighbours on those sides are blocked. */
function keepIn(value: v128, index: v128, size: v128, radius: v128, around: v128, lowSide: u32, highSide: u32): v128 {
  const low = add(mul(index, size), radius);
  const high = sub(mul(add(index, splat(1)), size), radius);
  const lowered = choose(andNot(below(high, value), lacks(around, splatInts(highSide))), high, value);
  return choose(andNot(below(value, low), lacks(around, splatInts(lowSide))), low, lowered);
}

function stepToward(from: v128, to: v128): v128 {
  return clamp(to, sub(from, splat(1)), add(from, splat(1)));
}

/** Writes to `end` where hulls come to when they move by at most a cell from (x, y) toward (toX, toY). */
export function slide(ground: Ground, x: v128, y: v128, toX: v128, toY: v128, radius: v128, end: Slide): void {
  const size = splat(<f32>ground.cellSize);

  // One axis at a time, so that the centre passes only from an open cell into the open one beside it.
  let column = columnsAt(ground, x);
  let row = rowsAt(ground, y);
  let around = inline.always(aroundsOf(ground, column, row));
  x = inline.always(keepIn(toX, column, size, radius, around, Side.left, Side.right));
  column = stepToward(column, columnsAt(ground, x));
  around = inline.always(aroundsOf(ground, column, row));
  y = inline.always(keepIn(toY, row, size, radius, around, Side.up, Side.down));
  row = stepToward(row, rowsAt(ground, y));
  around = inline.always(aroundsOf(ground, column, row));
  x = inline.always(keepIn(x, column, size, radius, around, Side.left, Side.right));
  y = inline.always(keepIn(y, row, size, radius, around, Side.up, Side.down));

  // Only the nearest corner of its cell can be inside the hull.
  const isRight = below(mul(add(column, splat(0.5)), size), x);
  const isDown = below(mul(add(row, splat(0.5)), size), y);
  const corner = and(
    choose(isRight, splatInts(Side.rights), splatInts(Side.lefts)),
    choose(isDown, splatInts(Side.downs), splatInts(Side.ups)),
  );
  const cornerX = mul(add(column, and(splat(1), isRight)), size);
  const cornerY = mul(add(row, and(splat(1), isDown)), size);
  const gapX = add(magnitude(sub(x, cornerX)), splat(1e-6));
  const gapY = add(magnitude(sub(y, cornerY)), splat(1e-6));
  const gapSquared = squared(gapX, gapY);
  const isInside = andNot(below(gapSquared, mul(radius, radius)), lacks(around, corner));
  if (any(isInside)) {
    const scale = div(radius, root(gapSquared));
    x = choose(isInside, add(cornerX, mul(choose(isRight, negate(gapX), gapX), scale)), x);
    y = choose(isInside, add(cornerY, mul(choose(isDown, negate(gapY), gapY), scale)), y);
  }
  end.x.setLanes(0, x);
  end.y.setLanes(0, y);
}
