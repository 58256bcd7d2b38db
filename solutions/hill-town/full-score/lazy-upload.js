// Uploads the merged buffers once, in the first frame.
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
let isUploaded = false;
function uploadTown() {
  kit.attribute(gl, program, "vertex", 2, positions);
  kit.attribute(gl, program, "paint", 3, paints);
  isUploaded = true;
}

gl.clearColor(0.55, 0.75, 0.92, 1);
requestAnimationFrame(function frame(time) {
  if (!isUploaded) uploadTown();
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.uniform1f(zoomAt, 1.2 - 0.2 * Math.cos(time / 2000));
  gl.drawArrays(gl.TRIANGLES, 0, positions.length / 2);
  requestAnimationFrame(frame);
});
