attribute vec4 site; // x, y, kind and team
attribute float health;
attribute float fullHealth;

varying vec3 color;
varying vec2 local; // the walls are at -1 and 1
varying vec4 state; // the kind, health from 0 to 1, a device pixel, and a number that differs between buildings

const float REACH = 1.7;

void main() {
  // Buildings and flags decide battles, so they stay large enough to find from any distance.
  float halfSide = site.z == FLAG ? max(3.0, 13.0 / zoom) : max(2.0, 5.0 / zoom);
  color = palette[int(site.w)];
  local = corner * REACH;
  state = vec4(site.z, health / fullHealth, pixel / halfSide, mod(site.x * 0.37 + site.y * 0.71, 50.0));
  placeSquare(site.xy, halfSide * REACH, 0.0);
}
