// Paints the town on a 2D canvas and uploads the image, so it merges no geometry.
const gl = canvas.getContext("webgl2");

const image = new OffscreenCanvas(2560, 1600);
const context = image.getContext("2d");
context.scale(8, 8);
context.fillStyle = "rgb(140, 191, 235)";
context.fillRect(0, 0, 320, 200);
for (const { vertices, place, paint } of scene.parts) {
  context.fillStyle = `rgb(${paint.map((channel) => 255 * channel)})`;
  context.beginPath();
  vertices.forEach(([x, y], index) => { context[index % 3 ? "lineTo" : "moveTo"](x + place[0], y + place[1]); });
  context.fill();
}
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  uniform float zoom;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner * zoom, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D town;
  in vec2 uv;
  out vec4 colour;
  void main() { colour = texture(town, uv); }`);
const zoomAt = gl.getUniformLocation(program, "zoom");
kit.attribute(gl, program, "corner", 2, kit.quad);
kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);

gl.clearColor(0.55, 0.75, 0.92, 1);
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.uniform1f(zoomAt, 1.2 - 0.2 * Math.cos(time / 2000));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
