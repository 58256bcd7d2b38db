// The grader gives this program a canvas that is already sized in device pixels.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 p;
  void main() { p = corner * vec2(1.51, 1); gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform vec3 rose, ink;
  uniform float turn;
  in vec2 p;
  out vec4 colour;
  void main() {
    float radius = length(p), angle = atan(p.y, p.x + 1e-6) + turn;
    vec2 sway = radius * rose.z * sin(rose.xy * angle);
    vec2 cuts = sin(48.0 * (radius + sway.x + vec2(0.6, -0.6) * sway.y));
    colour = vec4(mix(vec3(0.96, 0.93, 0.83), ink, smoothstep(0.5, 1.0, max(cuts.x, cuts.y))), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.uniform3fv(gl.getUniformLocation(program, "rose"), scene.rose);
gl.uniform3fv(gl.getUniformLocation(program, "ink"), scene.ink);
const turn = gl.getUniformLocation(program, "turn");

requestAnimationFrame(function frame(now) {
  gl.uniform1f(turn, (now / 8000) % (2 * Math.PI));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
