// Copies on the GPU with copyTexImage2D, after a link that does not block.
const gl = canvas.getContext("webgl");
const parallel = gl.getExtension("KHR_parallel_shader_compile");
async function linkProgram(vertexSource, fragmentSource) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertexSource], [gl.FRAGMENT_SHADER, fragmentSource]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  while (parallel && !gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR)) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  return program;
}
const program = await linkProgram(`
  attribute vec2 corner; varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision mediump float; uniform sampler2D image; uniform bool lens; varying vec2 uv;
  void main() {
    float r = lens ? 2.0 * length(uv - 0.5) : 0.0;
    if (r > 1.0) discard;
    gl_FragColor = mix(texture2D(image, uv), vec4(0.15, 0.1, 0.05, 1), smoothstep(0.84, 0.94, r));
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const lensAt = gl.getUniformLocation(program, "lens");
const sheet = kit.texture(gl, gl.NEAREST, scene.sheet);
const patch = kit.texture(gl, gl.NEAREST, { width: 32, height: 32, data: null });

requestAnimationFrame(function frame(time) {
  gl.viewport(0, 0, 320, 200);
  gl.bindTexture(gl.TEXTURE_2D, sheet);
  gl.uniform1i(lensAt, 0);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);

  const [x, y] = scene.loupe(time);
  gl.bindTexture(gl.TEXTURE_2D, patch);
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, x - 16, y - 16, 32, 32, 0);

  gl.viewport(x - 48, y - 48, 96, 96);
  gl.uniform1i(lensAt, 1);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
