// The directions that nothing has yet blocked, as seen from one point. The plane is cut into four quadrants along its
// diagonals. In each, `depth` runs along the axis in its middle and `side` along the other, and a wedge is a range of
// slopes, side / depth, within -1 to 1.
import { Grid, Query, Wedges } from "../generated/layout";
import { add, greater, lesser, splat } from "../math/lanes";
import { inwardNormals, isConvex } from "./cone";
import { binsOfBox, MARGIN } from "./grid";

/** Widens a cone by more than rounding can narrow it. */
const CONE_EPSILON: f32 = 1e-4;

/** Quadrants 0 and 1 look along x, and 2 and 3 along y. */
export function isAlongY(quadrant: i32): bool {
  return quadrant >= 2;
}

/** The odd ones look backward. */
export function signOfQuadrant(quadrant: i32): i32 {
  return 1 - 2 * (quadrant & 1);
}

/** Lists the part of the cone that is in each quadrant, from row 0 on. */
export function openCone(wedges: Wedges, cone: v128): void {
  const normals = inwardNormals(cone);
  wedges.end = 0;
  for (let quadrant = 0; quadrant < 4; quadrant++) {
    const turned = isAlongY(quadrant) ? v128.shuffle<i32>(normals, normals, 1, 0, 3, 2) : normals;
    const sign = <f32>signOfQuadrant(quadrant);
    const first = slopesInside(sign * f32x4.extract_lane(turned, 0), f32x4.extract_lane(turned, 1));
    const second = slopesInside(sign * f32x4.extract_lane(turned, 2), f32x4.extract_lane(turned, 3));
    const both = isConvex(cone) ? f32x4.pmin(first, second) : f32x4.pmax(first, second);
    const low = -f32x4.extract_lane(both, 0);
    const high = f32x4.extract_lane(both, 1);
    if (low <= high) addWedge(wedges, quadrant, low, high);
  }
}

/** The slopes inside an edge with that normal: the lowest, negated, and the highest. */
function slopesInside(normalDepth: f32, normalSide: f32): v128 {
  const reach = min<f32>((normalDepth + CONE_EPSILON) / (abs<f32>(normalSide) + <f32>1e-9), 1);
  if (reach < -1) return f32x4.splat(-1);
  return normalSide > 0 ? f32x4(reach, 1, 0, 0) : f32x4(1, reach, 0, 0);
}

export function addWedge(wedges: Wedges, quadrant: i32, low: f32, high: f32): void {
  const row = wedges.end++;
  wedges.quadrant[row] = quadrant;
  wedges.low[row] = low;
  wedges.high[row] = high;
}

/** Takes a shadow from the pieces at hand. With no room to split one, it leaves that whole. */
export function cutShadow(wedges: Wedges, low: f32, high: f32): void {
  for (let piece = wedges.end - 1; piece >= wedges.first; piece--) {
    const from = wedges.low[piece];
    const to = wedges.high[piece];
    if (high <= from || low >= to) continue;
    if (low > from) {
      if (high < to) {
        if (wedges.end >= wedges.limit) return;
        inline.always(addWedge(wedges, wedges.quadrant[piece], high, to));
      }
      wedges.high[piece] = low;
    } else if (high < to) wedges.low[piece] = high;
    else {
      const last = --wedges.end;
      wedges.low[piece] = wedges.low[last];
      wedges.high[piece] = wedges.high[last];
    }
  }
}

/** The bins that hold a wedge between two depths, and so much more on each side. */
export function binsOfSlice(grid: Grid, query: Query, wedge: i32, near: f32, far: f32, beside: f32): v128 {
  const quadrant = query.wedges.quadrant[wedge];
  const low = query.wedges.low[wedge];
  const high = query.wedges.high[wedge];
  const toLow = beside - lesser(low * near, low * far);
  const toHigh = beside + greater(high * near, high * far);
  let reaches = quadrant & 1 ? f32x4(far, -near, toLow, toHigh) : f32x4(-near, far, toLow, toHigh);
  if (isAlongY(quadrant)) reaches = v128.shuffle<i32>(reaches, reaches, 2, 3, 0, 1);
  return inline.always(binsOfBox(grid, query.x, query.y, add(reaches, splat(2 * MARGIN))));
}
