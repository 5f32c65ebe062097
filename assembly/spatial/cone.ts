// View cones, given by the direction looked in and the cosine and sine of half their angle.
import { atMost, choose, cross, dot, magnitude, max, mul, splat } from "../math/lanes";

/** The sine of (half the cone less the angle to the point) is not negative. Unlike a cosine, this is sharp at any width. */
export function inCone(dx: v128, dy: v128, lookX: v128, lookY: v128, coneCos: v128, coneSin: v128): v128 {
  return atMost(mul(magnitude(cross(dx, dy, lookX, lookY)), coneCos), mul(dot(dx, dy, lookX, lookY), coneSin));
}

/** How far a cone of radius 1 reaches along an axis, given its direction's parts along and across that axis. */
export function extent(along: v128, across: v128, coneCos: v128, coneSin: v128): v128 {
  return choose(atMost(coneCos, along), splat(1), max(dot(along, magnitude(across), coneCos, coneSin), splat(0)));
}
