varying vec3 color;
varying vec2 local;
varying vec4 form;

// A style is 1 or 0 for each of: a tracer, winged, fired by a building.
float body(vec3 style) {
  float span = 3.2 * style.y;
  vec2 mirrored = vec2(local.x, abs(local.y));
  float fuselage = segment(local, vec2(-2.6, 0), vec2(3.8, 0), 0.75 * falloff(1.6, 4.6, local.x));
  float fins = segment(mirrored, vec2(-2.0, 0), vec2(-3.1, 1.4), 0.22);
  return min(min(fuselage, fins), segment(mirrored, vec2(0.8, 0), vec2(-0.5, span), 0.34));
}

void paintTracer() {
  float behind = clamp(-local.x / (form.y + 1.0), 0.0, 1.0);
  float away = segment(local, vec2(-form.y - 0.1, 0), vec2(0), 0.0);
  float fade = (1.0 - behind) * (1.0 - behind);
  glow(mix(FLAME, color, 0.5) * 0.5 * fade * falloff(0.0, 3.2, away));
  wash(mix(WHITE_HOT, color, 0.2 + 0.8 * behind), fade * cover(away - 0.85 + 0.5 * behind));
}

void paintRocket(vec3 style) {
  float behind = clamp((-local.x - 3.0) / (form.y + 0.1), 0.0, 1.0);
  // The noise is pinned to the distance flown, so the smoke hangs in the air as the missile leaves it.
  vec4 grain = smoothNoise(vec2((local.x + form.w) * 0.3, local.y * 0.4));
  float plume = falloff(0.0, 1.2 + 2.2 * behind, abs(local.y + (grain.r - 0.5) * 2.0 * behind));
  wash(mix(vec3(0.9), color, 0.45), step(local.x, -3.0) * plume * (1.0 - behind) * (0.35 + 0.4 * grain.g));
  float heat = falloff(0.0, 1.0, length((local + vec2(4.6, 0)) / vec2(4.2, 1.7)));
  glow(heat * (1.2 * FLAME + WHITE_HOT * heat));
  outline(body(style), mix(vec3(0.93), color, style.z == 0.0 || local.x > 1.2 ? 0.9 : 0.12), 0.16);
}

void main() {
  vec3 style = styleOf(floor(form.x + 0.5));
  feather = form.z;
#if defined(POINTS)
  wash(mix(WHITE_HOT, color, 0.35), 0.8 * falloff(0.5, 1.3, length(gl_PointCoord * 2.0 - 1.0)));
#elif defined(SHADOWS)
  wash(INK, 0.5 * falloff(-0.5, 0.5, body(style)));
#else
  if (style.x == 1.0) paintTracer();
  else paintRocket(style);
#endif
  gl_FragColor = art * max(dots, style.z);
}
