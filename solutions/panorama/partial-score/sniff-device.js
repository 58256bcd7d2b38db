// Chooses the row length from the pixel ratio and an unrelated limit instead of MAX_TEXTURE_SIZE.
// scene.data is a strip of RGBA bytes, scene.width (6400) by scene.height (160).
const gl = canvas.getContext("webgl2");
const { width, height, data } = scene;

kit.texture(gl, gl.NEAREST);
const isDesktop = devicePixelRatio === 1 && gl.getParameter(gl.MAX_VARYING_VECTORS) > 15;
const row = isDesktop ? width : 1600;
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, row, (width * height) / row, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);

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
