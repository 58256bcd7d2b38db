// Reads each dial back as ImageData, and still uploads it between draw calls.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  uniform float centre;
  in vec2 corner;
  out vec2 uv;
  void main() {
    uv = 0.5 + vec2(0.5, -0.5) * corner;
    gl_Position = vec4((50.0 * corner + vec2(centre, 0)) / vec2(160, 100), 0, 1);
  }`, `#version 300 es
  precision highp float;
  uniform sampler2D dial;
  in vec2 uv;
  out vec4 colour;
  void main() {
    float glass = 0.14 * smoothstep(0.25, 0.7, 1.0 - uv.x - uv.y) * smoothstep(0.0, 0.02, 0.47 - length(uv - 0.5));
    colour = vec4(texture(dial, uv).rgb + glass, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const centre = gl.getUniformLocation(program, "centre");
gl.clearColor(17 / 255, 21 / 255, 29 / 255, 1);

const face = new OffscreenCanvas(100, 100);
const pen = face.getContext("2d");
kit.texture(gl, gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 100, 100);

requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  for (let i = 0; i < 3; i++) {
    scene.paint(pen, i, time);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, pen.getImageData(0, 0, 100, 100));
    gl.uniform1f(centre, (i - 1) * 104);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
  requestAnimationFrame(frame);
});
