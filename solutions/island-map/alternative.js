// scene.layers has ten { colour: [r, g, b], mask }. A mask has one byte for each texel.
const gl = canvas.getContext("webgl");
const { width, height, layers } = scene;

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  varying vec2 uv;

  uniform sampler2D atlas;
  uniform vec3 colours[10];
  void main() {
    vec3 map = vec3(0.07, 0.25, 0.45);
    for (int i = 0; i < 10; i++) map = mix(map, colours[i], texture2D(atlas, vec2(uv.x, (uv.y + float(i)) / 10.0)).r);
    gl_FragColor = vec4(map, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.uniform3fv(gl.getUniformLocation(program, "colours"), layers.flatMap((layer) => layer.colour));

// One tall texture, with the masks above one another.
kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, width, height * 10, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, null);
layers.forEach(({ mask }, i) => {
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, i * height, width, height, gl.LUMINANCE, gl.UNSIGNED_BYTE, mask);
});

gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
