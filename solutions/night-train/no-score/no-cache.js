// Uploads every panel in every frame.
const gl = canvas.getContext("webgl2");

let texture = null;
function textureOf(index) {
  gl.deleteTexture(texture);
  texture = kit.texture(gl, gl.NEAREST, scene.panel(index));
  return texture;
}

const program = kit.program(gl, `#version 300 es
  uniform float left;
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(left / 160.0 - 1.0 + uv.x, corner.y, 0, 1); }`,
  `#version 300 es
  precision highp float;
  uniform sampler2D panel;
  in vec2 uv;
  out vec4 colour;
  void main() { colour = texture(panel, uv); }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const left = gl.getUniformLocation(program, "left");

requestAnimationFrame(function frame(time) {
  const travelled = Math.round(160 * scene.start + time * 0.072);
  for (let index = Math.floor(travelled / 160); index * 160 < travelled + 320; index++) {
    gl.bindTexture(gl.TEXTURE_2D, textureOf(index));
    gl.uniform1f(left, index * 160 - travelled);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
  requestAnimationFrame(frame);
});
