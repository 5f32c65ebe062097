uniform vec4 box; // left, top, right and bottom

varying vec2 world;

void main() {
  world = mix(box.xy, box.zw, 0.5 * corner + 0.5) + corner * pixel;
  gl_Position = project(world, 0.0);
}
