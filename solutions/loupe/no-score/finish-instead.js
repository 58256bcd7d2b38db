// Copies on the GPU, then waits for it with finish: the stall has only moved.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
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
  gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, x - 16, y - 16, 32, 32);
  gl.finish();

  gl.viewport(x - 48, y - 48, 96, 96);
  gl.uniform1i(lensAt, 1);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
