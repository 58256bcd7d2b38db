// Marks its objects invalid on a loss, and rebuilds them in the first frame after the restore.
const gl = canvas.getContext("webgl");
const vertex = `
  attribute vec2 corner;
  varying vec2 place;
  void main() { place = corner; gl_Position = vec4(corner, 0, 1); }`;
const fragment = `#extension GL_OES_standard_derivatives : require
  precision highp float;
  uniform sampler2D bands;
  uniform vec4 lobes;
  uniform float light;
  varying vec2 place;
  void main() {
    float depth = length(place) * 1.2 + dot(sin(place.xyxy * vec4(5, 4, 11, 9) + place.yxyx * 3.0 + lobes), vec4(0.06, 0.06, 0.02, 0.02));
    vec3 stone = texture2D(bands, vec2(depth, 0.5)).rgb * (0.75 + 0.5 * exp(-4.0 * (place.x - light) * (place.x - light)));
    gl_FragColor = vec4(mix(stone, vec3(0.05, 0.05, 0.07), clamp((depth - 1.0) / fwidth(depth), 0.0, 1.0)), 1);
  }`;

let texture, light;
function build() {
  gl.getExtension("OES_standard_derivatives");
  const program = kit.program(gl, vertex, fragment);
  kit.attribute(gl, program, "corner", 2, kit.quad);
  texture = kit.texture(gl, gl.LINEAR, scene.bands);
  gl.uniform4fv(gl.getUniformLocation(program, "lobes"), scene.lobes);
  light = gl.getUniformLocation(program, "light");
}
canvas.addEventListener("webglcontextlost", (event) => {
  event.preventDefault();
  texture = null;
});

requestAnimationFrame(function frame(time) {
  requestAnimationFrame(frame);
  if (gl.isContextLost()) return;
  if (!texture) build();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.uniform1f(light, Math.sin(time / 900));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
});
