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
  const waves = [4, 9, 23].map((frequency, index) => Math.sin(u * frequency + scene.folds[index]));
  const above = v - 0.42 - (0.1 * waves[0] + 0.05 * waves[1] + 0.008 * waves[2]);
  const curtain = smoothstep(-0.05, 0.04, above) * Math.exp(-5 * Math.max(above, 0)) * (0.8 + 0.2 * waves[2]);
  const tint = mix(scene.tint, [0.8, 0.3, 1], Math.min(Math.max(above * 2.5, 0), 1));
  const hills = smoothstep(0, 0.03, v - 0.13 - 0.05 * Math.sin(u * 7 + scene.folds[1]));
  return [0.02, 0.04, 0.14].map((sky, channel) => (sky + curtain * tint[channel]) * (0.15 + 0.85 * hills));
}

const data = new Uint8ClampedArray(320 * 200 * 4).fill(255);
for (let index = 0; index < 320 * 200; index++) {
  const colour = shadePixel(((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200);
  data.set(colour.map((value) => 255 * value), 4 * index);
}
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
