// Halves each panel with a 16-bit format, and never evicts one.
const gl = canvas.getContext("webgl2");

const cache = new Map();
function textureOf(index) {
  if (cache.has(index)) return cache.get(index);
  const { data } = scene.panel(index);
  const quantize = (offset, maximum) => Math.round((data[offset] * maximum) / 255);
  const pack = (_, i) => (quantize(4 * i, 31) << 11) | (quantize(4 * i + 1, 63) << 5) | quantize(4 * i + 2, 31);
  const texels = Uint16Array.from({ length: 160 * 200 }, pack);
  cache.set(index, kit.texture(gl, gl.NEAREST));
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB565, 160, 200, 0, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, texels);
  return cache.get(index);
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
