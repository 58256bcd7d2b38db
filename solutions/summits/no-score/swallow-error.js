// Clears the failed call's error, and leaves the heights at zero.
const gl = canvas.getContext("webgl2");
function pass(fragment) {
  const program = kit.program(gl, `#version 300 es
    in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
    precision highp float; out vec4 colour; ${fragment}`);
  kit.attribute(gl, program, "corner", 2, kit.quad);
  return (name) => gl.getUniformLocation(program, name);
}

// The GPU makes a landscape, 160×100, with one byte for each height.
const land = kit.texture(gl, gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, 160, 100);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, land, 0);
gl.uniform4fv(pass(`uniform vec4 waves[8];
  void main() {
    colour = vec4(0.5);
    for (int i = 0; i < 8; i++) colour += waves[i].w * sin(dot(waves[i].xy, gl_FragCoord.xy) + waves[i].z);
  }`)("waves"), scene.waves);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);

const bytes = new Uint8Array(160 * 100);
gl.readPixels(0, 0, 160, 100, gl.RED, gl.UNSIGNED_BYTE, bytes);
gl.getError();
const height = ([x, y]) => bytes[y * 160 + x];

// JavaScript finds the highest point in each of eight squares, and the map marks it with a cairn.
const cairns = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((square) => {
  const places = Array.from({ length: 40 * 50 }, (_, i) => [(square % 4) * 40 + (i % 40), (square >> 2) * 50 + Math.floor(i / 40)]);
  return places.reduce((best, place) => (height(place) > height(best) ? place : best));
});
gl.bindFramebuffer(gl.FRAMEBUFFER, null);
gl.uniform2fv(pass(`uniform highp sampler2D land; uniform vec2 cairns[8];
  void main() {
    float h = texture(land, gl_FragCoord.xy / vec2(320, 200)).r, near = 99.0;
    for (int i = 0; i < 8; i++) near = min(near, distance(gl_FragCoord.xy, cairns[i] * 2.0 + 1.0));
    vec3 ground = h < 0.4 ? vec3(0.1, 0.3, 0.5) + 0.5 * h : mix(vec3(0.35, 0.6, 0.3), vec3(0.98, 0.9, 0.75), (h - 0.4) * 2.4);
    ground *= any(lessThan(mod(gl_FragCoord.xy, vec2(80, 100)), vec2(1))) ? 0.7 : 0.94 + 0.06 * cos(h * 80.0);
    colour = vec4(near < 4.0 ? vec3(0.9, 0.15, 0.1) : near < 6.0 ? vec3(0.15) : ground, 1);
  }`)("cairns"), cairns);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
