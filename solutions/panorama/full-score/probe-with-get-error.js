// Halves the row length until getError reports that the upload succeeded.
// scene.data is a strip of RGBA bytes, scene.width (6400) by scene.height (160).
const gl = canvas.getContext("webgl2");
const { width, height, data } = scene;

kit.texture(gl, gl.NEAREST);
// The same bytes, read as shorter rows: as long as this device allows.
let row = width;
for (;;) {
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, row, (width * height) / row, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  if (gl.getError() === gl.NO_ERROR) break;
  row /= 2;
}

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  precision highp int;
  uniform sampler2D strip;
  uniform int scroll;
  out vec4 colour;

  vec4 texel(ivec2 p) {
    int index = p.y * ${width} + p.x, row = textureSize(strip, 0).x;
    return texelFetch(strip, ivec2(index % row, index / row), 0);
  }

  void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (pixel.y < 40) colour = texel(pixel * ivec2(20, 4));               // the whole strip, small
    else colour = texel(ivec2((pixel.x + scroll) % 6400, pixel.y - 40));  // a part, at full size
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);

const scroll = gl.getUniformLocation(program, "scroll");
requestAnimationFrame(function frame(time) {
  gl.uniform1i(scroll, scene.start + Math.floor(time / 25));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
