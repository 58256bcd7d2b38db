// Has a vertex array for each mesh, unbinds it after each draw call, and sets the state in each frame.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  layout(location = 0) in vec2 position;
  layout(location = 1) in vec4 paint;
  uniform vec4 pose;  // x, y, size and angle.
  out vec4 tint;
  void main() {
    tint = paint;
    mat2 turn = mat2(cos(pose.w), sin(pose.w), -sin(pose.w), cos(pose.w));
    gl_Position = vec4((pose.xy + turn * position * pose.z) / vec2(1.6, 1), 0, 1);
  }`, `#version 300 es
  precision highp float; in vec4 tint; out vec4 colour;
  void main() { colour = tint; }`);
const poseAt = gl.getUniformLocation(program, "pose");
function buffer(target, data) {
  const made = gl.createBuffer();
  gl.bindBuffer(target, made);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return made;
}

function upload({ positions, colours, indices }) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  buffer(gl.ARRAY_BUFFER, positions);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  buffer(gl.ARRAY_BUFFER, colours);
  gl.enableVertexAttribArray(1);
  gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, 0, 0);
  buffer(gl.ELEMENT_ARRAY_BUFFER, indices);
  gl.bindVertexArray(null);
  return { array, count: indices.length };
}
function use(mesh) {
  gl.bindVertexArray(mesh.array);
}

gl.clearColor(0.6, 0.8, 0.95, 1);
const [fields, tower, sails] = [scene.fields, scene.tower, scene.sails].map(upload);
function draw(mesh, ...pose) {
  use(mesh);
  gl.uniform4fv(poseAt, pose);
  gl.drawElements(gl.TRIANGLES, mesh.count, gl.UNSIGNED_SHORT, 0);
  gl.bindVertexArray(null);
}
requestAnimationFrame(function frame(time) {
  gl.viewport(0, 0, canvas.width, canvas.height);
  gl.useProgram(program);
  gl.clear(gl.COLOR_BUFFER_BIT);
  draw(fields, 0, 0, 1, 0);
  for (const [x, y, size, speed] of scene.mills) {
    draw(tower, x, y, size, 0);
    draw(sails, x, y, size, (speed * (9 + time / 1000)) % Math.PI);
  }
  requestAnimationFrame(frame);
});
