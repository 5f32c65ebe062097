attribute vec2 position;
attribute vec2 motion;
attribute vec4 look;
attribute vec4 id; // its bytes, lowest first
uniform sampler2D mask;
uniform vec2 maskSize;

varying vec3 local; // from -1 to 1, and a device pixel

void main() {
  float number = dot(id.xyz, vec3(1, 256, 65536));
  float row = floor(number / maskSize.x);
  float chosen = texture2D(mask, (vec2(number - row * maskSize.x, row) + 0.5) / maskSize).r;
  float radius = max(0.8 * cellSize * look.z / 255.0, 1.0 / zoom);
  local = vec3(corner, pixel / radius);
  placeSquare(between(position, motion), radius, 0.0);
  if (chosen < 0.5 || look.y < 0.5) gl_Position = HIDDEN;
}
