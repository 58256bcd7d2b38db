// Keeps the attribute pointers fixed by uploading each mesh again for every draw call.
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

const buffers = upload(scene.fields);
function upload({ positions, colours, indices }) {
  const positionBuffer = buffer(gl.ARRAY_BUFFER, positions);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  const colourBuffer = buffer(gl.ARRAY_BUFFER, colours);
  gl.enableVertexAttribArray(1);
  gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, 0, 0);
  buffer(gl.ELEMENT_ARRAY_BUFFER, indices);
  return { positionBuffer, colourBuffer };
}
function use(mesh) {
  gl.bindBuffer(gl.ARRAY_BUFFER, buffers.positionBuffer);
  gl.bufferSubData(gl.ARRAY_BUFFER, 0, mesh.positions);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffers.colourBuffer);
  gl.bufferSubData(gl.ARRAY_BUFFER, 0, mesh.colours);
  gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, mesh.indices);
}

gl.clearColor(0.6, 0.8, 0.95, 1);
const { fields, tower, sails } = scene;
function draw(mesh, ...pose) {
  use(mesh);
  gl.uniform4fv(poseAt, pose);
  gl.drawElements(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_SHORT, 0);
}
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  draw(fields, 0, 0, 1, 0);
  for (const [x, y, size, speed] of scene.mills) {
    draw(tower, x, y, size, 0);
    draw(sails, x, y, size, (speed * (9 + time / 1000)) % Math.PI);
  }
  requestAnimationFrame(frame);
});
