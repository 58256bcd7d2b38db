// Tries the vertex texture first, and uses an attribute if that program does not link.
// scene.grid has a (u, v) for each vertex. scene.data has an RGBA texel for each, in the same order:
// red is the height, and green is the light.
const gl = canvas.getContext("webgl");

function createProgram(fetches) {
  return kit.program(gl, `
  attribute vec2 grid;
  uniform mat4 camera;
  varying vec2 ground;

  ${fetches ? "uniform sampler2D" : "attribute vec4"} survey;
  void main() {
    ground = ${fetches ? "texture2D(survey, grid)" : "survey"}.rg;
    gl_Position = camera * vec4(grid.x * 2.0 - 1.0, ground.x * 0.7, grid.y * 2.0 - 1.0, 1);
  }`, `
  precision mediump float;
  varying vec2 ground;
  void main() {
    vec3 colour = mix(vec3(0.15, 0.45, 0.7), vec3(0.4, 0.7, 0.3), smoothstep(0.12, 0.16, ground.x));
    colour = mix(colour, vec3(0.65, 0.5, 0.38), smoothstep(0.3, 0.5, ground.x));
    colour = mix(colour, vec3(1), smoothstep(0.52, 0.62, ground.x));
    gl_FragColor = vec4(colour * ground.y, 1);
  }`);
}
let program;
let fetches = true;
try {
  program = createProgram(fetches);
} catch {
  fetches = false;
  program = createProgram(fetches);
}
kit.attribute(gl, program, "grid", 2, scene.grid);

if (fetches) kit.texture(gl, gl.NEAREST, scene);
else kit.attribute(gl, program, "survey", 4, Array.from(scene.data, (byte) => byte / 255));

gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, scene.indices, gl.STATIC_DRAW);
gl.enable(gl.DEPTH_TEST);
gl.clearColor(0.08, 0.1, 0.16, 1);
const camera = gl.getUniformLocation(program, "camera");
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.uniformMatrix4fv(camera, false, scene.camera(time));
  gl.drawElements(gl.TRIANGLES, scene.indices.length, gl.UNSIGNED_SHORT, 0);
  requestAnimationFrame(frame);
});
