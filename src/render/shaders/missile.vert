attribute vec2 position;
attribute vec2 motion;
attribute float height;
attribute vec4 look;
#ifdef QUADS
attribute float climb;
#else
const float climb = 0.0;
#endif

varying vec3 color;
varying vec2 local; // in body widths, with the nose toward +x
varying vec4 form;  // the kind, the trail's length, a device pixel and the distance flown, all in body widths

void main() {
  float kind = look.y;
  vec3 size = sizeOf(kind); // the width, its least in CSS pixels, and the seconds of trail
  float width = max(size.x, size.y / zoom);
  vec2 ground = between(position, motion);
  vec2 world = ground - vec2(0, max(height - climb * lag, 0.0) * LIFT);
  color = palette[int(look.x)];

#ifdef POINTS
  placeSquare(world, max(1.5 * width, 0.5 * pixel), 0.0);
  local = vec2(0);
  form = vec4(kind, 0, 0, 0);
#else
  vec2 velocity = motion / MOTION_STEPS * tickRate;
  // Only a nuke flies straight up or down.
  if (motion == vec2(0)) velocity = vec2(0, look.w > 0.0 ? 60.0 : -60.0) * LIFT;
  float speed = length(velocity);
  vec2 forward = velocity / speed;
  float flown = speed * max(look.z - lag, 0.0) / tickRate;
  float trail = min(flown, speed * size.z) / width;
#ifdef SHADOWS
  world = ground;
  trail = 0.0;
#endif
  local = vec2(corner.x > 0.0 ? 5.0 : -trail - 9.0, corner.y * 4.0);
  gl_Position = project(world + width * (local.x * forward + local.y * vec2(-forward.y, forward.x)), 0.0);
  form = vec4(kind, trail, pixel / width, speed * mod(time, 64.0) / width);
#ifdef SHADOWS
  if (styleOf(kind).z == 0.0) gl_Position = HIDDEN;
#endif
#endif
}
