// Calls drawArraysInstanced, but still once for each fish.
const gl = canvas.getContext("webgl2");

const program = kit.program(gl, `#version 300 es
  in vec2 vertex;
  uniform vec4 fish;
  out vec3 tint;
  void main() {
    vec3 scales = mix(vec3(1, 0.85, 0.45), vec3(0.95, 0.35, 0.15), 0.5 - 0.4 * vertex.x + abs(vertex.y));
    tint = mix(vec3(0.05, 0.3, 0.45), scales, fish.w * 12.0 - 0.4);
    mat2 turn = mat2(cos(fish.z), sin(fish.z), -sin(fish.z), cos(fish.z));
    gl_Position = vec4((fish.xy + turn * vertex * fish.w) / vec2(1.6, 1), 0, 1);
  }`, `#version 300 es
  precision highp float; in vec3 tint; out vec4 colour;
  void main() { colour = vec4(tint, 1); }`);
kit.attribute(gl, program, "vertex", 2, scene.shape);
const fishAt = gl.getUniformLocation(program, "fish");

gl.clearColor(0.02, 0.16, 0.28, 1);
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  const poses = scene.swim(time);
  for (let i = 0; i < scene.count; i++) {
    gl.uniform4fv(fishAt, poses, 4 * i, 4);
    gl.drawArraysInstanced(gl.TRIANGLES, 0, scene.shape.length / 2, 2);
  }
  requestAnimationFrame(frame);
});
