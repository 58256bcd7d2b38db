// Never blocks, but finishes each program before it starts the next.
// Each of scene.blocks has a fragment shader of its own, and two colours. They share scene.vertex.
const gl = canvas.getContext("webgl2");
function compile(type, source) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  return shader;
}
const vertex = compile(gl.VERTEX_SHADER, scene.vertex);

const parallel = gl.getExtension("KHR_parallel_shader_compile");
async function build(block) {
  const program = gl.createProgram();
  gl.attachShader(program, vertex);
  gl.attachShader(program, compile(gl.FRAGMENT_SHADER, block.fragment));
  gl.linkProgram(program);
  do await new Promise((resolve) => setTimeout(resolve, 100));
  while (parallel && !gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR));
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  gl.uniform3fv(gl.getUniformLocation(program, "fabrics"), block.fabrics);
  return program;
}
const programs = [];
for (const block of scene.blocks) programs.push(await build(block));

kit.attribute(gl, programs[0], "corner", 2, kit.quad);
gl.clearColor(0.16, 0.14, 0.24, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
programs.forEach((program, i) => {
  gl.useProgram(program);
  gl.viewport(10 + 100 * (i % 3), 100 * Math.floor(i / 3), 100, 100);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
});
