uniform sampler2D colors; // the mean colour times alpha, which is the root of how full the texel is
uniform vec2 origin;      // in the world
uniform vec2 texels;      // columns and rows
uniform float texel;      // in world units
uniform float full;       // the tanks that fill a texel
uniform vec2 strength;

varying vec2 world;

vec4 linear(sampler2D raster, vec2 point) {
  return texture2D(raster, point / texels);
}

// A cubic B-spline from four linear samples, so that no texel shows as a square however large it is drawn.
vec4 cubic(sampler2D raster, vec2 point) {
  vec2 first = floor(point - 0.5);
  vec2 t = point - 0.5 - first;
  vec2 s = 1.0 - t;
  vec2 second = (4.0 - 6.0 * t * t + 3.0 * t * t * t) / 6.0;
  vec2 fourth = t * t * t / 6.0;
  vec2 early = s * s * s / 6.0 + second;
  vec2 a = first - 0.5 + second / early;
  vec2 b = first + 1.5 + fourth / (1.0 - early);
  vec4 upper = mix(linear(raster, vec2(b.x, a.y)), linear(raster, a), early.x);
  vec4 lower = mix(linear(raster, b), linear(raster, vec2(a.x, b.y)), early.x);
  return mix(lower, upper, early.y);
}

// The mean of four samples round a point.
vec4 ring(sampler2D raster, vec2 point, vec2 reach) {
  vec2 across = vec2(-reach.y, reach.x);
  return 0.25 * (linear(raster, point + reach) + linear(raster, point - reach) + linear(raster, point + across) + linear(raster, point - across));
}

vec3 hueOf(vec4 value) {
  return value.rgb / max(value.a, 0.001);
}

