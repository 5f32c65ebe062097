varying vec3 color;
varying vec4 bearings;
varying vec4 state;
varying vec2 local;
varying vec4 detail;
varying vec4 kit;

const vec2 SHADOW_OFFSET = vec2(0.13, 0.17);
const vec3 STEEL = vec3(0.2, 0.21, 0.22);

// Brighter toward the light at the top left, whichever way the tank faces.
vec3 lit(vec3 paint, float roundness) {
  return paint * (1.0 - roundness * (local.x + local.y));
}

void paintHull(vec3 paint, vec3 steel) {
  vec2 point = facing(local, bearings.xy);
  float tracks = box(vec2(point.x, abs(point.y) - 0.56), vec2(0.93, 0.17), 0.1);
  float tread = abs(fract(point.x * 4.5 - detail.x) - 0.5) * 2.0;
  outline(tracks, steel * mix(1.0, 0.45 + 1.1 * tread, falloff(0.08, 0.2, feather)), 0.04);
  float deck = box(point, vec2(0.84, 0.5), 0.14);
  outline(deck, lit(paint * 0.74, 0.1), 0.04);
  wash(paint, 0.6 * cover(max(deck + 0.04, 0.6 - point.x)));
  float grille = box(point + vec2(0.64, 0), vec2(0.12, 0.32), 0.02);
  wash(INK, cover(grille) * (0.3 + 0.25 * sin(point.y * 40.0) * falloff(0.04, 0.1, feather)));
}

// A bright plate on each armoured face, as thick as the armour is strong.
void paintArmor() {
  vec2 point = facing(local, bearings.xy);
  vec3 plate = lit(mix(vec3(0.86, 0.88, 0.9), color, 0.15), 0.08);
  vec3 thick = 0.02 + 0.04 * kit.xyz;
  if (kit.y > 0.5) outline(box(vec2(point.x, abs(point.y) - 0.78 + thick.y), vec2(0.66, thick.y), 0.03), plate, 0.03);
  if (kit.z > 0.5) outline(box(point + vec2(1.0 - thick.z, 0), vec2(thick.z, 0.55), 0.03), plate, 0.03);
  if (kit.x > 0.5) outline(box(point - vec2(1.02 - thick.x - 0.2 * point.y * point.y, 0), vec2(thick.x, 0.66), 0.03), plate, 0.03);
}

void paintTurret(vec2 point, vec3 paint, float recoil, float barrelLength) {
  float barrel = box(point - vec2(0.5 * barrelLength - recoil, 0), vec2(0.5 * barrelLength, 0.075), 0.0);
  float brake = box(point - vec2(barrelLength - 0.1 - recoil, 0), vec2(0.11, 0.11), 0.03);
  float turret = box(point + vec2(0.04, 0), vec2(0.46, 0.37), 0.26);
  wash(INK, 0.3 * falloff(-0.05, 0.14, turret));
  outline(min(barrel, brake), mix(paint, vec3(1), 0.15 * paint.r + 0.15 * paint.b), 0.04);
  outline(turret, lit(paint, 0.28), 0.04);
}

// Colour alone cannot keep sixteen teams apart for everyone, so the hatch has one of four shapes.
float hatch(vec2 point, float team) {
  float shape = floor(team / 4.0);
  if (shape == 0.0) return disc(point - vec2(-0.1, 0.08), 0.13);
  if (shape == 1.0) return box(point + vec2(0.06, 0), vec2(0.07, 0.33), 0.0);
  if (shape == 2.0) return abs(disc(point + vec2(0.04, 0), 0.2)) - 0.05;
  return min(box(point, vec2(0.27, 0.06), 0.0), box(point, vec2(0.06, 0.27), 0.0));
}

void paintWreck() {
  // The pose is all that tells one wreck from another.
  vec4 grain = smoothNoise(local * 2.5 + bearings.xy * 40.0);
  wash(INK, 0.4 * falloff(0.6, 1.7, length(local) + 0.5 * (grain.r - 0.5)));
  vec3 charred = (vec3(0.17, 0.15, 0.135) + 0.09 * color) * (0.55 + 0.9 * grain.g);
  paintHull(charred * 1.2, STEEL * 0.65);
  vec2 turret = facing(local - 0.2 * bearings.wz, bearings.zw);
  paintTurret(turret, charred, 0.0, 1.0);
  fill(disc(turret, 0.14 + 0.12 * grain.b), INK);
  art *= 0.85;
}

void paintLiving() {
  float health = state.x;
  float sinceShot = state.y;
  vec2 turret = facing(local, bearings.zw);
  float hullShadow = box(facing(local - SHADOW_OFFSET, bearings.xy), vec2(0.93, 0.72), 0.15);
  float barrelShadow = segment(local - 1.4 * SHADOW_OFFSET, vec2(0), bearings.zw * 1.35, 0.06);
  wash(INK, 0.42 * falloff(-0.08, 0.14, min(hullShadow, barrelShadow)));

  float soot = smoothstep(health, health + 0.5, smoothNoise(facing(local, bearings.xy) * 3.0).r);
  paintHull(color * (1.0 - 0.5 * soot), STEEL);
  paintArmor();
  // With no shots left, its gun is dark.
  paintTurret(turret, mix(color, STEEL, 0.85 * kit.w), 0.32 * exp(-7.0 * sinceShot), 1.5);
  wash(INK, 0.5 * cover(hatch(turret, floor(detail.w + 0.5))));

  vec2 foot = vec2(-0.34, -0.2);
  vec2 tip = foot + vec2(-0.6 - 0.25 * detail.z, -0.12 + 1.6 * detail.y);
  float fine = falloff(0.05, 0.14, feather);
  wash(vec3(0.88), fine * cover(min(segment(turret, foot, tip, 0.012), disc(turret - tip, 0.04))));

  float flash = falloff(0.0, 0.1, sinceShot);
  float heat = falloff(0.0, 1.0, length((turret - vec2(1.75, 0)) / vec2(0.72, 0.42)));
  glow(flash * heat * (1.4 * FLAME + WHITE_HOT * heat));
  // A varying is not exact, even where every corner has the same value.
  if (health < 0.998) healthBar(local + vec2(0, 1.3), vec2(0.7, 0.06), health, falloff(6.0, 10.0, 100.0 / zoom));
}

void main() {
  feather = state.z;
#ifdef WRECKS
  paintWreck();
#else
  paintLiving();
#endif
  gl_FragColor = art;
}
