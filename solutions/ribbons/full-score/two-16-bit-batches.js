// Draws the ribbons in two batches that 16-bit indices can address, within the draw budget.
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
const batchSize = counts.length / 2;
for (const start of [0, batchSize]) {
  const indices = [];
  for (let ribbon = start; ribbon < start + batchSize; ribbon++) {
    const first = firsts[ribbon] - firsts[start];
    for (let index = first + 2; index < first + counts[ribbon]; index++) indices.push(index - 2, index - 1, index);
  }
  gl.vertexAttribPointer(gl.getAttribLocation(program, "vertex"), 3, gl.FLOAT, false, 0, 12 * firsts[start]);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
  gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0);
}
