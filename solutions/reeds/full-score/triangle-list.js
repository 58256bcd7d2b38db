// Converts the strips to one triangle list with the same winding.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec4 vertex; uniform float wind; out vec2 look;
  void main() {
    look = vertex.zw;
    gl_Position = vec4(vertex.x + wind * vertex.z * vertex.z * (1.3 - vertex.w), vertex.y, 0, 1);
  }`, `#version 300 es
  precision highp float; in vec2 look; out vec4 colour;
  void main() {
    vec3 leaf = gl_FrontFacing ? vec3(0.25, 0.6, 0.25) : vec3(0.9, 0.9, 0.6);  // A blade's back is pale.
    colour = vec4(leaf * (0.25 + 0.5 * look.x + 0.5 * look.y), 1);
  }`);
const windAt = gl.getUniformLocation(program, "wind");

const vertices = scene.blades.flatMap((blade) =>
  blade.slice(2).flatMap((vertex, i) => (i % 2 ? [blade[i + 1], blade[i], vertex] : [blade[i], blade[i + 1], vertex])));
kit.attribute(gl, program, "vertex", 4, vertices.flat());
function drawReeds() {
  gl.drawArrays(gl.TRIANGLES, 0, vertices.length);
}

gl.clearColor(0.98, 0.72, 0.5, 1);
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.uniform1f(windAt, 0.12 * Math.sin(time / 700));
  drawReeds();
  requestAnimationFrame(frame);
});
