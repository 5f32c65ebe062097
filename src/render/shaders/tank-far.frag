uniform float crowding; // tanks a CSS pixel, over the whole map

varying vec3 color;
varying vec4 bearings;
varying vec4 state;

void main() {
  vec2 local = (gl_PointCoord * 2.0 - 1.0) * state.w;
  feather = state.z;
  bool shaped = pixel / state.z * zoom > SHAPED_RADIUS;
  float hull = shaped ? box(facing(local, bearings.xy), vec2(0.95, 0.7), 0.15) : disc(local, 1.0);

  if (state.x < 0.002) {
    wash(vec3(0.09, 0.085, 0.08) + 0.1 * color, 0.75 * cover(hull));
  } else {
    vec3 paint = mix(color * (0.7 + 0.3 * state.x), WHITE_HOT, 0.7 * falloff(0.0, 0.08, state.y));
    if (shaped) {
      wash(INK, 0.45 * cover(hull - 0.7 * feather));
      fill(hull, paint * 0.82);
      fill(min(disc(local, 0.42), segment(local, vec2(0), bearings.zw * 1.4, 0.12)), mix(paint, vec3(1), 0.25));
    } else {
      fill(hull, paint);
    }
  }
  if (art.a < 0.08) discard;
  // Where many share a pixel they are faint, so that an army shows its density and is not one flat shape.
  gl_FragColor = art * dots * clamp(0.35 / crowding, 0.22, 1.0);
}
