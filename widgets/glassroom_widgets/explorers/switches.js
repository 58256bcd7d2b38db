// The program that ExtensionSwitches runs as a cell. Python defines `useFallbacks`.
const gl = canvas.getContext("webgl");
const hasExtension = (name) => gl.getExtension(name) !== null;
let [useFloats, useLinearFilter] = [true, true];
if (useFallbacks) {
  useFloats =
    hasExtension("OES_texture_float") &&
    hasExtension("WEBGL_color_buffer_float") &&
    hasExtension("EXT_float_blend");
  useLinearFilter = !useFloats || hasExtension("OES_texture_float_linear");
  console.log(`Adding light in ${useFloats ? "floats" : "bytes, at an eighth of its strength"}.`);
  console.log(
    useLinearFilter ? "Stretching it with a linear filter." : "Drawing it at full size, to need no filter.",
  );
} else {
  gl.getExtension("OES_texture_float");
  gl.getExtension("OES_texture_float_linear");
}

const [width, height] = useLinearFilter ? [80, 50] : [320, 200];
const lightTexture = kit.texture(gl, useLinearFilter ? gl.LINEAR : gl.NEAREST);
gl.texImage2D(
  gl.TEXTURE_2D,
  0,
  gl.RGBA,
  width,
  height,
  0,
  gl.RGBA,
  useFloats ? gl.FLOAT : gl.UNSIGNED_BYTE,
  null,
);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, lightTexture, 0);

const vertexSource =
  "attribute vec2 position; varying vec2 p; void main() { p = position; gl_Position = vec4(p, 0, 1); }";
const fragmentHeader = `precision mediump float; varying vec2 p; const float scale = ${useFloats ? "1.0" : "8.0"};`;
const lightProgram = kit.program(
  gl,
  vertexSource,
  `${fragmentHeader} uniform float angle; void main() {
    vec2 d = (p - 0.4 * vec2(cos(angle), sin(angle))) * vec2(1.6, 1);
    gl_FragColor = vec4((1.1 + cos(angle + vec3(0, 2, 4))) * exp(-7.0 * dot(d, d)) / scale, 1);
  }`,
);
kit.attribute(gl, lightProgram, "position", 2, kit.quad);
gl.viewport(0, 0, width, height);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE);
for (let i = 0; i < 5; i++) {
  gl.uniform1f(gl.getUniformLocation(lightProgram, "angle"), i * 1.257);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}

gl.disable(gl.BLEND);
gl.bindFramebuffer(gl.FRAMEBUFFER, null);
gl.viewport(0, 0, 320, 200);
kit.program(
  gl,
  vertexSource,
  `${fragmentHeader} uniform mediump sampler2D light; void main() {
    vec3 sum = texture2D(light, p * 0.5 + 0.5).rgb * scale;
    gl_FragColor = vec4(sum / (0.6 + sum), 1);
  }`,
);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
