// Silences mutable-texture-storage by using WebGL 1, and keeps both emulated formats.
const gl = canvas.getContext("webgl");

kit.texture(gl, gl.LINEAR);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 320, 200, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, scene.photo);
gl.activeTexture(gl.TEXTURE1);
kit.texture(gl, gl.LINEAR);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, 80, 50, 0, gl.RGB, gl.UNSIGNED_BYTE, scene.tint);

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  uniform sampler2D photo, tint;
  varying vec2 uv;
  void main() {
    vec3 grey = texture2D(photo, uv).rgb;
    gl_FragColor = vec4(grey * texture2D(tint, uv).rgb, 1);
  }`);
gl.uniform1i(gl.getUniformLocation(program, "tint"), 1);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
