// Draws five masks at a time and blends the second pass over the first, within the draw budget.
// scene.layers has ten { colour: [r, g, b], mask }. A mask has one byte for each texel.
const gl = canvas.getContext("webgl");
const { width, height, layers } = scene;

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  varying vec2 uv;

  uniform sampler2D masks[5];
  uniform vec3 colours[5];
  void main() {
    vec4 map = vec4(0);
    for (int i = 0; i < 5; i++) map = mix(map, vec4(colours[i], 1), texture2D(masks[i], uv).r);
    gl_FragColor = map;
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);

gl.clearColor(0.07, 0.25, 0.45, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
for (const batch of [layers.slice(0, 5), layers.slice(5)]) {
  gl.uniform3fv(gl.getUniformLocation(program, "colours"), batch.flatMap((layer) => layer.colour));
  batch.forEach(({ mask }, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    kit.texture(gl, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, width, height, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, mask);
    gl.uniform1i(gl.getUniformLocation(program, `masks[${unit}]`), unit);
  });
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}
