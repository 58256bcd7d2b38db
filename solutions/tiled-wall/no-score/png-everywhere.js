// Uploads the PNG on every device, and so gives up the compression that the starter had.
const gl = canvas.getContext("webgl2");
kit.texture(gl, gl.LINEAR);

const image = await createImageBitmap(await (await fetch("tiles.png")).blob());
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);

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
