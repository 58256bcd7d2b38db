// Takes all eight photographs in the first frame, and waits for each.
// Two photographs a frame, until there are eight. Each must go through scene.develop, in JavaScript.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; out vec2 p;
  void main() { p = corner; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float; uniform sampler2D album; uniform vec2 flower; uniform float age;
  in vec2 p; out vec4 colour;
  void main() {
    if (age == 0.0) { colour = texture(album, p * 0.5 + 0.5); return; }
    vec2 q = p * vec2(1, 1.25) - vec2(0, 0.6 * age - 0.3);
    float r = length(q) / (0.12 + 0.66 * age), petal = 0.8 + 0.2 * cos(flower.x * atan(q.x, q.y) + 3.0 * age);
    vec3 back = q.y < 0.0 && abs(q.x - 0.1 * sin(3.0 * q.y)) < 0.04 ? vec3(0.3, 0.7, 0.3) : vec3(0.1, 0.2, 0.3) * (1.2 + p.y * age);
    vec3 bloom = r < 0.25 ? vec3(1, 0.8, 0.2) : 0.7 + 0.3 * cos(flower.y + 2.0 * r + vec3(0, 2, 4));
    colour = vec4(mix(bloom, back, smoothstep(petal - 0.06, petal, r)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.uniform2fv(gl.getUniformLocation(program, "flower"), scene.flower);
const ageAt = gl.getUniformLocation(program, "age");
kit.texture(gl, gl.NEAREST, { width: 320, height: 200, data: null });
function draw(age, width, height) {
  gl.viewport(0, 0, width, height);
  gl.uniform1f(ageAt, age);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}
function paste(n, pixels) {
  gl.texSubImage2D(gl.TEXTURE_2D, 0, (n % 4) * 80, n < 4 ? 100 : 0, 80, 100, gl.RGBA, gl.UNSIGNED_BYTE, scene.develop(pixels));
}

const pixels = new Uint8Array(80 * 100 * 4);
function save(n) {
  gl.readPixels(0, 0, 80, 100, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  paste(n, pixels);
}

let taken = 0;
requestAnimationFrame(function frame() {
  for (; taken < 8; taken++) {
    draw((taken + 1) / 8, 80, 100);
    save(taken);
  }
  draw(0, 320, 200);  // The album.
  requestAnimationFrame(frame);
});
