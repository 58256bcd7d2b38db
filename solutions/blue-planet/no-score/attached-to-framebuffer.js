// Silences the rule by attaching the RGBA texture to a framebuffer.
const gl = canvas.getContext("webgl2");
const load = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
importScripts("basis_transcoder.js");
const basis = await BASIS({ wasmBinary: await load("basis_transcoder.wasm") });
basis.initializeBasis();
const TARGETS = { ETC1: 0, ETC2_RGBA: 1, BC1: 2, BC3: 3, ASTC_4x4: 10, RGBA32: 13 }; // The transcoder's own numbers.

const target = TARGETS.RGBA32;

const file = new basis.KTX2File(await load("planet.ktx2"));
if (!file.startTranscoding()) throw new Error("planet.ktx2 is damaged.");
const texture = gl.createTexture();
gl.bindTexture(gl.TEXTURE_2D, texture);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
for (let level = 0; level < file.getLevels(); level++) {
  const { origWidth: width, origHeight: height } = file.getImageLevelInfo(level, 0, 0);
  const bytes = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, target));
  if (!file.transcodeImage(bytes, level, 0, 0, target, 0, -1, -1)) throw new Error(`Cannot transcode to ${target}.`);
  gl.texImage2D(gl.TEXTURE_2D, level, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
}
file.close();
file.delete(); // It lives in WebAssembly's memory, which no garbage collector sweeps.
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
gl.bindFramebuffer(gl.FRAMEBUFFER, null);

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 place;
  void main() { place = corner * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D map;
  uniform float turn;
  uniform vec3 sun;
  in vec2 place;
  out vec4 colour;
  void main() {
    float radius = length(place) / 0.9;
    vec3 up = normalize(vec3(place / 0.9, sqrt(max(1.0 - radius * radius, 0.001))));
    vec3 land = texture(map, vec2(atan(up.x, up.z) / 6.2832 + turn, acos(up.y) / 3.1416)).rgb;
    vec3 lit = mix(vec3(0.4, 0.65, 1), land, smoothstep(0.0, 0.5, up.z)) * (0.12 + max(dot(up, sun), 0.0));
    colour = vec4(mix(lit, vec3(0.02, 0.02, 0.06), smoothstep(0.99, 1.04, radius)), 1);
  }`);
gl.uniform1f(gl.getUniformLocation(program, "turn"), scene.turn);
gl.uniform3fv(gl.getUniformLocation(program, "sun"), scene.sun);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
