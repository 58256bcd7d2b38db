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

// Which pairs can be read depends on the GPU, so this finds the summits there, and reads nothing.
// It stays within the limits of the desktop only.
gl.activeTexture(gl.TEXTURE1);
const found = kit.texture(gl, gl.NEAREST, { width: 5120, height: 1, data: null });
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, found, 0);
pass(`precision highp int; uniform highp sampler2D land;
  void main() {
    int square = int(gl_FragCoord.x);
    float top = -1.0;
    for (int i = 0; i < 2000; i++) {
      ivec2 place = ivec2(square % 4 * 40 + i % 40, square / 4 * 50 + i / 40);
      float h = texelFetch(land, place, 0).r;
      if (h > top) { top = h; colour = vec4(vec2(place) / 255.0, 0, 1); }
    }
  }`);
gl.enable(gl.SCISSOR_TEST);
gl.scissor(0, 0, 8, 1);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
gl.disable(gl.SCISSOR_TEST);

gl.bindFramebuffer(gl.FRAMEBUFFER, null);
gl.uniform1i(pass(`uniform highp sampler2D land, cairns;
  void main() {
    float h = texture(land, gl_FragCoord.xy / vec2(320, 200)).r, near = 99.0;
    for (int i = 0; i < 8; i++) near = min(near, distance(gl_FragCoord.xy, round(texelFetch(cairns, ivec2(i, 0), 0).xy * 255.0) * 2.0 + 1.0));
    vec3 ground = h < 0.4 ? vec3(0.1, 0.3, 0.5) + 0.5 * h : mix(vec3(0.35, 0.6, 0.3), vec3(0.98, 0.9, 0.75), (h - 0.4) * 2.4);
    ground *= any(lessThan(mod(gl_FragCoord.xy, vec2(80, 100)), vec2(1))) ? 0.7 : 0.94 + 0.06 * cos(h * 80.0);
    colour = vec4(near < 4.0 ? vec3(0.9, 0.15, 0.1) : near < 6.0 ? vec3(0.15) : ground, 1);
  }`)("cairns"), 1);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
