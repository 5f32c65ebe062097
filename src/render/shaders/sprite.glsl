uniform vec3 palette[16];

#ifdef POINTS
const vec2 corner = vec2(0);
#else
attribute vec2 corner;
#endif

const vec4 HIDDEN = vec4(2, 2, 2, 1);

vec4 project(vec2 world, float depth) {
  return vec4((world - centre) / halfView * vec2(1, -1), depth, 1);
}

// Places a square sprite, as a quad or a point.
void placeSquare(vec2 world, float halfSide, float depth) {
  gl_Position = project(world + corner * halfSide, depth);
#ifdef POINTS
  gl_PointSize = 2.0 * halfSide / pixel;
#endif
}

// Where a unit is between the last tick and this one.
vec2 between(vec2 position, vec2 motion) {
  return position - motion / MOTION_STEPS * lag;
}
