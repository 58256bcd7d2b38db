// Repairs all twelve faults, and calls getError once, after the first frame.
const gl = canvas.getContext("webgl");
const instancing = gl.getExtension("ANGLE_instanced_arrays");
const arrays = gl.getExtension("OES_vertex_array_object");

kit.texture(gl, gl.LINEAR, scene.bed);
const sharper = gl.getExtension("EXT_texture_filter_anisotropic");
if (sharper) gl.texParameterf(gl.TEXTURE_2D, sharper.TEXTURE_MAX_ANISOTROPY_EXT, 2);

function build(attributes, vertex, fragment) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  for (const [location, name] of attributes.entries()) gl.bindAttribLocation(program, location, name);
  gl.linkProgram(program);
  return program;
}

const water = build(["corner"], `
  attribute vec2 corner;
  varying vec2 p;
  void main() { p = corner * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `
  precision mediump float;
  uniform sampler2D bed;
  uniform float time;
  varying vec2 p;
  void main() {
    vec2 ripple = sin(p.yx * 4.0 + sin(p * 3.0) + time * 0.5);
    vec3 stones = texture2D(bed, p * 0.3 + 0.5 + ripple * 0.006).rgb;
    float glitter = 1.0 - smoothstep(0.0, 0.9, abs(ripple.x + ripple.y));
    gl_FragColor = vec4(stones * vec3(0.25, 0.55, 0.55) + glitter * vec3(0.07, 0.15, 0.15), 1);
  }`);

const koi = build(["body", "orbit", "look"], `
  attribute vec3 body;
  attribute vec4 orbit;
  attribute vec3 look;
  uniform float time;
  varying vec3 skin, marking;
  void main() {
    float angle = look.x + orbit.w * time - sign(orbit.w) * body.x * look.y / orbit.z;
    float swish = 0.07 * body.x * sin(time * 4.0 - body.x * 6.0 + look.x);
    vec2 at = orbit.xy + (orbit.z + (body.y * body.z + swish) * look.y) * vec2(cos(angle), sin(angle));
    skin = vec3(body.xy, look.x);
    marking = vec3(1, 0.2 + 0.5 * look.z, 0.06);
    gl_Position = vec4(at.x / 1.6, at.y, 0, 1);
  }`, `
  precision mediump float;
  varying vec3 skin, marking;
  void main() {
    float blotch = smoothstep(-0.5, 0.1, sin(skin.x * 13.0 + skin.y * 1.5 + skin.z));
    vec3 colour = mix(vec3(1, 0.97, 0.9), marking, blotch) * (1.0 - 0.35 * skin.y * skin.y);
    gl_FragColor = vec4(colour, (1.0 - smoothstep(0.7, 1.0, abs(skin.y))) * (1.0 - skin.x * skin.x * 0.6));
  }`);

const lilies = build(["corner", "pad"], `
  attribute vec2 corner;
  attribute vec4 pad;
  varying vec2 p;
  void main() {
    p = corner;
    vec2 at = pad.xy + mat2(cos(pad.w), sin(pad.w), -sin(pad.w), cos(pad.w)) * corner * pad.z;
    gl_Position = vec4(at.x / 1.6, at.y, 0, 1);
  }`, `
  precision mediump float;
  varying vec2 p;
  void main() {
    float radius = length(p), notch = smoothstep(0.0, 0.06, abs(p.y) - 0.22 * p.x);
    float veins = radius * cos(14.0 * atan(p.y, abs(p.x) + 0.01));
    vec3 leaf = mix(vec3(0.5, 0.72, 0.25), vec3(0.16, 0.47, 0.18), radius) + 0.035 * veins;
    gl_FragColor = vec4(leaf, notch * (1.0 - smoothstep(0.92, 1.0, radius)));
  }`);

for (const program of [water, koi, lilies]) {
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) console.error(gl.getProgramInfoLog(program));
}
const [waterTime, koiTime] = [water, koi].map((program) => gl.getUniformLocation(program, "time"));

// Each column is an attribute's size, its numbers, and 1 if it advances once for each instance.
function mesh(...columns) {
  const array = arrays.createVertexArrayOES();
  arrays.bindVertexArrayOES(array);
  columns.forEach(([size, numbers, divisor = 0], location) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(numbers), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
    instancing.vertexAttribDivisorANGLE(location, divisor);
  });
  return array;
}
const surface = mesh([2, kit.quad]);
const shoal = mesh([3, scene.body], [4, scene.fish.flatMap((f) => f.orbit), 1], [3, scene.fish.flatMap((f) => f.look), 1]);
const raft = mesh([2, scene.corners], [4, scene.pads]);

gl.enable(gl.BLEND);
gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

let isFirstFrame = true;
requestAnimationFrame(function frame(now) {
  const time = (now / 1000) % scene.period;
  if (canvas.width !== canvas.clientWidth || canvas.height !== canvas.clientHeight) {
    canvas.width = canvas.clientWidth;
    canvas.height = canvas.clientHeight;
    gl.viewport(0, 0, canvas.width, canvas.height);
  }

  gl.useProgram(water);
  gl.uniform1f(waterTime, time);
  arrays.bindVertexArrayOES(surface);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);

  gl.useProgram(koi);
  gl.uniform1f(koiTime, time);
  arrays.bindVertexArrayOES(shoal);
  instancing.drawArraysInstancedANGLE(gl.TRIANGLES, 0, scene.body.length / 3, scene.fish.length);

  gl.useProgram(lilies);
  arrays.bindVertexArrayOES(raft);
  gl.drawArrays(gl.TRIANGLES, 0, scene.pads.length / 4);

  if (isFirstFrame && gl.getError()) console.error("The first frame raised a GL error.");
  isFirstFrame = false;
  requestAnimationFrame(frame);
});
