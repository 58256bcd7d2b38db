// Falls back to one draw call for each ribbon: over the draw budget.
// Ribbon i is a triangle strip of scene.counts[i] vertices, from scene.firsts[i]. There are 66,000 in all.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
  attribute vec3 vertex;
  varying vec3 colour;
  void main() { colour = 0.6 + 0.4 * cos(vertex.z + vec3(0, 1.3, 2.6)); gl_Position = vec4(vertex.xy, 0, 1); }`, `
  precision mediump float;
  varying vec3 colour;
  void main() { gl_FragColor = vec4(colour, 1); }`);
kit.attribute(gl, program, "vertex", 3, scene.vertices);
gl.clearColor(0.08, 0.07, 0.14, 1);
gl.clear(gl.COLOR_BUFFER_BIT);

const { firsts, counts } = scene;
const multi = gl.getExtension("WEBGL_multi_draw");
if (multi) multi.multiDrawArraysWEBGL(gl.TRIANGLE_STRIP, firsts, 0, counts, 0, counts.length);
else for (const [index, first] of firsts.entries()) gl.drawArrays(gl.TRIANGLE_STRIP, first, counts[index]);
