// Tries highp first, and compiles the shader again with mediump if that fails.
const gl = canvas.getContext("webgl");
const createProgram = (precision) => kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision ${precision} float;
  uniform vec3 folds, tint;
  varying vec2 uv;
  void main() {
    vec3 waves = sin(uv.x * vec3(4, 9, 23) + folds);
    float above = uv.y - 0.42 - dot(waves, vec3(0.1, 0.05, 0.008));
    float curtain = smoothstep(-0.05, 0.04, above) * exp(-5.0 * max(above, 0.0)) * (0.8 + 0.2 * waves.z);
    vec3 sky = vec3(0.02, 0.04, 0.14) + curtain * mix(tint, vec3(0.8, 0.3, 1), clamp(above * 2.5, 0.0, 1.0));
    float hills = smoothstep(0.0, 0.03, uv.y - 0.13 - 0.05 * sin(uv.x * 7.0 + folds.y));
    gl_FragColor = vec4(sky * (0.15 + 0.85 * hills), 1);
  }`);
let program;
try {
  program = createProgram("highp");
} catch {
  program = createProgram("mediump");
}
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
gl.uniform3fv(at("folds"), scene.folds);
gl.uniform3fv(at("tint"), scene.tint);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
