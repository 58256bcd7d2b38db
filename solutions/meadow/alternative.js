// Each of scene.vertices has u, v, x, y, size, angle, petals, heart, red, green and blue.
const gl = canvas.getContext("webgl");
const column = (...names) => scene.vertices.flatMap((vertex) => names.map((name) => vertex[name]));

const program = kit.program(gl, `
  varying vec2 local, shape;
  varying vec3 colour;

  attribute vec2 position, turned;
  attribute float petals, heart, red, green, blue;
  void main() {
    local = turned;
    shape = vec2(petals, heart);
    colour = vec3(red, green, blue);
    gl_Position = vec4(position, 0, 1);
  }`, `
  precision mediump float;
  varying vec2 local, shape;
  varying vec3 colour;
  void main() {
    float r = length(local), edge = 0.55 + 0.4 * abs(cos(atan(local.y, local.x + 0.001) * shape.x * 0.5));
    vec3 petal = mix(vec3(1, 0.8, 0.2), colour * (0.65 + 0.4 * r), smoothstep(shape.y, shape.y + 0.08, r));
    gl_FragColor = vec4(petal, 1) * (1.0 - smoothstep(edge - 0.08, edge, r));
  }`);

// The flowers never move, so the CPU can place their corners once.
const { sin, cos } = Math;
const placed = ({ u, v, x, y, size }) => [x + u * size * 0.625, y + v * size];
const turned = ({ u, v, angle }) => [u * cos(angle) - v * sin(angle), u * sin(angle) + v * cos(angle)];
kit.attribute(gl, program, "position", 2, scene.vertices.flatMap(placed));
kit.attribute(gl, program, "turned", 2, scene.vertices.flatMap(turned));
for (const name of ["petals", "heart", "red", "green", "blue"]) {
  kit.attribute(gl, program, name, 1, column(name));
}

gl.clearColor(0.09, 0.27, 0.18, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
gl.drawArrays(gl.TRIANGLES, 0, scene.vertices.length);
