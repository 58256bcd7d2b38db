// Keeps alpha: false, and sets a DST_ALPHA blend factor that no draw call uses.
const gl = canvas.getContext("webgl2", { alpha: false });
const program = kit.program(gl, `#version 300 es
  in vec2 corner; in vec4 jelly;
  out vec2 p; out vec3 tint;
  void main() {
    p = corner * vec2(0.6, 1);
    tint = vec3(0.72, 0.6, 0.9) + vec3(0.28, 0.3, 0.1) * cos(jelly.w + vec3(0, 2.6, 3));
    vec2 at = jelly.xy + (p + vec2(0.25 * sin(jelly.w * 5.0) * p.y, 0)) * jelly.z;
    gl_Position = vec4(at.x / 1.6, at.y, 0, 1);
  }`, `#version 300 es
  precision highp float;
  in vec2 p; in vec3 tint;
  out vec4 colour;
  void main() {
    float dome = length((p - vec2(0, 0.4)) / 0.56), hem = smoothstep(0.0, 0.04, p.y - 0.3 - 0.025 * cos(p.x * 36.0));
    float bell = hem * (0.3 + 0.6 * dome * dome) * (1.0 - smoothstep(0.94, 1.0, dome));
    float arms = smoothstep(0.6, 1.0, cos(p.x * 42.0 + 2.5 * sin(p.y * 7.0 + p.x * 5.0)));
    arms *= (1.0 - hem) * (1.0 - smoothstep(0.3, 0.42, abs(p.x))) * 0.5 * (p.y + 1.0);
    colour = vec4(tint, bell + arms);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.vertexAttribDivisor(kit.attribute(gl, program, "jelly", 4, scene.jellies), 1);

gl.clearColor(0.01, 0.05, 0.16, 0);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.DST_ALPHA, gl.ONE);
gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, scene.count);
