// Binds the framebuffer again after the resolve, and invalidates both attachments.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec3 position; in vec3 paint; uniform mat4 camera; out vec3 tint;
  void main() { tint = paint; gl_Position = camera * vec4(position, 1); }`, `#version 300 es
  precision highp float; in vec3 tint; out vec4 colour;
  void main() { colour = vec4(tint, 1); }`);
kit.attribute(gl, program, "position", 3, scene.positions);
kit.attribute(gl, program, "paint", 3, scene.colours);
const cameraAt = gl.getUniformLocation(program, "camera");

// Four samples of colour and of depth for each pixel, to smooth the edges.
const framebuffer = gl.createFramebuffer();
gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
for (const [format, point] of [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]) {
  const samples = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, samples);
  gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, format, 320, 200);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, samples);
}
gl.enable(gl.DEPTH_TEST);
gl.clearColor(0.07, 0.06, 0.11, 1);

requestAnimationFrame(function frame(time) {
  const eye = [4 * Math.sin(time / 3000), 1.9, 4 * Math.cos(time / 3000)];
  gl.uniformMatrix4fv(cameraAt, false, kit.multiply(kit.perspective(0.54, 1.6, 1, 10), kit.lookAt(eye, [0, 0.78, 0])));
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, scene.positions.length / 3);

  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  gl.blitFramebuffer(0, 0, 320, 200, 0, 0, 320, 200, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR_ATTACHMENT0, gl.DEPTH_ATTACHMENT]);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  requestAnimationFrame(frame);
});
