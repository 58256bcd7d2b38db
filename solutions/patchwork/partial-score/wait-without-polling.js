// Starts all six, but waits one frame instead of asking whether they are done.
// Each of scene.blocks has a fragment shader of its own, and two colours. They share scene.vertex.
const gl = canvas.getContext("webgl2");
function compile(type, source) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  return shader;
}
const vertex = compile(gl.VERTEX_SHADER, scene.vertex);

const fragments = scene.blocks.map((block) => compile(gl.FRAGMENT_SHADER, block.fragment));
const programs = fragments.map((fragment) => {
  const program = gl.createProgram();
  gl.attachShader(program, vertex);
  gl.attachShader(program, fragment);
  gl.linkProgram(program);
  return program;
});

await new Promise(requestAnimationFrame);

programs.forEach((program, i) => {
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  gl.uniform3fv(gl.getUniformLocation(program, "fabrics"), scene.blocks[i].fabrics);
});

kit.attribute(gl, programs[0], "corner", 2, kit.quad);
gl.clearColor(0.16, 0.14, 0.24, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
programs.forEach((program, i) => {
  gl.useProgram(program);
  gl.viewport(10 + 100 * (i % 3), 100 * Math.floor(i / 3), 100, 100);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
});
