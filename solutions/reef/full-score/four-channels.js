// Uploads the soundings as RGBA16F, which WebGL 2 always filters.
// scene.soundings is a Float32Array of 40×25 depths, from 0 to 1.
const gl = canvas.getContext("webgl2");

kit.texture(gl, gl.LINEAR);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, scene.width, scene.height, 0, gl.RGBA, gl.FLOAT, Float32Array.from([...scene.soundings].flatMap((depth) => [depth, 0, 0, 1])));

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform highp sampler2D soundings;
  in vec2 uv;
  out vec4 colour;
  void main() {
    float level = texture(soundings, uv).r;
    vec3 water = mix(vec3(0.02, 0.15, 0.4), vec3(0.3, 0.85, 0.8), smoothstep(0.2, 0.68, level));
    water += 0.05 * sin(level * 70.0);
    colour = vec4(mix(water, vec3(0.98, 0.92, 0.7), smoothstep(0.66, 0.72, level)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
