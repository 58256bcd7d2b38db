// Chooses from getSupportedExtensions, behind a one-texel placeholder: feature detection.
const gl = canvas.getContext("webgl2");
const load = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
kit.texture(gl, gl.LINEAR);

gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(128, 128, 128, 255));
if (gl.getParameter(gl.MAX_TEXTURE_SIZE) < 256) throw new Error("MAX_TEXTURE_SIZE is below 256.");
if (gl.getSupportedExtensions().includes("WEBGL_compressed_texture_s3tc")) {
  const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc");
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, 256, 256, 0, await load("tiles-dxt1.bin"));
} else {
  const etc = gl.getExtension("WEBGL_compressed_texture_etc");
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, etc.COMPRESSED_RGB8_ETC2, 256, 256, 0, await load("tiles-etc2.bin"));
}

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
