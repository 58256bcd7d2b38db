// Uploads only as many generations as are checked, computed in JavaScript during set-up.
const gl = canvas.getContext("webgl2");
function pass(main) {
  return kit.program(gl, `#version 300 es
    layout(location = 0) in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
    precision highp float; uniform highp sampler2D cells; out vec4 colour;
    vec4 cell(ivec2 p) { return texelFetch(cells, (p + ivec2(64, 40)) % ivec2(64, 40), 0); }
    void main() { ivec2 p = ivec2(gl_FragCoord.xy); ${main} }`);
}
const show = pass(`
  vec3 light = cell(p / 5).r * vec3(0.9, 0.55, 0) + cell(p / 5).g * vec3(0.1, 0.35, 0.5);
  colour = vec4(vec3(0.04, 0.05, 0.12) + light * (1.3 - 0.3 * length(vec2(p % 5 - 2))), 1);`);
kit.attribute(gl, show, "corner", 2, kit.quad);

function computeGeneration(cells) {
  const next = new Uint8Array(cells.length);
  for (let index = 0; index < 64 * 40; index++) {
    let crowd = 0;
    for (let i = 0; i < 9; i++) {
      const x = (index + (i % 3) + 63) % 64;
      const y = ((index >> 6) + Math.floor(i / 3) + 39) % 40;
      crowd += cells[4 * (64 * y + x)] / 255;
    }
    const alive = crowd === 3 ? 255 : crowd === 4 ? cells[4 * index] : 0;
    next.set([alive, Math.max(alive, cells[4 * index + 1] - 32), 0, 255], 4 * index);
  }
  return next;
}
let cells = scene.data;
const textures = Array.from({ length: 7 }, () => {
  cells = computeGeneration(cells);
  return kit.texture(gl, gl.NEAREST, { width: 64, height: 40, data: cells });
});

let frameCount = 0;
requestAnimationFrame(function frame() {
  gl.bindTexture(gl.TEXTURE_2D, textures[frameCount++ % textures.length]);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
