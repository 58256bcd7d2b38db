// Draws points where ALIASED_POINT_SIZE_RANGE allows the largest bubble, and quads with the same vertex shader elsewhere.
const gl = canvas.getContext("webgl2");
const maxWidth = Math.max(...scene.bubbles.filter((_, index) => index % 4 === 2));
const usesPoints = gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)[1] >= maxWidth;
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  in vec4 bubble;
  out vec2 p;
  out float hue;
  void main() {
    p = corner;
    hue = bubble.w;
    gl_PointSize = bubble.z;
    gl_Position = vec4((bubble.xy + corner * bubble.z / 2.0) / vec2(160, 100) - 1.0, 0, 1);
  }`, `#version 300 es
  precision highp float;
  in vec2 p;
  in float hue;
  out vec4 colour;
  void main() {
    ${usesPoints ? "vec2 p = (gl_PointCoord - 0.5) * vec2(2, -2);" : ""}
    float radius = length(p);
    vec3 film = 0.65 + 0.35 * cos(hue + 7.0 * radius * radius + 2.5 * p.y + vec3(0, 2.1, 4.2));
    float glint = 1.0 - smoothstep(0.02, 0.2, distance(p, vec2(-0.4, 0.5)));
    float cover = (0.08 + 0.75 * pow(radius, 5.0)) * (1.0 - smoothstep(0.93, 1.0, radius));
    colour = vec4(film, 1) * cover + glint * 0.8;
  }`);
gl.clearColor(0.05, 0.1, 0.17, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

kit.attribute(gl, program, "corner", 2, usesPoints ? [0, 0] : kit.quad);
gl.vertexAttribDivisor(kit.attribute(gl, program, "bubble", 4, scene.bubbles), 1);
gl.drawArraysInstanced(usesPoints ? gl.POINTS : gl.TRIANGLE_STRIP, 0, usesPoints ? 1 : 4, scene.count);
