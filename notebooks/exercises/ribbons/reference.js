// Ribbon i is a triangle strip of scene.counts[i] vertices, from scene.firsts[i]. There are 66,000 in all.
// Draws the expected image within the limits of the desktop only.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
  attribute vec3 vertex;
  varying vec3 colour;
  void main() { colour = 0.6 + 0.4 * cos(vertex.z + vec3(0, 1.3, 2.6)); gl_Position = vec4(vertex.x / 16.0, vertex.y, 0, 1); }`, `
  precision mediump float;
  varying vec3 colour;
  void main() { gl_FragColor = vec4(colour, 1); }`);
kit.attribute(gl, program, "vertex", 3, scene.vertices);
gl.clearColor(0.08, 0.07, 0.14, 1);
gl.clear(gl.COLOR_BUFFER_BIT);

gl.viewport(-2400, 0, 5120, 200);
const { firsts, counts } = scene;
for (const [i, first] of firsts.entries()) gl.drawArrays(gl.TRIANGLE_STRIP, first, counts[i]);
