// View cones, given by the direction looked in and the cosine and sine of half their angle.
import {
  add,
  and,
  atMost,
  below,
  choose,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  lane3,
  magnitude,
  max,
  mul,
  or,
  splat,
  sub,
} from "../math/lanes";
import { MARGIN } from "./grid";

/** The sine of (half the cone less the angle to the point) is not negative. Unlike a cosine, this is sharp at any width. */
export function inCone(dx: v128, dy: v128, lookX: v128, lookY: v128, coneCos: v128, coneSin: v128): v128 {
  return atMost(mul(magnitude(cross(dx, dy, lookX, lookY)), coneCos), mul(dot(dx, dy, lookX, lookY), coneSin));
}

/** By the same sine, how far a point is from the line of the cone's nearer edge; inside the cone, 0 or less. */
export function outsideCone(dx: v128, dy: v128, lookX: v128, lookY: v128, coneCos: v128, coneSin: v128): v128 {
  return sub(mul(magnitude(cross(dx, dy, lookX, lookY)), coneCos), mul(dot(dx, dy, lookX, lookY), coneSin));
}

/** How far a cone of radius 1 reaches along an axis, given its direction's parts along and across that axis. */
export function extent(along: v128, across: v128, coneCos: v128, coneSin: v128): v128 {
  return choose(atMost(coneCos, along), splat(1), max(dot(along, magnitude(across), coneCos, coneSin), splat(0)));
}

/** A whole cone in one vector has x and y of its direction, and then the cosine and sine. This one looks every way. */
export function everyWay(): v128 {
  return f32x4(1, 0, -1, 0);
}

export function isAllRound(cone: v128): bool {
  return f32x4.extract_lane(cone, 2) === -1 && f32x4.extract_lane(cone, 3) === 0;
}

export function inWholeCone(cone: v128, dx: v128, dy: v128): v128 {
  return inCone(dx, dy, lane0(cone), lane1(cone), lane2(cone), lane3(cone));
}

/** Up to a half turn, a cone is the part of the plane that is inside both its edges; a wider one is inside either. */
export function isConvex(cone: v128): bool {
  return f32x4.extract_lane(cone, 2) >= 0;
}

/** The directions that point inward from the two edges: x and y of one, and x and y of the other. */
export function inwardNormals(cone: v128): v128 {
  const along = mul(v128.shuffle<i32>(cone, cone, 0, 1, 0, 1), lane3(cone));
  return add(along, mul(mul(v128.shuffle<i32>(cone, cone, 1, 0, 1, 0), f32x4(1, -1, -1, 1)), lane2(cone)));
}

/** Of four boxes, given by their sides' offsets from the tip, those that are surely outside. */
export function isOutsideCone(cone: v128, left: v128, right: v128, top: v128, bottom: v128): v128 {
  const normals = inwardNormals(cone);
  const first = isBehind(lane0(normals), lane1(normals), left, right, top, bottom);
  const second = isBehind(lane2(normals), lane3(normals), left, right, top, bottom);
  return isConvex(cone) ? or(first, second) : and(first, second);
}

function isBehind(normalX: v128, normalY: v128, left: v128, right: v128, top: v128, bottom: v128): v128 {
  const farthest = add(max(mul(left, normalX), mul(right, normalX)), max(mul(top, normalY), mul(bottom, normalY)));
  return below(farthest, splat(-MARGIN));
}

/** How far a cone of radius 1 reaches to the left, to the right, up and down. */
export function extentsOf(cone: v128): v128 {
  const along = mul(v128.shuffle<i32>(cone, cone, 0, 0, 1, 1), f32x4(-1, 1, -1, 1));
  return extent(along, v128.shuffle<i32>(cone, cone, 1, 1, 0, 0), lane2(cone), lane3(cone));
}
