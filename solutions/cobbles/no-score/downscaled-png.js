// Fits the memory budget with a half-size 16-bit image, and compresses nothing.
const gl = canvas.getContext("webgl2");
gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);

const image = await createImageBitmap(await (await fetch("cobbles.png")).blob(), { resizeWidth: 128, resizeHeight: 128, resizeQuality: "high" });
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB565, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, image);
gl.generateMipmap(gl.TEXTURE_2D);

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 place;
  void main() { place = corner * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D cobbles;
  uniform vec3 stance;
  in vec2 place;
  out vec4 colour;
  void main() {
    float away = 1.0 / max(0.7 - place.y, 0.01), c = cos(stance.z), s = sin(stance.z);
    vec3 stone = texture(cobbles, mat2(c, s, -s, c) * vec2(place.x, 2) * away * 0.3 + stance.xy).rgb;
    vec3 dusk = vec3(0.36, 0.3, 0.42) + vec3(0.64, 0.45, 0.1) * exp(-length(place - vec2(0, 0.7)) * 1.3);
    colour = vec4(mix(dusk, stone * vec3(1.05, 0.95, 0.85), exp(-0.004 * away * away - 0.05 * away)), 1);
  }`);
gl.uniform3fv(gl.getUniformLocation(program, "stance"), scene.stance);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
