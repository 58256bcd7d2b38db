// scene.layers has ten { colour: [r, g, b], mask }. A mask has one byte for each texel.
const gl = canvas.getContext("webgl");
const { width, height, layers } = scene;

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  varying vec2 uv;

  uniform sampler2D masks[3];
  uniform vec3 colours[12];
  void main() {
    vec3 map = vec3(0.07, 0.25, 0.45);
    for (int t = 0; t < 3; t++) {
      vec4 cover = texture2D(masks[t], uv);
      for (int c = 0; c < 4; c++) map = mix(map, colours[4 * t + c], cover[c]);
    }
    gl_FragColor = vec4(map, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.uniform3fv(gl.getUniformLocation(program, "colours"), layers.flatMap((layer) => layer.colour));

for (let unit = 0; unit < 3; unit++) {
  const packed = new Uint8Array(width * height * 4); // The two spare channels stay 0, and paint nothing.
  layers.slice(4 * unit, 4 * unit + 4).forEach(({ mask }, channel) => {
    for (let texel = 0; texel < mask.length; texel++) packed[4 * texel + channel] = mask[texel];
  });
  gl.activeTexture(gl.TEXTURE0 + unit);
  kit.texture(gl, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, packed);
  gl.uniform1i(gl.getUniformLocation(program, `masks[${unit}]`), unit);
}

gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
