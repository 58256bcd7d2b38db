// Merges the town but draws it in ten chunks: the rule is repaired, and the draw budget is not met.
const gl = canvas.getContext("webgl2");

const program = kit.program(gl, `#version 300 es
  in vec2 vertex;
  in vec3 paint;
  uniform float zoom;
  out vec3 tint;
  void main() { tint = paint; gl_Position = vec4((vertex / vec2(160, 100) - 1.0) * zoom, 0, 1); }`, `#version 300 es
  precision highp float;
  in vec3 tint;
  out vec4 colour;
  void main() { colour = vec4(tint, 1); }`);
const zoomAt = gl.getUniformLocation(program, "zoom");
const [positions, paints] = [[], []];
for (const { vertices, place, paint } of scene.parts) {
  for (const [x, y] of vertices) {
    positions.push(x + place[0], y + place[1]);
    paints.push(...paint);
  }
}
kit.attribute(gl, program, "vertex", 2, positions);
kit.attribute(gl, program, "paint", 3, paints);

gl.clearColor(0.55, 0.75, 0.92, 1);
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.uniform1f(zoomAt, 1.2 - 0.2 * Math.cos(time / 2000));
  const vertexCount = positions.length / 2;
  const chunkSize = 3 * Math.ceil(vertexCount / 30);
  for (let first = 0; first < vertexCount; first += chunkSize) {
    gl.drawArrays(gl.TRIANGLES, first, Math.min(chunkSize, vertexCount - first));
  }
  requestAnimationFrame(frame);
});
