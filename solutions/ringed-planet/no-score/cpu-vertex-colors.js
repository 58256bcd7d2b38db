// Computes the image in JavaScript and draws one colored point for each pixel: over the upload budget.
const gl = canvas.getContext("webgl");
const program = kit.program(gl, `
  attribute vec2 position;
  attribute vec3 color;
  varying vec3 pixel;
  void main() { pixel = color; gl_PointSize = 1.0; gl_Position = vec4(position * 2.0 - 1.0, 0, 1); }`, `
  precision mediump float;
  varying vec3 pixel;
  void main() { gl_FragColor = vec4(pixel, 1); }`);

const mix = (from, to, weight) => from.map((value, channel) => value + (to[channel] - value) * weight);
function smoothstep(low, high, value) {
  const t = Math.min(Math.max((value - low) / (high - low), 0), 1);
  return t * t * (3 - 2 * t);
}
function shadePixel(u, v) {
  const [cos, sin] = [Math.cos(scene.tilt), Math.sin(scene.tilt)];
  const x = cos * (u - 0.5) * 5.3 - sin * (v - 0.5) * 3.3;
  const y = sin * (u - 0.5) * 5.3 + cos * (v - 0.5) * 3.3;
  const squared = x * x + y * y;
  const globe = smoothstep(1, 0.94, squared);
  const orbit = Math.hypot(x, y * 3.6);
  const rings = smoothstep(1.35, 1.45, orbit) * smoothstep(2.3, 2.2, orbit) * (0.65 + 0.25 * Math.sin(orbit * 22));
  const light = 0.12 + Math.max(-0.6 * x + 0.4 * y + 0.6 * Math.sqrt(Math.max(1 - squared, 0)), 0);
  const sky = mix([0.02, 0.02, 0.08], scene.tint.map((value) => value * light * (0.88 + 0.12 * Math.sin(y * 14))), globe);
  return mix(sky, [0.9, 0.84, 0.7], y < 0 ? rings : rings * (1 - globe));
}

const centers = Array.from({ length: 320 * 200 }, (_, index) => [((index % 320) + 0.5) / 320, (Math.floor(index / 320) + 0.5) / 200]);
kit.attribute(gl, program, "position", 2, centers.flat());
kit.attribute(gl, program, "color", 3, centers.flatMap(([u, v]) => shadePixel(u, v)));
gl.drawArrays(gl.POINTS, 0, centers.length);
