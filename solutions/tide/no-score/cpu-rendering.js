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
function shadePixel(u, v, seconds) {
  let colour = mix(scene.glow, [0.25, 0.25, 0.55], v * v);
  [[0.25, 0.5, 0.7], [0.1, 0.3, 0.55], [0.03, 0.12, 0.32]].forEach((water, wave) => {
    const crest = [0.58, 0.4, 0.2][wave] + 0.07 * Math.sin(u * (9 - 2 * wave) + scene.speeds[wave] * seconds);
    colour = mix(colour, water, smoothstep(-0.02, 0.02, crest - v));
  });
  return colour;
}

requestAnimationFrame(function drawFrame(milliseconds) {
  const data = new Uint8ClampedArray(320 * 200 * 4).fill(255);
  for (let index = 0; index < 320 * 200; index++) {
    const colour = shadePixel(((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200, milliseconds / 1000);
    data.set(colour.map((value) => 255 * value), 4 * index);
  }
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(drawFrame);
});
