// scene.data is a strip of RGBA bytes, scene.width (6400) by scene.height (160).
const gl = canvas.getContext("webgl2");
const { width, height, data } = scene;

// EDIT (about 6 lines): upload the strip in a shape that every device takes.
kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  precision highp int;
  uniform sampler2D strip;
  uniform int scroll;
  out vec4 colour;

  // EDIT (1 line): find texel p of the strip, wherever you put it.
  vec4 texel(ivec2 p) {
    return texelFetch(strip, p, 0);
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
