// Always calls generateMipmap and never reads its error, then uploads the levels anyway.
// scene.texels is 128×128 RGBA floats, from 0 to 4. The glow is read from its small mip levels.
const gl = canvas.getContext("webgl2");
kit.texture(gl, gl.LINEAR);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);

gl.getExtension("EXT_color_buffer_float");
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 4);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, scene.size, scene.size, 0, gl.RGBA, gl.FLOAT, scene.texels);
gl.generateMipmap(gl.TEXTURE_2D);
for (let level = 0, { size, texels } = scene; level < 5; level++, size /= 2) {
  gl.texImage2D(gl.TEXTURE_2D, level, gl.RGBA16F, size, size, 0, gl.RGBA, gl.FLOAT, texels);
  const above = texels, row = 4 * size;
  texels = new Float32Array(size * size).map((_, i) => {
    const at = Math.floor(i / (row / 2)) * 2 * row + (Math.floor(i / 4) % (size / 2)) * 8 + (i % 4);
    return (above[at] + above[at + 4] + above[at + row] + above[at + row + 4]) / 4;
  });
}

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform highp sampler2D tubes;
  in vec2 uv;
  out vec4 colour;
  void main() {
    vec3 light = vec3(0.03, 0.02, 0.05);
    for (int level = 0; level < 5; level++) light += 0.4 * textureLod(tubes, uv * vec2(1, 0.625) + vec2(0, 0.19), float(level)).rgb;
    colour = vec4(light / (0.8 + light), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
