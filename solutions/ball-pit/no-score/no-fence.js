// Collects the pixel a frame later without a fence, which may still wait.
// scene.pointer() is where the pointer is now, in pixels. Ball i is drawn with the id i + 1.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; in vec4 ball; out vec2 p; flat out vec2 tag;
  void main() {
    p = corner; tag = vec2(gl_InstanceID + 1, ball.w);
    gl_Position = vec4((ball.xy + corner * ball.z) / vec2(160, 100) - 1.0, 0, 1);
  }`, `#version 300 es
  precision highp float; uniform bool ids; uniform float picked; uniform vec2 pointer;
  in vec2 p; flat in vec2 tag; out vec4 colour;
  void main() {
    if (dot(p, p) > 1.0) discard;
    vec3 paint = tag.x == picked ? vec3(1.5, 1.3, 0.5) : 0.45 + 0.3 * cos(tag.y + vec3(0, 2, 4));
    paint *= (1.2 - 0.55 * distance(p, vec2(-0.35, 0.45))) * step(3.0, distance(gl_FragCoord.xy, pointer));
    colour = ids ? vec4(tag.x / 255.0, 0, 0, 1) : vec4(paint, 1);
  }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.vertexAttribDivisor(kit.attribute(gl, program, "ball", 4, scene.balls), 1);
const [idsAt, pickedAt, pointerAt] = ["ids", "picked", "pointer"].map((name) => gl.getUniformLocation(program, name));
gl.clearColor(0, 0.02, 0.06, 1);
function draw(ids) {
  gl.uniform1i(idsAt, ids);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, scene.count);
}

const pixel = new Uint8Array(4);
let picked = 0;
gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
gl.bufferData(gl.PIXEL_PACK_BUFFER, pixel.byteLength, gl.STREAM_READ);
function pick(x, y) {
  gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, pixel);
  picked = pixel[0];
  draw(true);
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0);
}

requestAnimationFrame(function frame() {
  const [x, y] = scene.pointer();
  pick(x, y);
  gl.uniform1f(pickedAt, picked);
  gl.uniform2f(pointerAt, x, y);
  draw(false);
  requestAnimationFrame(frame);
});
