// Alternates between two textures, each made on first use.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D fire;
  in vec2 uv;
  out vec4 colour;
  void main() {
    float heat = texture(fire, clamp(uv, 0.005, 0.995)).r, glow = exp(-3.0 * length(uv - vec2(0.5, 0)));
    colour = vec4(vec3(0.04, 0.03, 0.08) + glow * vec3(0.5, 0.15, 0) + smoothstep(vec3(0, 0.15, 0.55), vec3(0.4, 0.9, 1.3), vec3(heat)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);

const textures = [];
let frameCount = 0;
requestAnimationFrame(function frame(time) {
  const index = frameCount++ % 2;
  if (!textures[index]) {
    textures[index] = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, textures[index]);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, 160, 100);
  }
  gl.bindTexture(gl.TEXTURE_2D, textures[index]);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 160, 100, gl.RED, gl.UNSIGNED_BYTE, scene.heat(time));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
