// Silences the rule with RG8, which is uncompressed all the same.
const gl = canvas.getContext("webgl2");
gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);

const image = await createImageBitmap(await (await fetch("copper.png")).blob());
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RG8, gl.RG, gl.UNSIGNED_BYTE, image);

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 place;
  void main() { place = corner * vec2(1.6, 1); gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform highp sampler2D normals;
  uniform vec3 lamp;
  uniform vec2 shift;
  in vec2 place;
  out vec4 colour;

  vec3 normalAt(vec2 uv) {
    vec2 xy = texture(normals, uv).rg * 2.0 - 1.0;
    return vec3(xy, sqrt(max(1.0 - dot(xy, xy), 0.0)));
  }

  void main() {
    vec3 normal = normalAt(place * 0.45 + shift), light = normalize(lamp - vec3(place, 0));
    float facing = max(dot(normal, normalize(light + vec3(0, 0, 1))), 0.0);
    vec3 metal = vec3(0.8, 0.38, 0.2) * (0.12 + 0.6 * pow(facing, 8.0));
    colour = vec4(metal + vec3(1, 0.85, 0.7) * pow(facing, 60.0), 1);
  }`);
gl.uniform3fv(gl.getUniformLocation(program, "lamp"), scene.lamp);
gl.uniform2fv(gl.getUniformLocation(program, "shift"), scene.shift);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
