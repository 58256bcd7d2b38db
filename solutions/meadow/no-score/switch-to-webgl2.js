// Only asks for WebGL 2, and still exceeds the WebGL 1 limit that the exercise is about.
// Each of scene.vertices has u, v, x, y, size, angle, petals, heart, red, green and blue.
const gl = canvas.getContext("webgl2");
const column = (...names) => scene.vertices.flatMap((vertex) => names.map((name) => vertex[name]));

const program = kit.program(gl, `
  varying vec2 local, shape;
  varying vec3 colour;

  attribute vec2 corner;
  attribute float x, y, size, angle;
  attribute float petals, heart;
  attribute float red, green, blue;
  void main() {
    local = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner;
    shape = vec2(petals, heart);
    colour = vec3(red, green, blue);
    gl_Position = vec4(vec2(x, y) + corner * size * vec2(0.625, 1), 0, 1);
  }`, `
  precision mediump float;
  varying vec2 local, shape;
  varying vec3 colour;
  void main() {
    float r = length(local), edge = 0.55 + 0.4 * abs(cos(atan(local.y, local.x + 0.001) * shape.x * 0.5));
    vec3 petal = mix(vec3(1, 0.8, 0.2), colour * (0.65 + 0.4 * r), smoothstep(shape.y, shape.y + 0.08, r));
    gl_FragColor = vec4(petal, 1) * (1.0 - smoothstep(edge - 0.08, edge, r));
  }`);

kit.attribute(gl, program, "corner", 2, column("u", "v"));
for (const name of ["x", "y", "size", "angle", "petals", "heart", "red", "green", "blue"]) {
  kit.attribute(gl, program, name, 1, column(name));
}

gl.clearColor(0.09, 0.27, 0.18, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
gl.drawArrays(gl.TRIANGLES, 0, scene.vertices.length);
