// Asks for the viewport once, in the first frame, and tracks it from then on.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; out vec2 p;
  void main() { p = corner; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float; uniform vec3 dial; in vec2 p; out vec4 colour;  // Hue, ticks, needle.
  void main() {
    float r = length(p), angle = atan(p.x, p.y);
    if (r > 0.96) discard;
    vec2 tip = 0.7 * vec2(sin(dial.z), cos(dial.z));
    float needle = smoothstep(0.02, 0.06, distance(p, tip * clamp(dot(p, tip) / 0.49, -0.2, 1.0)));
    float ticks = smoothstep(0.8, 0.95, cos(angle * dial.y)) * smoothstep(0.68, 0.72, r);
    vec3 face = (0.6 + 0.4 * cos(dial.x + vec3(0, 2, 4))) * (0.2 + 0.8 * max(ticks, smoothstep(0.84, 0.88, r)));
    colour = vec4(mix(vec3(1, 0.95, 0.85), face, needle), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const dialAt = gl.getUniformLocation(program, "dial");
gl.clearColor(0.09, 0.1, 0.13, 1);

// Calls draw() in a part of the current viewport, given in fractions of it.
let current = null;
function setViewport(box) {
  current = box;
  gl.viewport(...box);
}
function inside(left, bottom, width, height, draw) {
  current ??= gl.getParameter(gl.VIEWPORT);
  const [x, y, w, h] = current;
  setViewport([x + left * w, y + bottom * h, width * w, height * h]);
  draw();
  setViewport([x, y, w, h]);
}

requestAnimationFrame(function frame(time) {
  const dial = (index) => () => {
    const [hue, ticks, phase, speed] = scene.dials[index];
    gl.uniform3f(dialAt, hue, ticks, 2.4 * Math.sin(phase + (speed * time) / 1000));
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  };
  gl.clear(gl.COLOR_BUFFER_BIT);
  inside(0, 0, 0.625, 1, () => {
    dial(0)();
    inside(0.375, 0.125, 0.25, 0.25, dial(1));
  });
  inside(0.625, 0.05, 0.375, 0.9, () => {
    for (let i = 0; i < 6; i++) inside((i % 2) / 2, (i >> 1) / 3, 1 / 2, 1 / 3, dial(2 + i));
  });
  requestAnimationFrame(frame);
});
