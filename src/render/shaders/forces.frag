// `strength` is that of the far view itself, and that of what stays under single tanks.
uniform sampler2D fire;

// Armies are matt, and brighter the thicker they stand. White and glow are kept for fire.
void paintArmies(vec2 point) {
  vec4 here = mix(cubic(colors, point), linear(colors, point), 0.5);
  vec4 lit = linear(colors, point - vec2(1.1, 0.7));
  vec4 shaded = linear(colors, point + vec2(1.1, 0.7));
  vec4 around = 0.25 * (lit + shaded + linear(colors, point + vec2(0.7, -1.1)) + linear(colors, point - vec2(0.7, -1.1)));

  // Teams that are mixed make grey, and their few tanks a texel make noise. There the hue is that of a wider
  // neighbourhood, deepened so that contested ground has a colour of its own, and the side that has more shows.
  vec3 hue = hueOf(here + around);
  float mixed = falloff(0.3, 0.6, max(hue.r, max(hue.g, hue.b)) - min(hue.r, min(hue.g, hue.b)));
  hue = mix(hue, hueOf(0.3 * here + around + ring(colors, point, vec2(2.6, 0.4)) + ring(colors, point, vec2(2.8, 3.4))), mixed);
  hue = max(mix(vec3(dot(hue, vec3(1.0 / 3.0))), hue, 1.08 + 1.3 * mixed), 0.0);
  float level = mix(here.a, around.a, 0.3);
  float presence = smoothstep(0.06, 0.55, here.a * sqrt(full));
  float thickness = smoothstep(0.05, 1.05, level);
  float relief = (shaded.a - lit.a) / (level + 0.3);
  float grain = smoothNoise(world / (1.3 * pixel)).r - 0.5;
  float opacity = max(smoothstep(0.0, 0.9, strength.x), 0.2 * strength.y);
  wash(INK, 0.45 * opacity * smoothstep(0.0, 0.4, lit.a - here.a));
  wash(hue * (0.5 + 0.42 * thickness + 0.2 * relief + 0.16 * grain), opacity * presence * (0.6 + 0.37 * thickness));
}

// A lone shot is a spark, and a fight is a bed of embers that crackles.
void paintFire(vec2 point) {
  float core = cubic(fire, point).r;
  float halo = ring(fire, point, vec2(1.9, 0.6)).r;
  float heat = smoothstep(0.04, 0.65, core);
  float far = strength.x;
  float flicker = smoothNoise(world / (1.3 * pixel) + mod(floor(time * 15.0), 64.0) * vec2(37, 17)).g;
  float spark = smoothstep(0.0, 0.22, flicker - 0.93 + 0.42 * pow(heat + 1e-6, 0.3)) * smoothstep(0.0, 0.02, heat);
  wash(vec3(0.22, 0.07, 0.02), 0.85 * far * smoothstep(0.1, 0.5, heat));
  glow(vec3(1.0, 0.56, 0.1) * (0.3 * smoothstep(0.05, 0.6, halo) + 0.42 * heat) * max(far, 0.3 * strength.y));
  wash(mix(vec3(1.0, 0.75, 0.3), WHITE_HOT, sqrt(heat)), far * spark * (0.7 + 0.3 * heat));
}

void main() {
  vec2 point = (world - origin) / texel;
  paintArmies(point);
  paintFire(point);
  gl_FragColor = art;
}
