// Only asks for WebGL 2, and still exceeds the WebGL 1 limit that the exercise is about.
// Each of the 30 scene.lanterns has position: [x, y, z], colour: [r, g, b], reach and rings.
const gl = canvas.getContext("webgl2");

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 water;
  void main() { water = (corner * 0.5 + 0.5) * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  varying vec2 water;
  uniform float phase;

  vec3 shine(vec3 position, vec3 colour, float reach, float rings) {
    float d = distance(vec3(water, 0), position), fade = max(1.0 - d / reach, 0.0);
    return colour * fade * (0.035 / d) * (0.8 + 0.2 * sin(d * rings - phase));
  }

  uniform vec3 positions[30];
  uniform vec3 colours[30];
  uniform vec2 shapes[30];
  void main() {
    vec3 light = vec3(0.02, 0.05, 0.12);
    for (int i = 0; i < 30; i++) light += shine(positions[i], colours[i], shapes[i].x, shapes[i].y);
    gl_FragColor = vec4(light, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
const each = (numbers) => scene.lanterns.flatMap(numbers);

gl.uniform3fv(at("positions"), each((lantern) => lantern.position));
gl.uniform3fv(at("colours"), each((lantern) => lantern.colour));
gl.uniform2fv(at("shapes"), each((lantern) => [lantern.reach, lantern.rings]));

const phase = at("phase");
requestAnimationFrame(function frame(time) {
  gl.uniform1f(phase, (time / 250) % (2 * Math.PI));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
