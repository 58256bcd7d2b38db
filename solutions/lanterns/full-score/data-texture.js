// Reads the lanterns from a float texture, the next step after full vec4 rows.
// Each of the 30 scene.lanterns has position: [x, y, z], colour: [r, g, b], reach and rings.
const gl = canvas.getContext("webgl");

const program = kit.program(gl, `
  attribute vec2 corner;
  varying vec2 water;
  void main() { water = (corner * 0.5 + 0.5) * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `
  precision highp float;
  varying vec2 water;
  uniform float phase;

  vec3 shine(vec3 position, vec3 colour, float reach, float rings) {
    float d = distance(vec3(water, 0), position), fade = max(1.0 - d / reach, 0.0);
    return colour * fade * (0.035 / d) * (0.8 + 0.2 * sin(d * rings - phase));
  }

  uniform highp sampler2D lanterns;
  void main() {
    vec3 light = vec3(0.02, 0.05, 0.12);
    for (int i = 0; i < 30; i++) {
      float row = (float(i) + 0.5) / 30.0;
      vec4 position = texture2D(lanterns, vec2(0.25, row));
      vec4 colour = texture2D(lanterns, vec2(0.75, row));
      light += shine(position.xyz, colour.rgb, position.w, colour.w);
    }
    gl_FragColor = vec4(light, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
const each = (numbers) => scene.lanterns.flatMap(numbers);

if (!gl.getExtension("OES_texture_float")) throw new Error("OES_texture_float is required.");
const texels = Float32Array.from(each(({ position, reach, colour, rings }) => [...position, reach, ...colour, rings]));
kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 30, 0, gl.RGBA, gl.FLOAT, texels);

const phase = at("phase");
requestAnimationFrame(function frame(time) {
  gl.uniform1f(phase, (time / 250) % (2 * Math.PI));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  requestAnimationFrame(frame);
});
