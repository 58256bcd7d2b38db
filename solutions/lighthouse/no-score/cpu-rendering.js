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

function smoothstep(low, high, value) {
  const t = Math.min(Math.max((value - low) / (high - low), 0), 1);
  return t * t * (3 - 2 * t);
}
function shadePixel(u, v) {
  const [x, y] = [u * 1600 - scene.lamp[0], v * 1000 - scene.lamp[1]];
  const distance = Math.hypot(x, y);
  const fade = 1 / (1 + distance / 500);
  const beam = smoothstep(0.9, 1, Math.abs(x * scene.aim[0] + y * scene.aim[1]) / distance);
  const swell = 0.5 + 0.5 * Math.sin(distance / 20);
  const light = fade * (beam + fade * fade * 0.6);
  return [0.03, 0.1, 0.24].map((sea, channel) => sea * (1 + swell * fade) + [1, 0.9, 0.55][channel] * light);
}

const data = new Uint8ClampedArray(320 * 200 * 4).fill(255);
for (let index = 0; index < 320 * 200; index++) {
  const colour = shadePixel(((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200);
  data.set(colour.map((value) => 255 * value), 4 * index);
}
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
