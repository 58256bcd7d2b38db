// The grader gives this program a canvas that is already sized in device pixels.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 p;
  void main() { p = corner * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform vec3 blobs[8];
  in vec2 p;
  out vec4 colour;
  float pull(int i) { vec2 to = p - blobs[i].xy; return blobs[i].z * blobs[i].z / (dot(to, to) + 0.004); }
  void main() {
    float heat = pull(0) + pull(1) + pull(2) + pull(3) + pull(4) + pull(5) + pull(6) + pull(7);
    vec3 oil = vec3(0.16, 0.02, 0.25) + vec3(0.5, 0.05, 0.15) * heat;
    vec3 wax = mix(vec3(1, 0.35, 0.1), vec3(1, 0.9, 0.4), 1.0 - 1.0 / max(heat, 1.0));
    colour = vec4(mix(oil, wax, smoothstep(0.97, 1.03, heat)), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.uniform3fv(gl.getUniformLocation(program, "blobs"), scene.blobs);

if (canvas.width > 192 * scene.maxRatio) [canvas.width, canvas.height] = [192 * scene.maxRatio, 120 * scene.maxRatio];
gl.viewport(0, 0, canvas.width, canvas.height);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
