// Infers the depth buffer size from an unrelated limit instead of DEPTH_BITS.
// The scene is in metres. Grass, tarmac and paint lie 15 cm apart, and the camera flies 70 m up.
const gl = canvas.getContext("webgl");

const lens = kit.perspective(0.6, 1.6, gl.getParameter(gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS) === 0 ? 50 : 0.25, 2000);

const program = kit.program(gl, `
  attribute vec3 position, paint;
  uniform mat4 camera;
  varying vec3 colour;
  void main() { colour = paint; gl_Position = camera * vec4(position, 1); }`, `
  precision mediump float;
  varying vec3 colour;
  void main() { gl_FragColor = vec4(colour, 1); }`);
kit.attribute(gl, program, "position", 3, scene.positions);
kit.attribute(gl, program, "paint", 3, scene.colours);

gl.enable(gl.DEPTH_TEST);
gl.clearColor(0.36, 0.56, 0.28, 1);
const camera = gl.getUniformLocation(program, "camera");
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.uniformMatrix4fv(camera, false, kit.multiply(lens, scene.view(time)));
  gl.drawArrays(gl.TRIANGLES, 0, scene.positions.length / 3);
  requestAnimationFrame(frame);
});
