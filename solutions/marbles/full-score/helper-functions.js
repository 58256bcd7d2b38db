// Uses the built-ins through a macro and a function, and distance for length.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
  attribute vec2 corner; attribute vec3 place; attribute vec4 recipe;
  varying vec2 p; varying vec3 toLamp, glass; varying float twist;
  void main() {
    vec2 at = place.xy + corner * place.z;
    p = corner; toLamp = vec3(vec2(-1, 1.6) - at, 2); glass = recipe.rgb; twist = recipe.a;
    gl_Position = vec4(at.x / 1.6, at.y, 0, 1);
  }`, `
  #ifdef GL_FRAGMENT_PRECISION_HIGH
  precision highp float;
  #else
  precision mediump float;
  #endif
  varying vec2 p; varying vec3 toLamp, glass; varying float twist;
  #define saturate(x) clamp(x, 0.0, 1.0)
  float lambert(vec3 normal, vec3 light) { return saturate(dot(normal, light)); }
  void main() {
    float radius = distance(p, vec2(0));
    vec3 normal = vec3(p, sqrt(max(1.0 - radius * radius, 0.0)));
    vec3 light = normalize(toLamp);
    float lit = lambert(normal, light);
    float swirl = smoothstep(0.2, 0.9, sin(6.0 * p.y + 3.0 * twist * p.x + 4.0 * normal.z));
    vec3 body = mix(glass, vec3(1, 0.96, 0.88), swirl);
    vec3 colour = body * (0.22 + 0.7 * lit) + 0.6 * smoothstep(0.95, 1.0, lit);
    gl_FragColor = vec4(colour, 1.0 - smoothstep(0.92, 1.0, radius));
  }`);
kit.attribute(gl, program, "corner", 2, scene.corners);
kit.attribute(gl, program, "place", 3, scene.places);
kit.attribute(gl, program, "recipe", 4, scene.glass);
gl.enable(gl.BLEND);
gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
gl.clearColor(0.04, 0.16, 0.13, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.drawArrays(gl.TRIANGLES, 0, scene.count);
