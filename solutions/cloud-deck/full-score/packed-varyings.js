// Packs the coordinates into vec4 varyings, after a link that does not block.
const gl = canvas.getContext("webgl");
const parallel = gl.getExtension("KHR_parallel_shader_compile");
async function linkProgram(vertexSource, fragmentSource) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertexSource], [gl.FRAGMENT_SHADER, fragmentSource]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  while (parallel && !gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR)) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  return program;
}
const program = await linkProgram(`
  attribute vec2 corner;
  uniform float heading;
  uniform vec2 wind;
  uniform vec3 sun;
  varying vec4 surface, sky;
  void main() {
    vec2 p, ground, cloud, shade;
    p = corner * vec2(1.6, 1);
    ground = mat2(cos(heading), sin(heading), -sin(heading), cos(heading)) * p * 0.2 + 0.5;
    cloud = ground * 0.8 + wind;
    shade = cloud + normalize(sun).xy * 0.025;
    surface = vec4(p, ground);
    sky = vec4(cloud, shade);
    gl_Position = vec4(corner, 0, 1);
  }`, `
  precision highp float;
  uniform sampler2D map;
  varying vec4 surface, sky;
  void main() {
    vec2 p = surface.xy, ground = surface.zw, cloud = sky.xy, shade = sky.zw;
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
