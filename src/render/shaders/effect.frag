varying vec2 local;
varying vec3 state;

// Fast at first, then settling at 1.
float swell(float age, float rate) {
  return 1.0 - exp(-rate * age);
}

// A ball of flame that cools into smoke, out to `radius`.
void paintFireball(vec2 point, float age, float radius, float detail) {
  vec2 swirl = point / (0.5 + radius) * detail + state.yz;
  vec2 turned = facing(swirl, vec2(0.8, 0.6));
  vec4 grain = 0.48 * smoothNoise(swirl) + 0.32 * smoothNoise(turned * 2.3 + 2.0 * age) + 0.2 * smoothNoise(swirl * 5.1);
  float edge = length(point) / radius + 0.7 * (grain.r - 0.5);
  float smoke = falloff(0.75, 1.15, edge) * smoothstep(0.0, 0.12, age) * falloff(0.35, 1.0, age);
  wash(vec3(1.0, 0.95, 0.9) * (0.7 * grain.g * grain.g + 0.2 * age), 0.85 * smoke);
  float heat = max(0.0, 1.0 - edge * edge) * (1.9 * grain.b + 0.35 - 1.6 * age) * falloff(0.1, 0.65, age);
  vec3 flame = mix(vec3(0.6, 0.11, 0.02), FLAME, smoothstep(0.15, 0.65, heat));
  wash(mix(flame, WHITE_HOT, smoothstep(0.6, 1.25, heat)), smoothstep(0.0, 0.45, heat));
}

void main() {
#ifdef POINTS
  vec2 point = gl_PointCoord * 2.0 - 1.0;
#else
  vec2 point = local;
#endif
  float age = state.x;
  float away = length(point);

#if defined(PUFF)
  float edge = away / (0.3 + 0.6 * swell(age, 4.0)) + 0.5 * (smoothNoise(point * 2.0 + state.yz).r - 0.5);
  wash(vec3(0.7, 0.68, 0.62), 0.35 * (1.0 - age) * falloff(0.3, 1.0, edge));
#elif defined(SPARK)
  float rays = smoothNoise(point / (away + 0.01) * 3.0 + state.yz).r;
  float flying = smoothstep(0.6, 0.9, rays) * falloff(0.0, 0.25, abs(away - 0.75 * swell(age, 3.0)));
  glow((1.0 - age) * (flying * FLAME * 1.4 + falloff(0.0, 0.6, away) * mix(WHITE_HOT, FLAME, age)));
#elif defined(FIRE)
  paintFireball(point, age, 0.2 + 0.55 * swell(age, 7.0), 3.5);
  glow(FLAME * 0.6 * falloff(0.0, 1.0, away) * falloff(0.0, 0.3, age));
#else
  // The damage reaches two thirds of the way to the sprite's edge, and the shock wave runs on past it.
  float front = swell(age, 7.0) - away;
  wash(vec3(0.95, 0.9, 0.8), 0.55 * smoothstep(0.0, 0.015, front) * falloff(0.0, 0.14, front) * falloff(0.05, 0.4, age));
  paintFireball(point, age, 0.1 + 0.56 * swell(age, 10.0), 6.0);
  glow(WHITE_HOT * falloff(0.0, 1.0, away) * falloff(0.0, 0.1, age) + 0.3 * FLAME * falloff(0.2, 1.0, away) * falloff(0.0, 0.45, age));
#endif
  gl_FragColor = art;
}
