// Builds two triangles for each thread in JavaScript, with flat caps.
const gl = canvas.getContext("webgl2");
canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
gl.viewport(0, 0, canvas.width, canvas.height);
gl.clearColor(0.08, 0.06, 0.1, 1);
gl.clear(gl.COLOR_BUFFER_BIT);

const program = kit.program(gl, `#version 300 es
  in vec2 position;
  in vec3 dye;
  out vec3 thread;
  void main() {
    thread = dye;
    gl_Position = vec4(position / vec2(120, 75) - 1.0, 0, 1);
  }`, `#version 300 es
  precision mediump float;
  in vec3 thread;
  out vec4 colour;
  void main() { colour = vec4(thread, 1); }`);
const positions = scene.threads.flatMap(({ from, to }) => {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const normal = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
  const shift = ([x, y], distance) => [x + distance * normal[0], y + distance * normal[1]];
  const corners = [shift(from, 0.5), shift(from, -0.5), shift(to, 0.5), shift(to, -0.5)];
  return [0, 1, 2, 2, 1, 3].flatMap((index) => corners[index]);
});
kit.attribute(gl, program, "position", 2, positions);
kit.attribute(gl, program, "dye", 3, scene.threads.flatMap(({ colour }) => Array(6).fill(colour).flat()));
gl.drawArrays(gl.TRIANGLES, 0, positions.length / 2);
