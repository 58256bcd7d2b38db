// Computes the expected image in JavaScript, so that it does not depend on the GPU.
const gl = canvas.getContext("webgl2");
function smoothstep(low, high, x) {
  const t = Math.min(1, Math.max(0, (x - low) / (high - low)));
  return t * t * (3 - 2 * t);
}
const data = new Uint8ClampedArray(320 * 200 * 4);
for (let offset = 0; offset < data.length; offset += 4) data.set([13, 26, 43, 255], offset);
for (let index = 0; index < scene.count; index++) {
  const [centreX, centreY, size, hue] = scene.bubbles.slice(4 * index, 4 * index + 4);
  for (let y = Math.max(0, Math.floor(centreY - size / 2)); y < Math.min(200, centreY + size / 2); y++) {
    for (let x = Math.max(0, Math.floor(centreX - size / 2)); x < Math.min(320, centreX + size / 2); x++) {
      const [u, v] = [(2 * (x + 0.5 - centreX)) / size, (2 * (y + 0.5 - centreY)) / size];
      const radius = Math.hypot(u, v);
      const glint = 0.8 * (1 - smoothstep(0.02, 0.2, Math.hypot(u + 0.4, v - 0.5)));
      const cover = (0.08 + 0.75 * radius ** 5) * (1 - smoothstep(0.93, 1, radius));
      for (let channel = 0; channel < 3; channel++) {
        const film = 0.65 + 0.35 * Math.cos(hue + 7 * radius * radius + 2.5 * v + 2.1 * channel);
        const offset = 4 * (320 * y + x) + channel;
        data[offset] = 255 * (film * cover + glint) + data[offset] * (1 - cover - glint);
      }
    }
  }
}
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D image;
  out vec4 colour;
  void main() { colour = texelFetch(image, ivec2(gl_FragCoord), 0); }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
kit.texture(gl, gl.NEAREST, { width: 320, height: 200, data });
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
