// Toggles the unused depth mask between draw calls, and still switches textures for each tile.
const gl = canvas.getContext("webgl2");

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  uniform int cell;
  out vec2 uv;
  void main() {
    uv = corner * 0.5 + 0.5;
    gl_Position = vec4((vec2(cell % 8, cell / 8) + uv) / vec2(4, 2.5) - 1.0, 0, 1);
  }`, `#version 300 es
  precision highp float;
  uniform highp sampler2D image;
  uniform float sun;
  in vec2 uv;
  out vec4 colour;
  void main() {
    vec3 glaze = texture(image, uv).rgb;
    colour = vec4(glaze * (0.9 + 0.1 * cos(sun + (gl_FragCoord.x + gl_FragCoord.y) / 50.0)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const [cellAt, sunAt] = ["cell", "sun"].map((name) => gl.getUniformLocation(program, name));
const textures = scene.patterns.map((pattern) => kit.texture(gl, gl.LINEAR, pattern));

requestAnimationFrame(function frame(time) {
  gl.uniform1f(sunAt, (time / 600) % (2 * Math.PI));
  scene.wall.forEach((pattern, cell) => {
    gl.bindTexture(gl.TEXTURE_2D, textures[pattern]);
    gl.depthMask(cell % 2 === 0);
    gl.uniform1i(cellAt, cell);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  });
  requestAnimationFrame(frame);
});
