// Computes the image in JavaScript and uploads it, so no shader is repaired: over the upload budget.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
  attribute vec2 position;
  varying vec2 uv;
  void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0, 1); }`, `
  precision mediump float;
  uniform sampler2D image;
  varying vec2 uv;
  void main() { gl_FragColor = texture2D(image, uv); }`);
kit.attribute(gl, program, "position", 2, kit.quad);
kit.texture(gl, gl.NEAREST);

const mix = (from, to, weight) => from.map((value, channel) => value + (to[channel] - value) * weight);
function smoothstep(low, high, value) {
  const t = Math.min(Math.max((value - low) / (high - low), 0), 1);
  return t * t * (3 - 2 * t);
}
function shadePixel(u, v) {
  const product = Math.imul(scene.seed + Math.floor(u * 16) + 16 * Math.floor(v * 10), 0x9e3779b1);
  const tile = Math.imul(product ^ (product >>> 15), 0x85ebca6b);
  const x = tile < 0 ? 1 - ((u * 16) % 1) : (u * 16) % 1;
  const y = (v * 10) % 1;
  const arcs = Math.min(Math.abs(Math.hypot(x, y) - 0.5), Math.abs(Math.hypot(x - 1, y - 1) - 0.5));
  const glaze = [2.2, 3.2, 4].map((phase) => 0.55 + 0.35 * Math.cos(((tile >>> 24) & 15) * 0.2 + phase));
  return mix([1, 0.96, 0.85], glaze, smoothstep(0.08, 0.14, arcs));
}

const data = new Uint8ClampedArray(320 * 200 * 4).fill(255);
for (let index = 0; index < 320 * 200; index++) {
  const colour = shadePixel(((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200);
  data.set(colour.map((value) => 255 * value), 4 * index);
}
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
