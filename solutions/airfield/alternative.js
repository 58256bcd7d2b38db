// The scene is in metres. Grass, tarmac and paint lie 15 cm apart, and the camera flies 70 m up.
const gl = canvas.getContext("webgl");

const lens = kit.perspective(0.6, 1.6, 0.25, 2000);

const program = kit.program(gl, `
  attribute vec3 position, paint;
  uniform mat4 camera;
  varying vec3 colour;
  void main() { colour = paint; gl_Position = camera * vec4(position, 1); }`, `
  precision mediump float;
  varying vec3 colour;
  void main() { gl_FragColor = vec4(colour, 1); }`);

// Paint the flat layers from the bottom up with no depth test, and keep it for the hangars.
const triangles = Array.from({ length: scene.positions.length / 9 }, (_, i) => {
  const [points, paints] = [scene.positions, scene.colours].map((list) => list.slice(9 * i, 9 * i + 9));
  return { points, paints, top: Math.max(points[1], points[4], points[7]) };
}).sort((a, b) => a.top - b.top);
const flat = 3 * triangles.filter(({ top }) => top < 1).length;
kit.attribute(gl, program, "position", 3, triangles.flatMap(({ points }) => points));
kit.attribute(gl, program, "paint", 3, triangles.flatMap(({ paints }) => paints));

gl.enable(gl.CULL_FACE);
gl.clearColor(0.36, 0.56, 0.28, 1);
const camera = gl.getUniformLocation(program, "camera");
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.uniformMatrix4fv(camera, false, kit.multiply(lens, scene.view(time)));
  gl.disable(gl.DEPTH_TEST);
  gl.drawArrays(gl.TRIANGLES, 0, flat);
  gl.enable(gl.DEPTH_TEST);
  gl.drawArrays(gl.TRIANGLES, flat, 3 * triangles.length - flat);
  requestAnimationFrame(frame);
});
