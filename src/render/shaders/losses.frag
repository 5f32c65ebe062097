void main() {
  vec4 here = cubic(colors, (world - origin) / texel);
  float presence = smoothstep(0.03, 0.5, here.a * sqrt(full));
  float depth = smoothstep(0.0, 0.55, here.a);
#ifdef SCORCH
  // Blackened ground, and then ash where wrecks lie on wrecks.
  vec3 ash = vec3(0.36, 0.33, 0.31) + 0.12 * hueOf(here);
  wash(mix(vec3(0.045, 0.035, 0.03), ash, smoothstep(0.45, 1.0, depth)), presence * (0.45 + 0.5 * depth));
#else
  wash(INK, 0.72);
  vec3 paint = mix(hueOf(here) * (0.45 + 0.8 * depth), WHITE_HOT, 0.85 * smoothstep(0.4, 0.9, here.a));
  wash(paint, presence * (0.6 + 0.4 * depth));
#endif
  gl_FragColor = art * strength.x;
}
