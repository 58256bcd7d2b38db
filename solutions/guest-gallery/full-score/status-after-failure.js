// Asks which shader failed only once its link has.
// scene.works holds six fragment shaders that guests sent in. Any that is broken gets a grey placeholder.
const gl = canvas.getContext("webgl2");

function compile(type, source) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  return shader;
}
function build(fragment) {
  const shaders = [compile(gl.VERTEX_SHADER, scene.vertex), compile(gl.FRAGMENT_SHADER, fragment)];
  const program = gl.createProgram();
  for (const shader of shaders) gl.attachShader(program, shader);
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  console.log(gl.getProgramInfoLog(program));
  for (const shader of shaders) {
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) console.log(gl.getShaderInfoLog(shader));
  }
  return null;
}

const placeholder = build(scene.placeholder);
kit.attribute(gl, placeholder, "corner", 2, kit.quad);
gl.clearColor(0.1, 0.09, 0.11, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
scene.works.forEach((work, i) => {
  gl.useProgram(build(work) ?? placeholder);
  gl.viewport(13 + 101 * (i % 3), 103 - 95 * Math.floor(i / 3), 92, 88);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
});
