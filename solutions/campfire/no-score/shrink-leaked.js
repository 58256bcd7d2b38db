// Redefines each old texture as 1×1, and still leaks one texture object in every frame.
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

kit.texture(gl, gl.LINEAR);
requestAnimationFrame(function frame(time) {
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, 1, 1, 0, gl.RED, gl.UNSIGNED_BYTE, null);
  kit.texture(gl, gl.LINEAR);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, 160, 100, 0, gl.RED, gl.UNSIGNED_BYTE, scene.heat(time));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
