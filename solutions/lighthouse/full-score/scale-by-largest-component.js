// Divides by the largest component before squaring, so that no square leaves the mediump range.
// The bay is 1600×1000 metres.
const gl = canvas.getContext("webgl");

const program = kit.program(gl, `
  attribute vec2 corner;
  uniform vec2 lamp;
  varying vec2 offset;
  void main() {
    offset = (corner * 0.5 + 0.5) * vec2(1600, 1000) - lamp;
    gl_Position = vec4(corner, 0, 1);
  }`, `
  precision mediump float;
  uniform vec2 aim;
  varying vec2 offset;
  void main() {
    float scale = max(max(abs(offset.x), abs(offset.y)), 0.01);
    float away = length(offset / scale) * scale, fade = 1.0 / (1.0 + away / 500.0);
    float beam = smoothstep(0.9, 1.0, abs(dot(offset / away, aim)));
    float swell = 0.5 + 0.5 * sin(away / 20.0);
    vec3 sea = vec3(0.03, 0.1, 0.24) * (1.0 + swell * fade);
    gl_FragColor = vec4(sea + vec3(1, 0.9, 0.55) * fade * (beam + fade * fade * 0.6), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
gl.uniform2fv(at("lamp"), scene.lamp);
gl.uniform2fv(at("aim"), scene.aim);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
