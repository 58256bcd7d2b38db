// Gives only the sand mipmaps, and reads them through an anisotropic sampler object.
const gl = canvas.getContext("webgl2");

function upload(unit, { width, height, data }, wrap, minified) {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  if (minified) gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, wrap);
}
upload(0, scene.sand, gl.REPEAT, true);
upload(1, scene.sky, gl.CLAMP_TO_EDGE, false);
const sampler = gl.createSampler();
gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
if (anisotropy) gl.samplerParameterf(sampler, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
gl.bindSampler(0, sampler);

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D sand, sky;
  in vec2 uv;
  out vec4 colour;
  void main() {
    float away = 1.0 / max(0.76 - uv.y, 0.01);
    vec3 ground = mix(vec3(0.8, 0.6, 0.5), texture(sand, vec2(uv.x - 0.5, 0.55) * away).rgb, exp(-0.012 * away * away));
    colour = vec4(mix(ground, texture(sky, vec2(uv.x, (uv.y - 0.68) / 0.32)).rgb, step(0.68, uv.y)), 1);
  }`);
gl.uniform1i(gl.getUniformLocation(program, "sky"), 1);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
