// Instances the fish with a mat4 attribute, computed in JavaScript.
const gl = canvas.getContext("webgl2");

const program = kit.program(gl, `#version 300 es
  in vec2 vertex;
  in mat4 model;
  out vec3 tint;
  void main() {
    vec3 scales = mix(vec3(1, 0.85, 0.45), vec3(0.95, 0.35, 0.15), 0.5 - 0.4 * vertex.x + abs(vertex.y));
    tint = mix(vec3(0.05, 0.3, 0.45), scales, length(model[0].xy) * 12.0 - 0.4);
    gl_Position = vec4((model * vec4(vertex, 0, 1)).xy / vec2(1.6, 1), 0, 1);
  }`, `#version 300 es
  precision highp float; in vec3 tint; out vec4 colour;
  void main() { colour = vec4(tint, 1); }`);
kit.attribute(gl, program, "vertex", 2, scene.shape);
const modelAt = gl.getAttribLocation(program, "model");
const matrices = new Float32Array(16 * scene.count);
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
for (let column = 0; column < 4; column++) {
  gl.enableVertexAttribArray(modelAt + column);
  gl.vertexAttribPointer(modelAt + column, 4, gl.FLOAT, false, 64, 16 * column);
  gl.vertexAttribDivisor(modelAt + column, 1);
}

gl.clearColor(0.02, 0.16, 0.28, 1);
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  const poses = scene.swim(time);
  for (let index = 0; index < scene.count; index++) {
    const [x, y, heading, size] = poses.subarray(4 * index, 4 * index + 4);
    const [cos, sin] = [size * Math.cos(heading), size * Math.sin(heading)];
    matrices.set([cos, sin, 0, 0, -sin, cos, 0, 0, 0, 0, 1, 0, x, y, 0, 1], 16 * index);
  }
  gl.bufferData(gl.ARRAY_BUFFER, matrices, gl.DYNAMIC_DRAW);
  gl.drawArraysInstanced(gl.TRIANGLES, 0, scene.shape.length / 2, scene.count);
  requestAnimationFrame(frame);
});
