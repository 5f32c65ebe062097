attribute vec2 position;
attribute vec2 motion;
attribute vec2 pose;
attribute vec4 look;
#ifdef QUADS
attribute vec2 swing;
#else
const vec2 swing = vec2(0);
#endif

varying vec3 color;
varying vec4 bearings; // the directions of the hull and the barrel
varying vec4 state;    // health, seconds since it fired, a device pixel in radii, and the sprite's half side in radii
#ifdef QUADS
varying vec2 local;    // in radii
varying vec4 detail;   // how far the tracks have run, the antenna's sway, the speed and the team
varying vec4 kit;      // the front, side and rear armour from 0 to 3, and 1 once all shots are spent
#endif

void main() {
  vec2 world = between(position, motion);
  float health = look.y / 255.0;
  float radius = look.z / 255.0 * 0.5 * cellSize;
  float sinceShot = look.w < 255.0 ? max(look.w - lag, 0.0) / tickRate : 99.0;
  color = palette[int(look.x)];
  vec2 turns = floor(pose / 16.0);
  vec2 angles = (turns / 4096.0 - lag * swing / 65536.0) * TAU;
  bearings = vec4(direction(angles.x), direction(angles.y));

#ifdef POINTS
  // A tank never shrinks out of sight: from afar, an army is a mass of colour.
  radius = max(radius, 0.75 / zoom);
  float reach = radius * zoom > SHAPED_RADIUS ? 1.6 : 1.0 + 0.5 * pixel / radius;
  placeSquare(world, reach * radius, health > 0.0 ? 0.0 : 0.5);
#else
  float reach = sinceShot < 0.1 ? 2.5 : 1.75;
  float speed = dot(motion, bearings.xy) / MOTION_STEPS * tickRate;
  float moving = smoothstep(0.0, 0.5, abs(speed));
  float sway = sin(time * 9.0 + world.x * 0.9 + world.y * 1.3) * (0.04 + 0.1 * moving);
  sway += 0.25 * exp(-4.0 * sinceShot) * sin(sinceShot * 22.0);
  detail = vec4(fract(time * 6.0) * sign(speed) * step(0.5, moving), sway, moving, look.x);
  local = corner * reach;
  vec2 bits = pose - 16.0 * turns;
  kit = vec4(mod(bits, 4.0), floor(bits / 4.0)).xzyw;
  placeSquare(world, reach * radius, 0.0);
#ifdef WRECKS
  if (health > 0.0) gl_Position = HIDDEN;
#else
  if (health == 0.0) gl_Position = HIDDEN;
#endif
#endif
  state = vec4(health, sinceShot, pixel / radius, reach);
}
