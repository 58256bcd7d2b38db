// Separates the draw calls with clear(0), and still makes one for each part.
const gl = canvas.getContext("webgl2");

const program = kit.program(gl, `#version 300 es
  in vec2 vertex;
  uniform vec2 place;
  uniform float zoom;
  void main() { gl_Position = vec4(((vertex + place) / vec2(160, 100) - 1.0) * zoom, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform vec3 paint;
  out vec4 colour;
  void main() { colour = vec4(paint, 1); }`);
const [placeAt, paintAt, zoomAt] = ["place", "paint", "zoom"].map((name) => gl.getUniformLocation(program, name));
kit.attribute(gl, program, "vertex", 2, scene.parts.flatMap((part) => part.vertices.flat()));

gl.clearColor(0.55, 0.75, 0.92, 1);
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.uniform1f(zoomAt, 1.2 - 0.2 * Math.cos(time / 2000));
  let first = 0;
  for (const { vertices, place, paint } of scene.parts) {
    gl.uniform2fv(placeAt, place);
    gl.uniform3fv(paintAt, paint);
    gl.drawArrays(gl.TRIANGLES, first, vertices.length);
    first += vertices.length;
    gl.clear(0);
  }
  requestAnimationFrame(frame);
});
