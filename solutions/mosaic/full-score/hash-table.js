// Computes the 160 hashes in JavaScript, and passes the top byte of each, which mediump holds.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform uint tiles[160];
  in vec2 uv;
  out vec4 colour;

  void main() {
    vec2 place = uv * vec2(16, 10), inside = fract(place);
    uint tile = tiles[int(place.x) + 16 * int(place.y)];
    if ((tile >> 7) == 1u) inside.x = 1.0 - inside.x;
    float arcs = min(abs(length(inside) - 0.5), abs(length(inside - 1.0) - 0.5));
    vec3 glaze = 0.55 + 0.35 * cos(float(tile & 15u) * 0.2 + vec3(2.2, 3.2, 4.0));
    colour = vec4(mix(vec3(1, 0.96, 0.85), glaze, smoothstep(0.08, 0.14, arcs)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
function computeHash(value) {
  const product = Math.imul(value, 0x9e3779b1);
  return Math.imul(product ^ (product >>> 15), 0x85ebca6b);
}
gl.uniform1uiv(at("tiles"), Array.from({ length: 160 }, (_, index) => computeHash(scene.seed + index) >>> 24));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
