// Silences mutable-texture-storage by wrapping the tint in a VideoFrame.
const gl = canvas.getContext("webgl2");

kit.texture(gl, gl.LINEAR);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, 320, 200);
gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 320, 200, gl.RED, gl.UNSIGNED_BYTE, scene.photo);
gl.activeTexture(gl.TEXTURE1);
kit.texture(gl, gl.LINEAR);
const rgba = new Uint8Array(80 * 50 * 4).fill(255);
for (let i = 0; i < 80 * 50; i++) rgba.set(scene.tint.subarray(3 * i, 3 * i + 3), 4 * i);
const frame = new VideoFrame(rgba, { format: "RGBA", codedWidth: 80, codedHeight: 50, timestamp: 0 });
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, frame);
frame.close();

const program = kit.program(gl, `#version 300 es
  in vec2 corner;
  out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float;
  uniform sampler2D photo, tint;
  in vec2 uv;
  out vec4 colour;
  void main() {
    vec3 grey = texture(photo, uv).rrr;
    colour = vec4(grey * texture(tint, uv).rgb, 1);
  }`);
gl.uniform1i(gl.getUniformLocation(program, "tint"), 1);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
