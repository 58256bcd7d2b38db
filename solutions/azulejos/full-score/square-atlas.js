// Packs the patterns into a 256×256 atlas, 16 to a row.
const gl = canvas.getContext("webgl2");

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  in float pattern;
  flat out float which;
  out vec2 uv;
  void main() {
    int cell = gl_InstanceID;
    which = pattern;
    uv = corner * 0.5 + 0.5;
    gl_Position = vec4((vec2(cell % 8, cell / 8) + uv) / vec2(4, 2.5) - 1.0, 0, 1);
  }`, `#version 300 es
  precision highp float;
  uniform highp sampler2D image;
  uniform float sun;
  in vec2 uv;
  flat in float which;
  out vec4 colour;
  void main() {
    vec2 inset = clamp(uv, 0.5 / 16.0, 15.5 / 16.0);
    vec3 glaze = texture(image, (vec2(int(which) % 16, int(which) / 16) + inset) / 16.0).rgb;
    colour = vec4(glaze * (0.9 + 0.1 * cos(sun + (gl_FragCoord.x + gl_FragCoord.y) / 50.0)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const sunAt = gl.getUniformLocation(program, "sun");
gl.vertexAttribDivisor(kit.attribute(gl, program, "pattern", 1, scene.wall), 1);
kit.texture(gl, gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 256, 256);
scene.patterns.forEach(({ data }, i) => {
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 16 * (i % 16), 16 * (i >> 4), 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, data);
});

requestAnimationFrame(function frame(time) {
  gl.uniform1f(sunAt, (time / 600) % (2 * Math.PI));
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, scene.wall.length);
  requestAnimationFrame(frame);
});
