// Swaps RGB8 for RGB8_SNORM, which has three channels too.
const gl = canvas.getContext("webgl2");

kit.texture(gl, gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, 320, 200);
gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 320, 200, gl.RED, gl.UNSIGNED_BYTE, scene.photo);
gl.activeTexture(gl.TEXTURE1);
kit.texture(gl, gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGB8_SNORM, 80, 50);
gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 80, 50, gl.RGB, gl.BYTE, Int8Array.from(scene.tint, (value) => value >> 1));

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D photo, tint;
  in vec2 uv;
  out vec4 colour;
  void main() {
    vec3 grey = texture(photo, uv).rrr;
    colour = vec4(grey * texture(tint, uv).rgb, 1);
  }`);
gl.uniform1i(gl.getUniformLocation(program, "tint"), 1);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
