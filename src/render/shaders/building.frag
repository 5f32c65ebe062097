varying vec3 color;
varying vec2 local;
varying vec4 state;

const vec3 CONCRETE = vec3(0.56, 0.56, 0.54);

void paintFlag() {
  float ring = disc(local, 1.0);
  wash(color, 0.16 * cover(ring) + 0.7 * cover(abs(ring) - 0.025));
  wash(INK, 0.35 * cover(segment(local, vec2(0), vec2(0.7, 0.45), 0.035)));
  float wave = sin(local.x * 7.0 - time * 5.0);
  float cloth = box(local - vec2(0.48, -1.1 + 0.09 * wave * local.x), vec2(0.46, 0.28), 0.02);
  outline(cloth, color * (0.9 + 0.12 * wave), 0.04);
  outline(min(segment(local, vec2(0), vec2(0, -1.42), 0.035), disc(local, 0.1)), vec3(0.92), 0.03);
}

void paintRuin() {
  vec4 grain = smoothNoise(local * 3.5 + state.w);
  wash(INK, 0.55 * falloff(0.7, 1.6, length(local) + 0.5 * (grain.r - 0.5)));
  float stumps = max(abs(box(local, vec2(0.85), 0.05)) - 0.12, 0.45 * (0.48 - grain.g));
  float rubble = max(box(local, vec2(1.1), 0.4), 0.4 * (0.72 - grain.b));
  outline(min(stumps, rubble), mix(CONCRETE, color, 0.2) * (0.35 + 0.35 * grain.a), 0.03);
}

void paintBase() {
  outline(box(local, vec2(0.62), 0.04), color * (local.y < 0.0 ? 1.0 : 0.72), 0.04);
  wash(INK, 0.45 * cover(box(vec2(abs(local.x) - 0.3, abs(local.y) - 0.3), vec2(0.14, 0.08), 0.0)));
}

void paintSilo() {
  vec2 tube = abs(local) - 0.36;
  outline(disc(tube, 0.29), color, 0.04);
  fill(disc(tube, 0.19), INK);
  fill(disc(tube, 0.09), vec3(0.9));
}

void paintNukeSilo() {
  outline(disc(local, 0.72), vec3(1.0, 0.85, 0.15), 0.05);
  float blades = max(abs(disc(local, 0.4)) - 0.21, -sin(3.0 * atan(local.y, local.x + 1e-5)) * length(local) / 3.0);
  fill(min(blades, disc(local, 0.11)), INK);
}

void paintAirDefense() {
  outline(disc(local, 0.68), color * 0.55, 0.04);
  vec2 radar = facing(local, direction(time * 2.5 + state.w));
  float dish = max(abs(disc(radar - vec2(0.75, 0), 0.8)) - 0.08, radar.x - 0.35);
  outline(min(dish, segment(radar, vec2(-0.2, 0), vec2(0.45, 0), 0.055)), vec3(0.95), 0.04);
}

void paintStanding(float kind) {
  wash(INK, 0.45 * falloff(-0.1, 0.15, box(local - vec2(0.2, 0.26), vec2(1), 0.15)));
  float walls = box(local, vec2(0.97), kind == AIR_DEFENSE ? 0.6 : 0.12);
  outline(walls, color * (0.92 - 0.08 * (local.x + local.y)), max(0.04, feather));
  fill(walls + 0.16, mix(CONCRETE, color, 0.25) * 0.7);
  if (kind == BASE) paintBase();
  else if (kind == SILO) paintSilo();
  else if (kind == NUKE_SILO) paintNukeSilo();
  else paintAirDefense();
  if (state.y < 0.999) healthBar(local + vec2(0, 1.3), vec2(0.9, 0.06), state.y, 1.0);
}

void main() {
  float kind = floor(state.x + 0.5);
  feather = state.z;
  if (kind == FLAG) paintFlag();
  else if (state.y <= 0.0) paintRuin();
  else paintStanding(kind);
  gl_FragColor = art;
}
