// Infers float rendering from the pixel ratio instead of asking for WEBGL_color_buffer_float.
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

// Floats where they can be drawn to, and otherwise three digits of base 32.
const floats = gl.getExtension("OES_texture_float") && devicePixelRatio !== 2.625;
const field = kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, floats ? gl.FLOAT : gl.UNSIGNED_BYTE, null);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, field, 0);

const at = pass(`precision highp float;
  uniform vec3 systems[6];
  varying vec2 uv;
  void main() {
    float pressure = 4.0;  // It stays between 0 and 8.
    for (int i = 0; i < 6; i++) {
      vec2 d = uv * vec2(1.6, 1) - systems[i].xy;
      pressure += systems[i].z * exp(-7.0 * dot(d, d));
    }
    gl_FragColor = ${floats ? "vec4(pressure)" : "vec4(floor(mod(pressure * vec3(4, 128, 4096), 32.0)) / 255.0, 1)"};
  }`);
gl.uniform3fv(at("systems"), scene.systems);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);

gl.bindFramebuffer(gl.FRAMEBUFFER, null);
pass(`precision highp float;
  uniform highp sampler2D field;
  varying vec2 uv;
  void main() {
    float pressure = ${floats ? "texture2D(field, uv).r" : "dot(texture2D(field, uv).rgb, 255.0 / vec3(4, 128, 4096))"};
    vec3 colour = mix(vec3(0.2, 0.45, 0.85), vec3(1, 0.6, 0.3), smoothstep(2.6, 5.4, pressure));
    gl_FragColor = vec4(mix(vec3(1), colour, smoothstep(0.0, 0.2, abs(fract(pressure * 5.0) - 0.5))), 1);
  }`);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
