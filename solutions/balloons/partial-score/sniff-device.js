// Infers the WebGL version from the pixel ratio instead of testing for the method.
// scene has the corners, places and paints of scene.count vertices.
const gl = canvas.getContext("webgl2") ?? canvas.getContext("webgl");

const program = kit.program(gl, `
  attribute vec2 corner;
  attribute vec3 place, paint;
  varying vec2 p;
  varying vec3 silk;
  void main() {
    p = corner;
    silk = paint;
    gl_Position = vec4(place.xy + corner * place.z * vec2(0.625, 1), 0, 1);
  }`, `
  precision mediump float;
  varying vec2 p;
  varying vec3 silk;
  void main() {
    float width = p.y > -0.5 ? sqrt(max(1.0 - p.y * p.y, 0.0)) : 1.28 + 0.83 * p.y;
    float across = p.x / max(width, 0.2);
    float bag = smoothstep(0.0, 0.08, width - abs(p.x)) * smoothstep(-1.3, -1.22, p.y);
    float basket = 1.0 - smoothstep(0.1, 0.18, max(abs(p.x), abs(p.y + 1.5)));
    vec3 stripes = mix(silk, vec3(1, 0.97, 0.88), smoothstep(0.0, 0.8, cos(across * 9.0)));
    gl_FragColor = vec4(stripes * (0.85 - 0.15 * across), 1) * bag + vec4(0.35, 0.22, 0.1, 1) * basket;
  }`);

if (devicePixelRatio !== 2) gl.bindVertexArray(gl.createVertexArray());

kit.attribute(gl, program, "corner", 2, scene.corners);
kit.attribute(gl, program, "place", 3, scene.places);
kit.attribute(gl, program, "paint", 3, scene.paints);

gl.clearColor(0.67, 0.84, 0.96, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
gl.drawArrays(gl.TRIANGLES, 0, scene.count);
