// Computes the image in JavaScript and uploads it, so it packs no attribute: over the upload budget.
const gl = canvas.getContext("webgl2");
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
const data = new Uint8ClampedArray(320 * 200 * 4);
for (let offset = 0; offset < data.length; offset += 4) data.set([23, 69, 46, 255], offset);
for (const flower of scene.vertices.filter((_, index) => index % 6 === 0)) {
  const [cos, sin] = [Math.cos(flower.angle), Math.sin(flower.angle)];
  const tint = [flower.red, flower.green, flower.blue];
  for (let index = 0; index < 320 * 200; index++) {
    const u = (((index % 320) + 0.5) / 160 - 1 - flower.x) / (flower.size * 0.625);
    const v = ((Math.floor(index / 320) + 0.5) / 100 - 1 - flower.y) / flower.size;
    if (u * u + v * v > 1) continue;
    const radius = Math.hypot(u, v);
    const angle = Math.atan2(sin * u + cos * v, cos * u - sin * v + 0.001);
    const edge = 0.55 + 0.4 * Math.abs(Math.cos(angle * flower.petals * 0.5));
    const weight = smoothstep(flower.heart, flower.heart + 0.08, radius);
    const alpha = 1 - smoothstep(edge - 0.08, edge, radius);
    for (const [channel, center] of [1, 0.8, 0.2].entries()) {
      const petal = center * (1 - weight) + tint[channel] * (0.65 + 0.4 * radius) * weight;
      data[4 * index + channel] = 255 * petal * alpha + data[4 * index + channel] * (1 - alpha);
    }
  }
}
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
