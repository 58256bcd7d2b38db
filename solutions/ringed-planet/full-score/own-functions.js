// Writes out the square and the Hermite curve, which are defined for every argument.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform float tilt;
  uniform vec3 tint;
  in vec2 uv;
  out vec4 colour;
  float fade(float start, float end, float value) {
    float t = clamp((value - start) / (end - start), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
  }
  void main() {
    vec2 p = mat2(cos(tilt), sin(tilt), -sin(tilt), cos(tilt)) * ((uv - 0.5) * vec2(5.3, 3.3));

    float squared = p.x * p.x + p.y * p.y;
    float globe = fade(1.0, 0.94, squared);
    float orbit = length(p * vec2(1, 3.6));
    float rings = smoothstep(1.35, 1.45, orbit) * fade(2.3, 2.2, orbit);

    vec3 normal = vec3(p, sqrt(max(1.0 - squared, 0.0)));
    float light = 0.12 + max(dot(normal, vec3(-0.6, 0.4, 0.6)), 0.0);
    vec3 sky = mix(vec3(0.02, 0.02, 0.08), tint * light * (0.88 + 0.12 * sin(p.y * 14.0)), globe);
    rings *= (0.65 + 0.25 * sin(orbit * 22.0)) * (p.y < 0.0 ? 1.0 : 1.0 - globe);
    colour = vec4(mix(sky, vec3(0.9, 0.84, 0.7), rings), 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
gl.uniform1f(at("tilt"), scene.tilt);
gl.uniform3fv(at("tint"), scene.tint);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
