// `strength` is that of the far view itself, and that of what stays under single tanks.
uniform sampler2D fire;

// Armies are matt, and brighter the thicker they stand. White and glow are kept for fire.
void paintArmies(vec2 point) {
  vec4 here = mix(cubic(colors, point), linear(colors, point), 0.5);
  vec4 lit = linear(colors, point - vec2(1.1, 0.7));
  vec4 shaded = linear(colors, point + vec2(1.1, 0.7));
  vec4 around = 0.25 * (lit + shaded + linear(colors, point + vec2(0.7, -1.1)) + linear(colors, point - vec2(0.7, -1.1)));

  // Where teams are mixed, a few tanks' colours are noise, so the hue is that of the neighbourhood. Mixing pales it, and
  // that is undone a little, so that the side that has more there shows.
  vec3 hue = hueOf(here + 2.0 * around);
  hue = max(mix(vec3(dot(hue, vec3(1.0 / 3.0))), hue, 1.18), 0.0);
  float level = mix(here.a, around.a, 0.3);
  float presence = smoothstep(0.06, 0.55, here.a * sqrt(full));
  float thickness = smoothstep(0.05, 1.05, level);
  float relief = (shaded.a - lit.a) / (level + 0.3);
  float grain = smoothNoise(world / (1.3 * pixel)).r - 0.5;
  float opacity = max(strength.x * strength.x, 0.2 * strength.y);
  wash(INK, 0.45 * opacity * smoothstep(0.0, 0.4, lit.a - here.a));
  wash(hue * (0.5 + 0.42 * thickness + 0.2 * relief + 0.16 * grain), opacity * presence * (0.6 + 0.37 * thickness));
}

// A lone shot is a spark, and a fight is a bed of embers that crackles.
void paintFire(vec2 point) {
  float core = cubic(fire, point).r;
  float halo = linear(fire, point + vec2(1.9, 0.6)).r + linear(fire, point - vec2(1.9, 0.6)).r;
  halo = 0.25 * (halo + linear(fire, point + vec2(0.6, -1.9)).r + linear(fire, point - vec2(0.6, -1.9)).r);
  float heat = smoothstep(0.04, 0.6, core);
  float far = strength.x;
  float flicker = smoothNoise(world / (1.5 * pixel) + mod(floor(time * 15.0), 64.0) * vec2(37, 17)).g;
  float spark = smoothstep(0.0, 0.12, flicker - 0.97 + 0.62 * sqrt(heat)) * smoothstep(0.0, 0.02, heat);
  wash(vec3(0.3, 0.06, 0.02), 0.8 * far * smoothstep(0.1, 0.5, heat));
  glow(vec3(1.0, 0.42, 0.1) * (0.35 * smoothstep(0.05, 0.6, halo) + 0.4 * heat) * max(far, 0.4 * strength.y));
  wash(mix(vec3(1.0, 0.8, 0.4), vec3(1), heat), far * spark * (0.55 + 0.45 * heat));
}

void main() {
  vec2 point = (world - origin) / texel;
  paintArmies(point);
  paintFire(point);
  gl_FragColor = art;
}
