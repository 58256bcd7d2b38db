// Each of scene.vertices has u, v, x, y, size, angle, petals, heart, red, green and blue.
const gl = canvas.getContext("webgl");
const column = (...names) => scene.vertices.flatMap((vertex) => names.map((name) => vertex[name]));

const program = kit.program(gl, `
  varying vec2 local, shape;
  varying vec3 colour;

  attribute vec4 outline;  // u, v, petals, heart
  attribute vec4 pose;     // x, y, size, angle
  attribute vec3 tint;
  void main() {
    local = mat2(cos(pose.w), sin(pose.w), -sin(pose.w), cos(pose.w)) * outline.xy;
    shape = outline.zw;
    colour = tint;
    gl_Position = vec4(pose.xy + outline.xy * pose.z * vec2(0.625, 1), 0, 1);
  }`, `
  precision mediump float;
  varying vec2 local, shape;
  varying vec3 colour;
  void main() {
    float r = length(local), edge = 0.55 + 0.4 * abs(cos(atan(local.y, local.x + 0.001) * shape.x * 0.5));
    vec3 petal = mix(vec3(1, 0.8, 0.2), colour * (0.65 + 0.4 * r), smoothstep(shape.y, shape.y + 0.08, r));
    gl_FragColor = vec4(petal, 1) * (1.0 - smoothstep(edge - 0.08, edge, r));
  }`);

kit.attribute(gl, program, "outline", 4, column("u", "v", "petals", "heart"));
kit.attribute(gl, program, "pose", 4, column("x", "y", "size", "angle"));
kit.attribute(gl, program, "tint", 3, column("red", "green", "blue"));

gl.clearColor(0.09, 0.27, 0.18, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
gl.drawArrays(gl.TRIANGLES, 0, scene.vertices.length);
