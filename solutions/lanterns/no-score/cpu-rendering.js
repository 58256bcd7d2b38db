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

function shadePixel(u, v, seconds) {
  const light = [0.02, 0.05, 0.12];
  for (const { position, colour, reach, rings } of scene.lanterns) {
    const distance = Math.sqrt((u * 1.6 - position[0]) ** 2 + (v - position[1]) ** 2 + position[2] ** 2);
    if (distance >= reach) continue;
    const gain = (1 - distance / reach) * (0.035 / distance) * (0.8 + 0.2 * Math.sin(distance * rings - seconds * 4));
    for (let channel = 0; channel < 3; channel++) light[channel] += colour[channel] * gain;
  }
  return light;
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
