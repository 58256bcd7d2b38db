// Computes the image in JavaScript and uploads it instead of rendering it: over the upload budget.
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
  const [x, y] = [u * 8, v * 5].map((value) => (Math.round((value % 1) * 255) / 255) * 2 - 1);
  const height = 1 - x * x - y * y;
  const light = 0.35 + Math.max(x * scene.lamp[0] + y * scene.lamp[1] + height * scene.lamp[2], 0);
  const hue = scene.hue + Math.floor(u * 8) * 0.9 + Math.floor(v * 5) * 0.5;
  return mix([0.1, 0.1, 0.1], [0, 1, 2].map((phase) => (0.6 + 0.3 * Math.cos(hue + phase)) * light), smoothstep(0, 0.6, height));
}

const data = new Uint8ClampedArray(320 * 200 * 4).fill(255);
for (let index = 0; index < 320 * 200; index++) {
  const colour = shadePixel(((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200);
  data.set(colour.map((value) => 255 * value), 4 * index);
}
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
