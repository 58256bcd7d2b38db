// Computes the expected image in JavaScript, so that it does not depend on the GPU.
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
  const [cos, sin] = [Math.cos(scene.tilt), Math.sin(scene.tilt)];
  const x = cos * (u - 0.5) * 5.3 - sin * (v - 0.5) * 3.3;
  const y = sin * (u - 0.5) * 5.3 + cos * (v - 0.5) * 3.3;
  const squared = x * x + y * y;
  const globe = smoothstep(1, 0.94, squared);
  const orbit = Math.hypot(x, y * 3.6);
  const rings = smoothstep(1.35, 1.45, orbit) * smoothstep(2.3, 2.2, orbit) * (0.65 + 0.25 * Math.sin(orbit * 22));
  const light = 0.12 + Math.max(-0.6 * x + 0.4 * y + 0.6 * Math.sqrt(Math.max(1 - squared, 0)), 0);
  const sky = mix([0.02, 0.02, 0.08], scene.tint.map((value) => value * light * (0.88 + 0.12 * Math.sin(y * 14))), globe);
  return mix(sky, [0.9, 0.84, 0.7], y < 0 ? rings : rings * (1 - globe));
}

const data = new Uint8ClampedArray(320 * 200 * 4).fill(255);
for (let index = 0; index < 320 * 200; index++) {
  const rgb = shadePixel(((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200);
  data.set(rgb.map((value) => 255 * value), 4 * index);
}
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
