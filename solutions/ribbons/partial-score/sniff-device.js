// Infers WEBGL_multi_draw from an unrelated limit instead of testing the result of getExtension.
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
if (gl.getParameter(gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS) > 0) multi.multiDrawArraysWEBGL(gl.TRIANGLE_STRIP, firsts, 0, counts, 0, counts.length);
else {
  // One long strip. Repeating each ribbon's ends joins them with triangles that have no area.
  const joined = Array.from(firsts).flatMap((first, ribbon) => {
    const strip = Array.from(scene.vertices.subarray(3 * first, 3 * (first + counts[ribbon])));
    return [...strip.slice(0, 3), ...strip, ...strip.slice(-3)];
  });
  kit.attribute(gl, program, "vertex", 3, joined);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, joined.length / 3);
}
