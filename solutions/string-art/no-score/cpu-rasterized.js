// Rasterizes the threads in JavaScript and uploads the image, as reference.js does, so it builds no triangles.
const gl = canvas.getContext("webgl2");
canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
gl.viewport(0, 0, canvas.width, canvas.height);
const { width, height } = canvas;
const texels = new Uint32Array(width * height).fill(0xff1a0f14);
for (const { from, to, colour } of scene.threads) {
  const [x0, y0, x1, y1] = [...from, ...to].map((part) => part * devicePixelRatio);
  const texel = colour.reduce((word, part, i) => word | (Math.round(255 * part) << (8 * i)), 0xff000000);
  const half = devicePixelRatio / 2;
  const length = Math.hypot(x1 - x0, y1 - y0);
  const [left, right] = [Math.floor(Math.min(x0, x1)) - 2, Math.max(x0, x1) + 2];
  for (let y = Math.floor(Math.min(y0, y1)) - 2; y < Math.max(y0, y1) + 2; y++) {
    for (let x = left; x < right; x++) {
      const along = ((x + 0.5 - x0) * (x1 - x0) + (y + 0.5 - y0) * (y1 - y0)) / length;
      const away = ((x + 0.5 - x0) * (y1 - y0) - (y + 0.5 - y0) * (x1 - x0)) / length;
      if (along >= 0 && along <= length && Math.abs(away) < half) texels[y * width + x] = texel;
    }
  }
}
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D board;
  out vec4 colour;
  void main() { colour = texelFetch(board, ivec2(gl_FragCoord), 0); }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
kit.texture(gl, gl.NEAREST, { width, height, data: new Uint8Array(texels.buffer) });
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
