// Decodes DXT1 in JavaScript and uploads 16-bit texels, so it never reads the ASTC file.
const sizes = [[88, 64], [64, 88], [100, 56], [76, 76]];
const gl = canvas.getContext("webgl2");
const pack = new DataView(await (await fetch("stamps-dxt1.bin")).arrayBuffer());
const unpack = (value) => [value >> 11, (value >> 5) & 63, value & 31];

let offset = 0;
const stamps = sizes.map(([width, height]) => {
  const texels = new Uint16Array(width * height);
  for (let top = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, offset += 8) {
      const [first, second] = [pack.getUint16(offset, true), pack.getUint16(offset + 2, true)];
      const weights = first > second ? [0, 1, 1 / 3, 2 / 3] : [0, 1, 1 / 2, 0];
      for (let i = 0; i < 16; i++) {
        const weight = weights[(pack.getUint32(offset + 4, true) >>> (2 * i)) & 3];
        const [r, g, b] = unpack(first).map((value, c) => Math.round(value + (unpack(second)[c] - value) * weight));
        texels[(top + (i >> 2)) * width + left + (i & 3)] = (r << 11) | (g << 5) | b;
      }
    }
  }
  const texture = kit.texture(gl, gl.LINEAR);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB565, width, height, 0, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, texels);
  return texture;
});

const program = kit.program(gl, `#version 300 es
  uniform vec2 size;
  uniform vec3 lie;
  in vec2 corner;
  out vec2 place;
  void main() {
    place = corner * (size / 2.0 + 7.0);
    gl_Position = vec4((mat2(cos(lie.z), sin(lie.z), -sin(lie.z), cos(lie.z)) * place + lie.xy) / vec2(160, 100), 0, 1);
  }`, `#version 300 es
  precision highp float;
  uniform sampler2D stamp;
  uniform vec2 size;
  in vec2 place;
  out vec4 colour;
  void main() {
    vec2 past = abs(place) - size / 2.0;
    float edge = max(past.x, past.y), teeth = 5.0 + cos(past.x > past.y ? past.y : past.x);
    vec3 ink = texture(stamp, 0.5 + vec2(1, -1) * place / size).rgb;
    colour = vec4(mix(ink, vec3(0.96, 0.94, 0.88), smoothstep(-1.0, 0.0, edge)), 1) * clamp(teeth - edge, 0.0, 1.0);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.clearColor(0.13, 0.15, 0.19, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
for (const [which, ...lie] of scene.layout) {
  gl.bindTexture(gl.TEXTURE_2D, stamps[which]);
  gl.uniform2fv(gl.getUniformLocation(program, "size"), sizes[which]);
  gl.uniform3fv(gl.getUniformLocation(program, "lie"), lie);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}
