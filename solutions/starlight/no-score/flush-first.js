// Flushes before the frame's commands, so they stay in the queue.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; in vec4 cloud; uniform vec4 star; uniform float wind; out vec2 p; out float glint;
  void main() {
    p = corner; glint = sign(star.z);  // A star of size 0 means: draw the clouds.
    gl_Position = glint > 0.0 ? vec4(star.xy + corner * star.z * vec2(1, 1.6), star.w, 1)
                              : vec4(cloud.xy + corner * cloud.zw + vec2(wind, 0), 0, 1);
  }`, `#version 300 es
  precision highp float; in vec2 p; in float glint; out vec4 colour;
  void main() {
    if (dot(p, p) > 1.0) discard;
    float rays = pow(1.0 - min(length(p), 1.0), 2.0) * (0.5 + 0.03 / (0.01 + abs(p.x * p.y)));
    colour = glint > 0.5 ? vec4(vec3(1, 0.85, 0.55) * rays, 0) : vec4(vec3(0.3, 0.33, 0.48) + 0.1 * p.y, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.vertexAttribDivisor(kit.attribute(gl, program, "cloud", 4, scene.clouds), 1);
const [starAt, windAt] = ["star", "wind"].map((name) => gl.getUniformLocation(program, name));
function draw(x, y, size, depth, copies = 1) {
  gl.uniform4f(starAt, x, y, size, depth);
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, copies);
}
gl.enable(gl.DEPTH_TEST);
gl.depthFunc(gl.LEQUAL);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
gl.clearColor(0.04, 0.05, 0.16, 1);
const stars = scene.stars.map(([x, y]) => ({ x, y, query: gl.createQuery(), asked: false, seen: false }));

function tick() {
  gl.flush();
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.uniform1f(windAt, scene.wind());
  draw(0, 0, 0, 0, scene.clouds.length / 4);
  for (const star of stars) {
    if (star.asked && gl.getQueryParameter(star.query, gl.QUERY_RESULT_AVAILABLE)) {
      star.seen = Boolean(gl.getQueryParameter(star.query, gl.QUERY_RESULT));
      star.asked = false;
    }
    if (!star.asked) gl.beginQuery(gl.ANY_SAMPLES_PASSED, star.query);
    draw(star.x, star.y, 0.015, 0.5);  // The star itself, behind the clouds.
    if (!star.asked) gl.endQuery(gl.ANY_SAMPLES_PASSED);
    star.asked = true;
  }
  for (const star of stars) if (star.seen) draw(star.x, star.y, 0.26, -0.5);  // Its glint, in front.
}
setInterval(tick, 16);
