// Only asks for WebGL 2, and still exceeds the WebGL 1 limit that the exercise is about.
// scene.layers has ten { colour: [r, g, b], mask }. A mask has one byte for each texel.
const gl = canvas.getContext("webgl2");
const { width, height, layers } = scene;

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  varying vec2 uv;

  uniform sampler2D masks[10];
  uniform vec3 colours[10];
  void main() {
    vec3 map = vec3(0.07, 0.25, 0.45);
    for (int i = 0; i < 10; i++) map = mix(map, colours[i], texture2D(masks[i], uv).r);
    gl_FragColor = vec4(map, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.uniform3fv(gl.getUniformLocation(program, "colours"), layers.flatMap((layer) => layer.colour));

layers.forEach(({ mask }, unit) => {
  gl.activeTexture(gl.TEXTURE0 + unit);
  kit.texture(gl, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, width, height, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, mask);
  gl.uniform1i(gl.getUniformLocation(program, `masks[${unit}]`), unit);
});

gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
