// Chooses the compressed format from the pixel ratio, instead of from the extensions.
const gl = canvas.getContext("webgl2");
const [width, height] = [canvas.width, Math.round(canvas.height * 0.7)];
const glsl = (source) => `#version 300 es
  precision highp float; ${source}`;
const screen = glsl(`layout(location = 0) in vec2 corner; out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0.999, 1); }`);

const sky = kit.program(gl, screen, glsl(`
  uniform mediump sampler2D ramp, clouds;
  in vec2 uv; out vec4 colour;
  void main() {
    vec3 air = mix(texture(ramp, vec2(uv.y, 0.5)).rgb, vec3(1, 0.8, 0.68), texture(clouds, uv).r);
    float sun = 1.0 - smoothstep(0.07, 0.11, distance(uv * vec2(2.3, 1), vec2(0.6, 0.42)));
    colour = vec4(mix(air, vec3(1, 0.97, 0.8), sun), 1);
  }`));
const hills = kit.program(gl, glsl(`
  layout(location = 0) in vec3 position; out float far;
  void main() { far = position.z; gl_Position = vec4(position, 1); }`), glsl(`
  in float far; out vec4 colour;
  void main() { colour = vec4(mix(vec3(0.08, 0.09, 0.2), vec3(0.8, 0.47, 0.5), far), 1); }`));
const balloons = kit.program(gl, glsl(`
  layout(location = 0) in vec3 position; layout(location = 1) in vec2 weave; layout(location = 2) in vec4 place;
  out vec3 normal; out vec2 uv;
  void main() {
    normal = position; uv = (weave + vec2(0, gl_InstanceID % 4)) * vec2(1, 0.25);
    gl_Position = vec4(place.xyz + position * place.w * vec3(0.4375, 1, -0.1), 1);
  }`), glsl(`
  uniform mediump sampler2D cloth; uniform vec3 sun;
  in vec3 normal; in vec2 uv; out vec4 colour;
  void main() {
    float lit = 0.62 + 0.38 * dot(normalize(normal), sun);
    colour = vec4(normal.y < -1.45 ? vec3(0.25, 0.14, 0.1) : texture(cloth, uv).rgb * lit, 1);
  }`));
const lake = kit.program(gl, screen, glsl(`
  uniform mediump sampler2D world; uniform float phase;
  in vec2 uv; out vec4 colour;
  void main() {
    float up = (uv.y - 0.3) / 0.7, ripple = 0.012 * min(up, 0.0) * sin(up * 130.0 + phase);
    vec3 seen = texture(world, vec2(uv.x + ripple * 2.0, max(up, -1.6 * up))).rgb;
    vec3 overhead = texture(world, vec2(0, 1)).rgb;
    colour = vec4(up > 0.0 ? seen : mix(seen, overhead, 0.25 - up), 1);
  }`));

function texture(unit, program, name, filter) {
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, name), unit);
  gl.activeTexture(gl.TEXTURE0 + unit);
  return kit.texture(gl, filter);
}
// scene.cloth has one 64×64 RGB image in two encodings: `dxt1` and `etc2`.
const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc");
const [format, blocks] = devicePixelRatio === 1
  ? [s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, scene.cloth.dxt1]
  : [gl.getExtension("WEBGL_compressed_texture_etc").COMPRESSED_RGB8_ETC2, scene.cloth.etc2];
texture(0, balloons, "cloth", gl.NEAREST);
gl.texStorage2D(gl.TEXTURE_2D, 1, format, 64, 64);
gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 64, 64, format, blocks);
const sun = [-3, 0.5, 2];
gl.uniform3fv(gl.getUniformLocation(balloons, "sun"), sun.map((part) => part / Math.hypot(...sun)));

// scene.sky(height) gives red, green and blue bytes, for a height from 0 to 1.
const steps = 256;
const ramp = Array.from({ length: steps }, (_, i) => [...scene.sky((i + 0.5) / steps), 255]);
texture(1, sky, "ramp", gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, steps, 1);
gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, steps, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(ramp.flat()));

// scene.clouds is 32×32 floats from 0 to 1.
texture(2, sky, "clouds", gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R16F, 32, 32);
gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 32, 32, gl.RED, gl.FLOAT, scene.clouds);

const world = texture(3, lake, "world", gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height);
const [target, depth] = [gl.createFramebuffer(), gl.createRenderbuffer()];
gl.bindRenderbuffer(gl.RENDERBUFFER, depth);
gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, width, height);
gl.bindFramebuffer(gl.FRAMEBUFFER, target);
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, world, 0);
gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth);
if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) console.error("No target.");
const phase = gl.getUniformLocation(lake, "phase");

function upload(numbers) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(numbers), gl.STATIC_DRAW);
  return buffer;
}
function feed(location, size, buffer) {
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
}
const [quad, ridges, envelope, weave] = [kit.quad, scene.ridges, scene.envelope, scene.weave].map(upload);
const places = upload(scene.placesAt(0));
function mesh(...columns) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  for (const [location, [size, buffer]] of columns.entries()) feed(location, size, buffer);
  return array;
}
const [wholeScreen, range] = [mesh([2, quad]), mesh([3, ridges])];
const fleet = mesh([3, envelope], [2, weave], [4, places]);
gl.vertexAttribDivisor(2, 1);
gl.enable(gl.DEPTH_TEST);

requestAnimationFrame(function frame(now) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, target);
  gl.viewport(0, 0, width, height);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  gl.useProgram(sky);
  gl.bindVertexArray(wholeScreen);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  gl.useProgram(hills);
  gl.bindVertexArray(range);
  gl.drawArrays(gl.TRIANGLES, 0, scene.ridges.length / 3);
  gl.useProgram(balloons);
  gl.bindVertexArray(fleet);
  gl.bindBuffer(gl.ARRAY_BUFFER, places);
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(scene.placesAt(now)), gl.DYNAMIC_DRAW);
  gl.drawArraysInstanced(gl.TRIANGLES, 0, scene.envelope.length / 3, scene.count);
  gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.DEPTH_ATTACHMENT]);

  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.viewport(0, 0, canvas.width, canvas.height);
  gl.useProgram(lake);
  gl.uniform1f(phase, (now / 400) % (2 * Math.PI));
  gl.bindVertexArray(wholeScreen);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
