const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  // EDIT (1 line): give the hash all 32 of its bits.
  precision highp float;
  uniform uint seed;
  in vec2 uv;
  out vec4 colour;

  uint hash(uint x) {
    x *= 0x9E3779B1u;
    x ^= x >> 15;
    return x * 0x85EBCA6Bu;
  }

  void main() {
    vec2 place = uv * vec2(16, 10), inside = fract(place);
    uint tile = hash(seed + uint(place.x) + 16u * uint(place.y));
    if ((tile >> 31) == 1u) inside.x = 1.0 - inside.x;
    float arcs = min(abs(length(inside) - 0.5), abs(length(inside - 1.0) - 0.5));
    vec3 glaze = 0.55 + 0.35 * cos(float((tile >> 24) & 15u) * 0.2 + vec3(2.2, 3.2, 4.0));
    colour = vec4(mix(vec3(1, 0.96, 0.85), glaze, smoothstep(0.08, 0.14, arcs)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
gl.uniform1ui(at("seed"), scene.seed);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
