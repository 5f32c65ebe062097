attribute vec4 effect; // x, y, the time of birth and the radius
uniform float lifetime;

varying vec2 local; // from -1 to 1
varying vec3 state; // the age from 0 to 1, and where in the noise this effect reads

void main() {
  float age = (time - effect.z) / lifetime;
  local = corner;
  state = vec3(age, fract(effect.xy * 7.31) * 100.0);
#if defined(BLAST)
  float radius = 1.5 * max(effect.w, 5.0 / zoom);
#elif defined(FIRE)
  float radius = max(effect.w, 2.5 / zoom);
#else
  float radius = max(effect.w, 1.0 / zoom);
#endif
  placeSquare(effect.xy, radius, 0.0);
  if (age < 0.0 || age > 1.0) gl_Position = HIDDEN;
}
