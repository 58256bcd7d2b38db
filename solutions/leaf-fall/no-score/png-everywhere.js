// Uploads the PNG on every device, and so gives up the compression that the starter had.
const gl = canvas.getContext("webgl");
kit.texture(gl, gl.LINEAR);
const blob = await (await fetch("leaves.png")).blob();
const image = await createImageBitmap(blob, { premultiplyAlpha: "none" });
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);

const program = kit.program(gl, `
  uniform vec4 leaf;
  attribute vec2 corner;
  varying vec2 uv;
  void main() {
    uv = vec2((leaf.w + 0.5 + 0.5 * corner.x) / 4.0, 0.5 - 0.5 * corner.y);
    vec2 turned = mat2(cos(leaf.z), sin(leaf.z), -sin(leaf.z), cos(leaf.z)) * corner;
    gl_Position = vec4((leaf.xy + 36.0 * turned) / vec2(160, 100), 0, 1);
  }`, `
  precision mediump float;
  uniform sampler2D sheet;
  varying vec2 uv;
  void main() {
    vec4 texel = texture2D(sheet, uv);
    gl_FragColor = vec4(texel.rgb * texel.a, texel.a);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.clearColor(0.07, 0.13, 0.16, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
const leaf = gl.getUniformLocation(program, "leaf");
for (const each of scene.leaves) {
  gl.uniform4fv(leaf, each);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}
