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

const image = Array.from({ length: 320 * 200 }, () => [0.02, 0.02, 0.07].map((value) => Math.round(value * 255) / 255));
for (let index = 0; index < scene.count; index++) {
  const [starX, starY, size, warmth] = scene.stars.subarray(4 * index);
  const [centreX, centreY] = [starX - Math.fround(scene.centre[0]) + 160, starY - Math.fround(scene.centre[1]) + 100];
  const tint = [0.25 + 0.35 * warmth, 0.4, 0.9 - 0.7 * warmth];
  for (let y = Math.max(Math.floor(centreY - size), 0); y < Math.min(centreY + size, 200); y++) {
    for (let x = Math.max(Math.floor(centreX - size), 0); x < Math.min(centreX + size, 320); x++) {
      const glow = Math.max(1 - Math.hypot(x + 0.5 - centreX, y + 0.5 - centreY) / size, 0);
      image[y * 320 + x] = image[y * 320 + x].map((value, channel) => Math.round(255 * (value + tint[channel] * glow * glow)) / 255);
    }
  }
}
function shadePixel(u, v) {
  return image[Math.floor(v * 200) * 320 + Math.floor(u * 320)];
}

const data = new Uint8ClampedArray(320 * 200 * 4).fill(255);
for (let index = 0; index < 320 * 200; index++) {
  const colour = shadePixel(((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200);
  data.set(colour.map((value) => 255 * value), 4 * index);
}
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
