// Creates one framebuffer for each texture on its first use, and only binds it afterwards.
const gl = canvas.getContext("webgl2");
function pass(main) {
  return kit.program(gl, `#version 300 es
    layout(location = 0) in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
    precision highp float; uniform highp sampler2D cells; out vec4 colour;
    vec4 cell(ivec2 p) { return texelFetch(cells, (p + ivec2(64, 40)) % ivec2(64, 40), 0); }
    void main() { ivec2 p = ivec2(gl_FragCoord.xy); ${main} }`);
}
const live = pass(`
  float crowd = 0.0;  // Of the nine cells here, this one included.
  for (int i = 0; i < 9; i++) crowd += cell(p + ivec2(i % 3, i / 3) - 1).r;
  float alive = abs(crowd - 3.0) < 0.5 ? 1.0 : abs(crowd - 4.0) < 0.5 ? cell(p).r : 0.0;
  colour = vec4(alive, max(alive, cell(p).g - 0.125), 0, 1);`);
const show = pass(`
  vec3 light = cell(p / 5).r * vec3(0.9, 0.55, 0) + cell(p / 5).g * vec3(0.1, 0.35, 0.5);
  colour = vec4(vec3(0.04, 0.05, 0.12) + light * (1.3 - 0.3 * length(vec2(p % 5 - 2))), 1);`);
kit.attribute(gl, show, "corner", 2, kit.quad);

let [from, to] = [0, 1].map(() => kit.texture(gl, gl.NEAREST, scene));
const framebuffers = new Map();
function bindTarget(texture) {
  if (framebuffers.has(texture)) return gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffers.get(texture));
  framebuffers.set(texture, gl.createFramebuffer());
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffers.get(texture));
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
}
function step() {
  bindTarget(to);
  gl.bindTexture(gl.TEXTURE_2D, from);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  [from, to] = [to, from];
  gl.bindTexture(gl.TEXTURE_2D, from);  // The newest generation, ready to be shown.
}

requestAnimationFrame(function frame() {
  gl.useProgram(live);
  gl.viewport(0, 0, 64, 40);
  step();

  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.useProgram(show);
  gl.viewport(0, 0, 320, 200);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
