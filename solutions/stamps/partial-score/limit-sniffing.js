// Counts whole blocks, but infers the format family from MAX_TEXTURE_SIZE.
const sizes = [[88, 64], [64, 88], [100, 56], [76, 76]];
const gl = canvas.getContext("webgl2");
const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc");
const astc = gl.getExtension("WEBGL_compressed_texture_astc");
const { file, format, side, blockBytes } = gl.getParameter(gl.MAX_TEXTURE_SIZE) > 4096
  ? { file: "stamps-dxt1.bin", format: s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, side: 4, blockBytes: 8 }
  : { file: "stamps-astc6x6.bin", format: astc.COMPRESSED_RGBA_ASTC_6x6_KHR, side: 6, blockBytes: 16 };
const pack = new Uint8Array(await (await fetch(file)).arrayBuffer());

let start = 0;
const stamps = sizes.map(([width, height]) => {
  const length = Math.ceil(width / side) * Math.ceil(height / side) * blockBytes;
  const texture = kit.texture(gl, gl.LINEAR);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, pack.subarray(start, start + length));
  start += length;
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
