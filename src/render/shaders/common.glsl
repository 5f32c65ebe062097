uniform vec2 centre;   // the world point in the middle of the view
uniform vec2 halfView; // in world units
uniform float zoom;    // CSS pixels a world unit
uniform float pixel;   // world units a device pixel
uniform float time;    // seconds of battle
uniform float lag;     // how much of the frame's tick is still to be shown, from 1 to 0
uniform float dots;    // how strongly single tanks are drawn, from 0 to 1
uniform float tickRate;
uniform float cellSize;

const float TAU = 6.2831853;
// A far tank with a radius of this many CSS pixels shows its hull and barrel; a smaller one is a dot.
const float SHAPED_RADIUS = 2.2;

vec2 direction(float angle) {
  return vec2(cos(angle), sin(angle));
}

// A point as seen from something that faces `forward`: x is ahead of it, and y is to its right.
vec2 facing(vec2 point, vec2 forward) {
  return vec2(dot(point, forward), dot(point, vec2(-forward.y, forward.x)));
}
