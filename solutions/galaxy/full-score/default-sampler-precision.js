// Raises the default precision of sampler2D, which covers the declaration below it.
// scene.stars has x, y, size and warmth for each star, in light years from home.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 spot;
  out vec3 tint;
  uniform vec2 centre;

  precision highp sampler2D;
  uniform sampler2D stars;
  void main() {
    vec4 star = texelFetch(stars, ivec2(gl_InstanceID, 0), 0);
    spot = corner;
    tint = mix(vec3(0.25, 0.4, 0.9), vec3(0.6, 0.4, 0.2), star.w);
    gl_Position = vec4((star.xy - centre + corner * star.z) / vec2(160, 100), 0, 1);
  }`, `#version 300 es
  precision highp float;
  in vec2 spot;
  in vec3 tint;
  out vec4 colour;
  void main() { float glow = max(1.0 - length(spot), 0.0); colour = vec4(tint * glow * glow, 0); }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
const at = (name) => gl.getUniformLocation(program, name);
gl.uniform2fv(at("centre"), scene.centre);
kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, scene.count, 1, 0, gl.RGBA, gl.FLOAT, scene.stars);

gl.clearColor(0.02, 0.02, 0.07, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE);
gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, scene.count);
