// Composes the view on the CPU, and uploads it in every frame.
const gl = canvas.getContext("webgl2");

kit.texture(gl, gl.NEAREST);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 320, 200);
const view = new Uint8Array(320 * 200 * 4);

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`,
  `#version 300 es
  precision highp float;
  uniform sampler2D panel;
  in vec2 uv;
  out vec4 colour;
  void main() { colour = texture(panel, uv); }`);
kit.attribute(gl, program, "corner", 2, kit.quad);

requestAnimationFrame(function frame(time) {
  const travelled = Math.round(160 * scene.start + time * 0.072);
  for (let index = Math.floor(travelled / 160); index * 160 < travelled + 320; index++) {
    const { data } = scene.panel(index);
    const left = index * 160 - travelled;
    const [start, end] = [Math.max(0, -left), Math.min(160, 320 - left)];
    for (let y = 0; y < 200; y++) {
      view.set(data.subarray(4 * (160 * y + start), 4 * (160 * y + end)), 4 * (320 * y + left + start));
    }
  }
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 320, 200, gl.RGBA, gl.UNSIGNED_BYTE, view);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
