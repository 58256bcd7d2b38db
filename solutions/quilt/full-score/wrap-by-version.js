// Keeps REPEAT in WebGL 2, and clamps and wraps in the shader in WebGL 1.
// scene.patch is scene.size (20) by scene.size texels of RGBA bytes.
const gl = canvas.getContext("webgl2") ?? canvas.getContext("webgl");
const isWebGL2 = "texStorage2D" in gl;
const wrapMode = isWebGL2 ? gl.REPEAT : gl.CLAMP_TO_EDGE;
const { size, patch } = scene;

gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, patch);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrapMode);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrapMode);

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() {
    uv = (corner * 0.5 + 0.5) * vec2(4, 2.5);
    gl_Position = vec4(corner, 0, 1);
  }`, `
  precision mediump float;
  uniform sampler2D cloth;
  varying vec2 uv;
  void main() {
    float folds = 0.9 + 0.1 * sin(uv.x * 3.0 + uv.y * 2.0);
    gl_FragColor = vec4(texture2D(cloth, ${isWebGL2 ? "uv" : "mod(uv, 1.0)"}).rgb * folds, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
