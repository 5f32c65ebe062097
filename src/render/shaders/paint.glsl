// Art is painted back to front onto `art`, from shapes given as signed distances.
uniform sampler2D noise;

const vec3 INK = vec3(0.05, 0.055, 0.06);
const vec3 FLAME = vec3(1.0, 0.55, 0.15);
const vec3 WHITE_HOT = vec3(1.0, 0.96, 0.8);

vec4 art = vec4(0);
// The width of a device pixel in the units that shapes are measured in.
float feather = 1.0;

// Four smooth random numbers from 0 to 1, which change about once a unit.
vec4 smoothNoise(vec2 point) {
  vec2 within = fract(point);
  return texture2D(noise, (floor(point) + within * within * (3.0 - 2.0 * within) + 0.5) / 128.0);
}

float disc(vec2 point, float radius) {
  return length(point) - radius;
}

float box(vec2 point, vec2 halfSize, float rounding) {
  vec2 outside = abs(point) - halfSize + rounding;
  return length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - rounding;
}

float segment(vec2 point, vec2 from, vec2 to, float radius) {
  vec2 along = to - from;
  return length(point - from - along * clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0)) - radius;
}

// 1 up to `near`, falling smoothly to 0 at `far`.
float falloff(float near, float far, float value) {
  return 1.0 - smoothstep(near, far, value);
}

float cover(float shape) {
  return clamp(0.5 - shape / feather, 0.0, 1.0);
}

void wash(vec3 color, float opacity) {
  art = mix(art, vec4(color, 1), opacity);
}

void fill(float shape, vec3 color) {
  wash(color, cover(shape));
}

void outline(float shape, vec3 color, float width) {
  wash(INK, 0.85 * cover(shape - width));
  fill(shape, color);
}

void glow(vec3 light) {
  art.rgb += light;
}

void healthBar(vec2 point, vec2 halfSize, float health, float opacity) {
  float bar = box(point, halfSize, 0.0);
  wash(INK, 0.75 * opacity * cover(bar - 0.5 * halfSize.y));
  vec3 color = mix(vec3(1.0, 0.7, 0.2), vec3(0.93), smoothstep(0.25, 0.6, health));
  wash(color, opacity * cover(max(bar, point.x - halfSize.x * (2.0 * health - 1.0))));
}
