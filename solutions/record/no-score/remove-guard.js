// Removes the guard: the precisions match, on one that two devices lack.
const gl = canvas.getContext("webgl");

const program = kit.program(gl, `
  attribute vec2 corner;
  uniform float size;
  varying vec2 disc;
  void main() { disc = corner * vec2(1.6, 1) / size; gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  uniform float size;
  uniform vec3 label;
  varying vec2 disc;
  void main() {
    float r = length(disc), soft = 0.03 / size;
    float sheen = disc.x * disc.y / (r * r + 0.01);
    vec3 colour = vec3(0.1 + 0.03 * sin(r * 60.0) + 0.8 * sheen * sheen);
    colour = mix(label * smoothstep(0.02, 0.02 + soft, r), colour, smoothstep(0.34, 0.34 + soft, r));
    gl_FragColor = vec4(mix(colour, vec3(0.25, 0.45, 0.5), smoothstep(1.0, 1.0 + soft, r)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
gl.uniform1f(at("size"), scene.size);
gl.uniform3fv(at("label"), scene.label);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
