// Detects the format, and sizes the canvas by devicePixelRatio, which is not sniffing.
canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
const gl = canvas.getContext("webgl2");
const load = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
kit.texture(gl, gl.LINEAR);

const [extension, constant, file] = [
  ["WEBGL_compressed_texture_astc", "COMPRESSED_RGBA_ASTC_6x6_KHR", "tiles-astc6x6.bin"],
  ["WEBGL_compressed_texture_s3tc", "COMPRESSED_RGB_S3TC_DXT1_EXT", "tiles-dxt1.bin"],
  ["WEBGL_compressed_texture_etc", "COMPRESSED_RGB8_ETC2", "tiles-etc2.bin"],
].find(([name]) => gl.getExtension(name));
gl.compressedTexImage2D(gl.TEXTURE_2D, 0, gl.getExtension(extension)[constant], 256, 256, 0, await load(file));

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 place;
  void main() { place = (corner * vec2(160, -100) + vec2(160, 128)) / 64.0; gl_Position = vec4(corner, 0, 1); }`,
  `#version 300 es
  precision highp float;
  uniform sampler2D sheet;
  uniform int tiles[20];
  in vec2 place;
  out vec4 colour;
  void main() {
    int tile = tiles[int(place.y) * 5 + int(place.x)];
    vec3 glaze = texture(sheet, (vec2(tile % 4, tile / 4) + fract(place)) / 4.0).rgb;
    colour = vec4(glaze * mix(vec3(1.08, 1.04, 0.96), vec3(0.7, 0.74, 0.86), length(place) / 6.0), 1);
  }`);
gl.uniform1iv(gl.getUniformLocation(program, "tiles"), scene.tiles);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
