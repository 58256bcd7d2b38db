// Uses WEBGL_draw_buffers where it exists, and one pass for each texture elsewhere.
const gl = canvas.getContext("webgl");
const vertex = `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`;
function pass(fragment) {
  const program = kit.program(gl, vertex, fragment);
  kit.attribute(gl, program, "corner", 2, kit.quad);
  return (name) => gl.getUniformLocation(program, name);
}
const [paint, slope] = [0, 1].map((unit) => {
  gl.activeTexture(gl.TEXTURE0 + unit);
  return kit.texture(gl, gl.NEAREST, { width: 320, height: 200, data: null });
});
const surface = `precision mediump float; uniform float hue; varying vec2 uv;
  vec4 paint() { vec2 cell = floor(uv * vec2(8, 5)); return vec4(0.6 + 0.3 * cos(hue + cell.x * 0.9 + cell.y * 0.5 + vec3(0, 1, 2)), 1); }
  vec4 slope() { return vec4(fract(uv * vec2(8, 5)), 0, 1); }`;

const buffers = gl.getExtension("WEBGL_draw_buffers");
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
if (buffers) {
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, paint, 0);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + 1, gl.TEXTURE_2D, slope, 0);
  buffers.drawBuffersWEBGL([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT0 + 1]);
  gl.uniform1f(pass(`#extension GL_EXT_draw_buffers : require
    ${surface} void main() { gl_FragData[0] = paint(); gl_FragData[1] = slope(); }`)("hue"), scene.hue);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
} else {
  for (const [texture, output] of [[paint, "paint()"], [slope, "slope()"]]) {
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.uniform1f(pass(`${surface} void main() { gl_FragColor = ${output}; }`)("hue"), scene.hue);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
}

gl.bindFramebuffer(gl.FRAMEBUFFER, null);
const at = pass(`precision mediump float; uniform mediump sampler2D paint, slope; uniform vec3 lamp; varying vec2 uv;
  void main() {
    vec2 p = texture2D(slope, uv).xy * 2.0 - 1.0;
    float height = 1.0 - dot(p, p), lit = max(dot(vec3(p, height), lamp), 0.0);
    gl_FragColor = vec4(mix(vec3(0.1), texture2D(paint, uv).rgb * (0.35 + lit), smoothstep(0.0, 0.6, height)), 1);
  }`);
gl.uniform1i(at("slope"), 1);
gl.uniform3fv(at("lamp"), scene.lamp);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
