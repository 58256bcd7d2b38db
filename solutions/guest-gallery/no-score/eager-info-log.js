// Reads each shader's log in place of its status, which waits for the compiler just as long.
// scene.works holds six fragment shaders that guests sent in. Any that is broken gets a grey placeholder.
const gl = canvas.getContext("webgl2");

function compile(type, source) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  if (!gl.getShaderInfoLog(shader).includes("ERROR")) return shader;
  console.log(gl.getShaderInfoLog(shader));
  return null;
}
function build(fragment) {
  const shaders = [compile(gl.VERTEX_SHADER, scene.vertex), compile(gl.FRAGMENT_SHADER, fragment)];
  if (shaders.includes(null)) return null;
  const program = gl.createProgram();
  for (const shader of shaders) gl.attachShader(program, shader);
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  console.log(gl.getProgramInfoLog(program));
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
