// Replaces each texture switch with an upload, and removes no draw call.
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
kit.texture(gl, gl.LINEAR, scene.patterns[0]);

requestAnimationFrame(function frame(time) {
  gl.uniform1f(sunAt, (time / 600) % (2 * Math.PI));
  scene.wall.forEach((pattern, cell) => {
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, scene.patterns[pattern].data);
    gl.uniform1i(cellAt, cell);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  });
  requestAnimationFrame(frame);
});
