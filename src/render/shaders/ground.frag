uniform sampler2D surface; // wall, water, scraped layers and rubble
uniform sampler2D relief;  // height, and light in alpha
uniform vec2 cells;        // columns and rows

// The ground is dark and dull, so that any team's colour stands out on it.
const vec3 BEYOND = vec3(0.055, 0.065, 0.075);
const vec3 GRASS = vec3(0.185, 0.235, 0.165);
const vec3 DRY_GRASS = vec3(0.275, 0.285, 0.19);
const vec3 UPLAND = vec3(0.42, 0.4, 0.31);
const vec3 SAND = vec3(0.52, 0.48, 0.35);
const vec3 SOIL = vec3(0.29, 0.205, 0.14);
const vec3 ROCK = vec3(0.25, 0.245, 0.25);
const vec3 SHALLOWS = vec3(0.13, 0.31, 0.37);
const vec3 DEEP = vec3(0.06, 0.155, 0.24);
const vec3 WALL = vec3(0.33, 0.34, 0.35);

vec4 surfaceAt(vec2 cell) {
  return texture2D(surface, cell / cells);
}

// Walls keep their square edges: the filter's ramp between two cells is squeezed into one pixel.
float wallAt(vec2 cell) {
  vec2 corner = floor(cell + 0.5);
  return surfaceAt(corner + clamp((cell - corner) / min(feather, 1.0), -0.5, 0.5)).r;
}

// Noise about 0 with features of that size, which fades out before it is small enough to shimmer.
vec4 mottle(vec2 world, float size) {
  return (smoothNoise(facing(world, vec2(0.8, 0.6)) / size + size) - 0.5) * smoothstep(1.0, 4.0, size / pixel);
}

// How much of the neighbourhood is water.
float wetness(vec2 cell, vec2 reach) {
  vec2 across = vec2(-reach.y, reach.x);
  return 0.25 * (surfaceAt(cell + reach) + surfaceAt(cell - reach) + surfaceAt(cell + across) + surfaceAt(cell - across)).g;
}

void main() {
  vec2 world = worldPoint();
  vec2 cell = world / cellSize;
  feather = pixel / cellSize;
  float outside = box(cell - 0.5 * cells, 0.5 * cells, 0.0);
  gl_FragColor = vec4(BEYOND, 1);
  if (outside > feather) return;

  vec4 broad = 0.65 * mottle(world, 70.0) + 0.35 * mottle(world.yx, 19.0);
  vec4 medium = mottle(world, 3.1);
  vec4 fine = 0.6 * mottle(world.yx, 0.7) + 0.5 * mottle(world, 0.19);
  vec4 here = surfaceAt(cell);
  vec2 land = texture2D(relief, cell / cells).ra;
  float near = wetness(cell, vec2(1.4, 0.6));
  float soft = clamp(0.5 * feather, 0.04, 0.35);

  vec3 color = mix(GRASS, DRY_GRASS, clamp(0.42 + 1.1 * broad.r + 0.2 * medium.r, 0.0, 1.0));
  color = mix(color, UPLAND, smoothstep(0.2, 1.1, land.x + 0.15 * broad.g));
  color = mix(color, SAND, 0.8 * smoothstep(0.05, 0.6, near + here.g + 0.15 * medium.g));
  float scraped = here.b + 0.25 * medium.b + 0.15 * fine.b;
  color = mix(color, SOIL * (1.0 + 0.6 * broad.b), smoothstep(0.17, 0.33, scraped));
  color = mix(color, ROCK * (1.0 + 0.4 * medium.a), smoothstep(0.68, 0.82, scraped));
  color = mix(color, ROCK, smoothstep(0.1, 0.5, here.a + 0.3 * fine.a));
  color *= 1.0 + 0.07 * medium.a + 0.17 * fine.r;

  float wall = wallAt(cell);
  float shaded = 0.6 * wallAt(cell - vec2(0.25, 0.32)) + 0.4 * surfaceAt(cell - vec2(0.4, 0.5)).r;
  color *= 1.0 - 0.5 * shaded;
  float bevel = wallAt(cell + 0.1) - wallAt(cell - 0.1);
  float parapet = 1.0 - wallAt(cell + 0.3) * wallAt(cell - 0.3);
  vec3 stone = WALL * (1.0 + 0.3 * broad.a + 0.07 * medium.g + 0.1 * fine.g + 0.4 * bevel + 0.35 * parapet);
  color = mix(color, mix(stone, UPLAND * (0.85 + 0.3 * medium.g), 0.6 * smoothstep(0.0, 0.1, land.x)), wall);
  color *= 1.0 + 1.0 * (land.y - 0.5);

  float shore = here.g + 0.22 * medium.r + 0.08 * fine.r - 0.5;
  if (shore > -soft) {
    float depth = (near + wetness(cell, vec2(1.5, 3.2)) + wetness(cell, vec2(5.5, -2.5))) / 3.0;
    vec3 water = mix(SHALLOWS, DEEP, smoothstep(0.45, 1.05, depth + 0.15 * broad.b));
    water *= 1.0 + 0.12 * mottle(world * vec2(0.4, 1.4), 1.3).g + 0.12 * broad.g;
    water += 0.16 * falloff(0.0, 0.3, shore);
    color = mix(color, water, smoothstep(-soft, soft, shore) * (1.0 - wall));
  }

  gl_FragColor = vec4(mix(BEYOND, color, cover(outside)), 1);
}
