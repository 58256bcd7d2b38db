// Adds a valid call but keeps the invalid one, so WebGL 1 still raises INVALID_VALUE.
// scene.shape has x, y and paleness for each vertex. Each of scene.kites has a paint,
// and a 3×3 matrix that is written row by row, as on paper.
const gl = canvas.getContext("webgl2") ?? canvas.getContext("webgl");

const program = kit.program(gl, `
  attribute vec3 point;
  uniform mat3 pose;
  uniform vec3 paint;
  varying vec3 colour;
  void main() {
    colour = mix(paint, vec3(1), point.z);
    gl_Position = vec4((pose * vec3(point.xy, 1)).xy, 0, 1);
  }`, `
  precision mediump float;
  varying vec3 colour;
  void main() { gl_FragColor = vec4(colour, 1); }`);
kit.attribute(gl, program, "point", 3, scene.shape);
const pose = gl.getUniformLocation(program, "pose");
const paint = gl.getUniformLocation(program, "paint");

gl.clearColor(0.13, 0.36, 0.68, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
for (const kite of scene.kites) {
  gl.uniformMatrix3fv(pose, true, kite.matrix);
  const [a, b, c, d, e, f, g, h, i] = kite.matrix;
  gl.uniformMatrix3fv(pose, false, [a, d, g, b, e, h, c, f, i]);
  gl.uniform3fv(paint, kite.paint);
  gl.drawArrays(gl.TRIANGLES, 0, scene.shape.length / 3);
}
