// Ends the mip chain of the sand at 128×128, which still aliases.
const gl = canvas.getContext("webgl2");

gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 256, 256);
gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 256, 256, gl.RGBA, gl.UNSIGNED_BYTE, scene.sand.data);
gl.generateMipmap(gl.TEXTURE_2D);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
gl.activeTexture(gl.TEXTURE1);
kit.texture(gl, gl.LINEAR, scene.sky);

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
