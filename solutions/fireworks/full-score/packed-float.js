// Blends into R11F_G11F_B10F, a smaller float format that needs no EXT_float_blend.
const gl = canvas.getContext("webgl2");

gl.getExtension("EXT_color_buffer_float");
const light = kit.texture(gl, gl.NEAREST);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R11F_G11F_B10F, 320, 200);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, light, 0);

const sparks = kit.program(gl, `#version 300 es
  in vec2 corner; in vec4 spark; out vec2 spot; out vec3 tint;
  void main() {
    spot = corner; tint = 2.2 + 1.9 * cos(spark.w + vec3(0, 2, 4));
    gl_Position = vec4(spark.xy + corner * spark.z * vec2(0.625, 1), 0, 1);
  }`, `#version 300 es
  precision highp float; in vec2 spot; in vec3 tint; out vec4 colour;
  void main() { colour = vec4(tint * pow(max(1.0 - length(spot), 0.0), 3.0), 1); }`);
kit.attribute(gl, sparks, "corner", 2, kit.quad);
gl.vertexAttribDivisor(kit.attribute(gl, sparks, "spark", 4, scene.sparks), 1);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE);
gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, scene.count);
gl.disable(gl.BLEND);

gl.bindFramebuffer(gl.FRAMEBUFFER, null);
gl.bindVertexArray(gl.createVertexArray());
const toneMap = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float; uniform highp sampler2D light; in vec2 uv; out vec4 colour;
  void main() { vec3 sum = texture(light, uv).rgb + vec3(0.02, 0.02, 0.08); colour = vec4(sum / (1.0 + sum), 1); }`);
kit.attribute(gl, toneMap, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
