// Draws a dense grid instead of a quad. The shader still computes every pixel.
// scene.speeds has the speeds of three waves, in radians a second.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `
  precision mediump float;
  varying vec2 uv;
  uniform vec3 glow;

  uniform vec3 phases;
  void main() {
    vec3 crests = vec3(0.58, 0.4, 0.2) + 0.07 * sin(uv.x * vec3(9, 7, 5) + phases);
    vec3 under = smoothstep(-0.02, 0.02, crests - uv.y);
    vec3 colour = mix(glow, vec3(0.25, 0.25, 0.55), uv.y * uv.y);
    colour = mix(colour, vec3(0.25, 0.5, 0.7), under.x);
    colour = mix(colour, vec3(0.1, 0.3, 0.55), under.y);
    gl_FragColor = vec4(mix(colour, vec3(0.03, 0.12, 0.32), under.z), 1);
  }`);
const [columns, rows] = [64, 40];
const positions = [];
for (let cell = 0; cell < columns * rows; cell++) {
  for (const [x, y] of [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]]) {
    positions.push((2 * ((cell % columns) + x)) / columns - 1, (2 * (Math.floor(cell / columns) + y)) / rows - 1);
  }
}
kit.attribute(gl, program, "corner", 2, positions);
const at = (name) => gl.getUniformLocation(program, name);
gl.uniform3fv(at("glow"), scene.glow);

requestAnimationFrame(function frame(milliseconds) {
  gl.uniform3fv(at("phases"), scene.speeds.map((speed) => ((milliseconds / 1000) * speed) % (2 * Math.PI)));
  gl.drawArrays(gl.TRIANGLES, 0, positions.length / 2);
  requestAnimationFrame(frame);
});
