varying vec3 local;

void main() {
#ifdef POINTS
  vec2 point = gl_PointCoord * 2.0 - 1.0;
#else
  vec2 point = local.xy;
#endif
  feather = local.z;
  wash(vec3(1), 0.75 * cover(abs(disc(point, 0.95 - 0.6 * feather)) - max(0.03, 0.5 * feather)));
  gl_FragColor = art;
}
