// Hides the rotation in a function, which still runs for every pixel.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 p;
  void main() { p = corner * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  uniform sampler2D map;
  uniform float heading;
  uniform vec2 wind;
  uniform vec3 sun;
  varying vec2 p;
  vec2 rotate(vec2 v, float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * v; }
  void main() {
    vec2 ground = rotate(p, heading) * 0.2 + 0.5;
    vec2 cloud = ground * 0.8 + wind;
    vec2 shade = cloud + normalize(sun).xy * 0.025;
    float height = texture2D(map, ground).r;
    vec3 sea = mix(vec3(0.02, 0.16, 0.38), vec3(0.15, 0.68, 0.72), smoothstep(0.25, 0.55, height));
    vec3 land = mix(vec3(0.9, 0.82, 0.55), vec3(0.16, 0.45, 0.2), smoothstep(0.55, 0.64, height));
    vec3 colour = mix(sea, land, smoothstep(0.52, 0.56, height));
    colour *= 1.0 - 0.5 * smoothstep(0.55, 0.72, texture2D(map, shade).g);
    colour = mix(colour, vec3(1), smoothstep(0.55, 0.75, texture2D(map, cloud).g));
    gl_FragColor = vec4(colour * (1.0 - 0.18 * dot(p, p)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
kit.texture(gl, gl.LINEAR, scene.map);
const [heading, wind, sun] = ["heading", "wind", "sun"].map((name) => gl.getUniformLocation(program, name));
gl.uniform3fv(sun, scene.sun);

requestAnimationFrame(function frame(now) {
  gl.uniform1f(heading, (scene.heading + now / 9000) % (2 * Math.PI));
  gl.uniform2f(wind, 0.1 + 0.1 * Math.sin(now / 5000), 0.1);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
